// The instructions that make and combine predicates. A lane obeys the lowest of the bits of its bytes.
#pragma once

#include "cce/registers.hpp"

namespace ascsim::isa {

inline vector_bool first_lanes(int width, int64_t count, int step, bool is_counted, const char* name, Site site) {
  const int lanes = kVectorBytes / width;
  return {record({.kind = RegisterKind::Pattern,
                  .type = unsigned_of(width),
                  .mode = is_counted,
                  .count = static_cast<uint16_t>(count < lanes ? count : lanes),
                  .step = step},
                 name, site)};
}

inline vector_bool lanes_of_pattern(int width, tags::Pattern pattern, const char* name, Site site) {
  const int lanes = kVectorBytes / width;
  const int counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4, 0, 0};
  return first_lanes(width, counts[pattern % 16], pattern == PAT_M3 ? 3 : pattern == PAT_M4 ? 4 : 1, false, name, site);
}

// The count drops by the number of lanes, to no less than 0.
inline vector_bool take_lanes(int width, uint32_t& count, const char* name, Site site) {
  const uint32_t before = count, lanes = static_cast<uint32_t>(kVectorBytes / width);
  count = before > lanes ? before - lanes : 0;
  return first_lanes(width, before, 1, true, name, site);
}

inline ValueId shuffle(RegisterKind kind, int width, int part, ValueId a, ValueId b, bool is_free, const char* name,
                       Site site) {
  return record({.kind = kind,
                 .type = unsigned_of(width),
                 .part = static_cast<uint8_t>(part),
                 .is_free = is_free,
                 .a = a,
                 .b = b},
                name, site);
}

// The sources may be the results' own variables, so they are taken by value.
inline void shuffle_pair(RegisterKind kind, int width, ValueId& first, ValueId& second, ValueId a, ValueId b,
                         const char* name, Site site) {
  first = shuffle(kind, width, 0, a, b, false, name, site);
  second = shuffle(kind, width, 1, a, b, false, name, site);
}

// The low halves of lanes of twice that width, into one half of the result.
inline ValueId pack_lanes(int width, ValueId source, tags::Half side, const char* name, Site site) {
  return shuffle(RegisterKind::Unzip, width, 0, side == LOWER ? source : 0, side == LOWER ? 0 : source, false, name,
                 site);
}

}  // namespace ascsim::isa

#define ASCSIM_PREDICATES(bits)                                                                                 \
  inline vector_bool pset_b##bits(ascsim::tags::Pattern pattern, ASCSIM_SITE) {                                 \
    return ascsim::isa::lanes_of_pattern((bits) / 8, pattern, "pset", site);                                    \
  }                                                                                                             \
  inline vector_bool pge_b##bits(ascsim::tags::Pattern pattern, ASCSIM_SITE) {                                  \
    return ascsim::isa::lanes_of_pattern((bits) / 8, pattern, "pge", site);                                     \
  }                                                                                                             \
  inline vector_bool plt_b##bits(uint32_t& count, ascsim::tags::Update /*update*/, ASCSIM_SITE) {               \
    return ascsim::isa::take_lanes((bits) / 8, count, "plt", site);                                             \
  }                                                                                                             \
  inline void pintlv_b##bits(vector_bool& low, vector_bool& high, vector_bool a, vector_bool b, ASCSIM_SITE) {  \
    shuffle_pair(ascsim::isa::RegisterKind::Zip, (bits) / 8, low.id, high.id, a.id, b.id, "pintlv", site);      \
  }                                                                                                             \
  inline void pdintlv_b##bits(vector_bool& even, vector_bool& odd, vector_bool a, vector_bool b, ASCSIM_SITE) { \
    shuffle_pair(ascsim::isa::RegisterKind::Unzip, (bits) / 8, even.id, odd.id, a.id, b.id, "pdintlv", site);   \
  }
ASCSIM_PREDICATES(8)
ASCSIM_PREDICATES(16)
ASCSIM_PREDICATES(32)
#undef ASCSIM_PREDICATES

#define ASCSIM_PREDICATE_LOGIC(name, operation)                                                     \
  inline void name(vector_bool& dst, vector_bool a, vector_bool b, vector_bool mask, ASCSIM_SITE) { \
    using namespace ascsim::isa;                                                                    \
    dst.id = record({.kind = RegisterKind::Lanes,                                                   \
                     .mode = static_cast<uint8_t>(LaneOperation::operation),                        \
                     .a = a.id,                                                                     \
                     .b = b.id,                                                                     \
                     .mask = mask.id},                                                              \
                    #name, site);                                                                   \
  }
ASCSIM_PREDICATE_LOGIC(pand, And)
ASCSIM_PREDICATE_LOGIC(por, Or)
ASCSIM_PREDICATE_LOGIC(pxor, Xor)
#undef ASCSIM_PREDICATE_LOGIC

inline void pnot(vector_bool& dst, vector_bool a, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  dst.id = record({.kind = RegisterKind::Lanes,
                   .mode = static_cast<uint8_t>(LaneOperation::Xor),
                   .has_scalar = true,
                   .a = a.id,
                   .mask = mask.id,
                   .scalar = 1},
                  "pnot", site);
}
inline void psel(vector_bool& dst, vector_bool a, vector_bool b, vector_bool mask, ASCSIM_SITE) {
  dst.id = record({.kind = ascsim::isa::RegisterKind::Select, .a = a.id, .b = b.id, .mask = mask.id}, "psel", site);
}
inline void pmov(vector_bool& dst, vector_bool a) { dst = a; }
inline void pmov(vector_bool& dst, vector_bool a, vector_bool mask, ASCSIM_SITE) { pand(dst, a, a, mask, site); }
inline void ppack(vector_bool& dst, vector_bool a, ascsim::tags::Half side, ASCSIM_SITE) {
  dst.id = ascsim::isa::pack_lanes(1, a.id, side, "ppack", site);
}
inline void punpack(vector_bool& dst, vector_bool a, ascsim::tags::Half side, ASCSIM_SITE) {
  dst.id = shuffle(ascsim::isa::RegisterKind::Zip, 1, side, a.id, 0, false, "punpack", site);
}

// From a bit for each lane, which are the `index`-th such bits of the vector.
template <ascsim::isa::AnyVector R>
void movvp(vector_bool& dst, const R& bits, int index, ASCSIM_SITE) {
  using namespace ascsim::isa;
  dst.id = record({.kind = RegisterKind::BitsToMask,
                   .repeats = kLaneBytes<R>,
                   .count = static_cast<uint16_t>(index * 32 / kLaneBytes<R>),
                   .a = id_of(bits)},
                  "movvp", site);
}
