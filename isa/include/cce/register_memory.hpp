// The register instructions that reach UB. An offset counts the pointer's elements, and a pointer's low 32 bits are its
// address, so a bare offset will do.
#pragma once

#include "ascsim/machine/address.hpp"
#include "cce/reduction.hpp"
#include "cce/registers.hpp"

namespace ascsim::isa {

// Each takes the register's variable, and returns what a load has made.
ValueId load_vector(const void* holder, Dist mode, int part, uint32_t address, const char* name, Site site);
void store_vector(const void* holder, ValueId value, DistVST mode, int lane_bytes, int part, uint32_t address,
                  ValueId mask, const char* name, Site site);
// These go through an alignment register.
ValueId load_run(const void* holder, uint32_t address, const char* name, Site site);
void store_run(const void* holder, ValueId value, uint32_t address, int64_t bytes, const char* name, Site site);
ValueId load_predicate(const void* holder, Dist mode, uint32_t address, const char* name, Site site);
// Stores every `step`-th bit.
void store_predicate(const void* holder, ValueId value, int step, bool is_unaligned, uint32_t address, const char* name,
                     Site site);

template <typename T>
uint32_t address_at(T* base, int64_t elements = 0) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(base) + static_cast<uint64_t>(elements) * sizeof(T));
}

struct LoopIndices {
  int64_t of[4];
};

template <typename T>
T* moved_by(T* base, vector_address offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + static_cast<uint64_t>(offset.bytes));
}

// With POST_UPDATE the access is at the pointer, which then moves on.
template <typename T>
uint32_t address_then_advance(T*& base, int64_t bytes, tags::Update update) {
  if (update != POST_UPDATE) return address_at(base) + static_cast<uint32_t>(bytes);
  const uint32_t address = address_at(base);
  base = reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + static_cast<uint64_t>(bytes));
  return address;
}

// The upper half of `strides` is the blocks' pitch, and the lower an offset, both in blocks.
inline RegisterInstruction block_access(RegisterKind kind, uint32_t address, uint32_t strides, ValueId value,
                                        vector_bool mask) {
  return {.kind = kind,
          .lane = 32,
          .size = 32,
          .alignment = 32,
          .count = 8,
          .step = static_cast<int16_t>(strides >> 16) * 32,
          .a = value,
          .mask = mask.id,
          .scalar = address};
}

// An element that is narrower than its index sits in the low bytes of a lane of that width.
template <typename T, AnyVector Indices>
RegisterInstruction indexed_access(RegisterKind kind, T* base, const Indices& indices, ValueId value,
                                   vector_bool mask) {
  constexpr int kSize = sizeof(T), kLane = kSize > kLaneBytes<Indices> ? kSize : kLaneBytes<Indices>;
  return {.kind = kind,
          .mode = kLaneBytes<Indices>,
          .lane = kLane,
          .size = kSize,
          .alignment = kSize,
          .count = kVectorBytes / kLane,
          .step = kSize,
          .a = value,
          .b = id_of(indices),
          .mask = mask.id,
          .scalar = address_at(base)};
}

}  // namespace ascsim::isa

template <typename T>
void vlds(ASCSIM_VECTOR& dst, T* base, int64_t offset, Dist mode, ASCSIM_SITE) {
  ascsim::isa::id_of(dst) =
      ascsim::isa::load_vector(&dst, mode, 0, ascsim::isa::address_at(base, offset), "vlds", site);
}
template <typename T>
void vlds(ASCSIM_VECTOR& even, ASCSIM_VECTOR& odd, T* base, int64_t offset, Dist mode, ASCSIM_SITE) {
  vlds(even, base, offset, mode, site);
  ascsim::isa::id_of(odd) =
      ascsim::isa::load_vector(&odd, mode, 1, ascsim::isa::address_at(base, offset), "vlds", site);
}
template <typename T>
void vsts(const ASCSIM_VECTOR& source, T* base, int64_t offset, DistVST mode, vector_bool mask, ASCSIM_SITE) {
  ascsim::isa::store_vector(&source, ascsim::isa::id_of(source), mode, sizeof(T), 0,
                            ascsim::isa::address_at(base, offset), mask.id, "vsts", site);
}
template <typename T>
void vsts(const ASCSIM_VECTOR& even, const ASCSIM_VECTOR& odd, T* base, int64_t offset, DistVST mode, vector_bool mask,
          ASCSIM_SITE) {
  vsts(even, base, offset, mode, mask, site);
  ascsim::isa::store_vector(&odd, ascsim::isa::id_of(odd), mode, sizeof(T), 1, ascsim::isa::address_at(base, offset),
                            mask.id, "vsts", site);
}

#define ASCSIM_ADVANCED(bytes) (reinterpret_cast<T*>(uintptr_t{ascsim::isa::address_then_advance(base, bytes, update)}))
#define ASCSIM_BY_ELEMENTS ASCSIM_ADVANCED(int64_t{sizeof(T)} * offset)

template <typename T>
void vlds(ASCSIM_VECTOR& dst, T*& base, int64_t offset, Dist mode, ascsim::tags::Update update, ASCSIM_SITE) {
  vlds(dst, ASCSIM_BY_ELEMENTS, 0, mode, site);
}
template <typename T>
void vlds(ASCSIM_VECTOR& even, ASCSIM_VECTOR& odd, T*& base, int64_t offset, Dist mode, ascsim::tags::Update update,
          ASCSIM_SITE) {
  vlds(even, odd, ASCSIM_BY_ELEMENTS, 0, mode, site);
}
template <typename T>
void vsts(const ASCSIM_VECTOR& source, T*& base, int64_t offset, DistVST mode, vector_bool mask,
          ascsim::tags::Update update, ASCSIM_SITE) {
  vsts(source, ASCSIM_BY_ELEMENTS, 0, mode, mask, site);
}

template <typename T>
void vsldb(ASCSIM_VECTOR& dst, T* base, uint32_t strides, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) =
      record(block_access(RegisterKind::Load, address_at(base) + static_cast<int16_t>(strides) * 32, strides, 0, mask),
             "vsldb", site, &dst);
}
template <typename T>
void vsstb(const ASCSIM_VECTOR& source, T* base, uint32_t strides, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  record(block_access(RegisterKind::Store, address_at(base) + static_cast<int16_t>(strides) * 32, strides,
                      id_of(source), mask),
         "vsstb", site, &source);
}
template <typename T>
void vsldb(ASCSIM_VECTOR& dst, T*& base, uint32_t strides, vector_bool mask, ascsim::tags::Update update, ASCSIM_SITE) {
  vsldb(dst, ASCSIM_ADVANCED(static_cast<int16_t>(strides) * 32), strides & 0xffff0000, mask, site);
}
template <typename T>
void vsstb(const ASCSIM_VECTOR& source, T*& base, uint32_t strides, vector_bool mask, ascsim::tags::Update update,
           ASCSIM_SITE) {
  vsstb(source, ASCSIM_ADVANCED(static_cast<int16_t>(strides) * 32), strides & 0xffff0000, mask, site);
}

// A predicate's offset counts bytes.
template <typename T>
void plds(vector_bool& dst, T* base, int64_t offset, Dist mode, ASCSIM_SITE) {
  dst.id = ascsim::isa::load_predicate(&dst, mode, ascsim::isa::address_at(base) + static_cast<uint32_t>(offset),
                                       "plds", site);
}
template <typename T>
void psts(const vector_bool& source, T* base, int64_t offset, Dist mode, ASCSIM_SITE) {
  ascsim::isa::store_predicate(&source, source.id, mode == PK ? 2 : 1, false,
                               ascsim::isa::address_at(base) + static_cast<uint32_t>(offset), "psts", site);
}
template <typename T>
void plds(vector_bool& dst, T*& base, int64_t offset, Dist mode, ascsim::tags::Update update, ASCSIM_SITE) {
  plds(dst, ASCSIM_ADVANCED(offset), 0, mode, site);
}
template <typename T>
void psts(const vector_bool& source, T*& base, int64_t offset, Dist mode, ascsim::tags::Update update, ASCSIM_SITE) {
  psts(source, ASCSIM_ADVANCED(offset), 0, mode, site);
}
// One bit for each lane of T.
template <typename T>
void pstu(vector_align& carry, vector_bool source, T*& base, ASCSIM_SITE) {
  ascsim::isa::store_predicate(&carry, source.id, sizeof(T), true,
                               ascsim::isa::address_then_advance(base, 32 / sizeof(T), POST_UPDATE), "pstu", site);
}

template <typename T>
void vldas(vector_align& /*carry*/, T* /*base*/, ASCSIM_SITE) {
  record({ascsim::isa::RegisterKind::Prime}, "vldas", site);
}
template <typename T>
void vldus(ASCSIM_VECTOR& dst, vector_align& /*carry*/, T* base, ASCSIM_SITE) {
  ascsim::isa::id_of(dst) = ascsim::isa::load_run(&dst, ascsim::isa::address_at(base), "vldus", site);
}
template <typename T>
void vldus(ASCSIM_VECTOR& dst, vector_align& carry, T*& base, int64_t offset, ascsim::tags::Update update,
           ASCSIM_SITE) {
  vldus(dst, carry, ASCSIM_BY_ELEMENTS, site);
}
template <typename T>
void vstus(vector_align& carry, int64_t count, const ASCSIM_VECTOR& source, T* base, ASCSIM_SITE) {
  ascsim::isa::store_run(&carry, ascsim::isa::id_of(source), ascsim::isa::address_at(base), count * int64_t{sizeof(T)},
                         "vstus", site);
}
template <typename T>
void vstus(vector_align& carry, int64_t count, const ASCSIM_VECTOR& source, T*& base, ascsim::tags::Update update,
           ASCSIM_SITE) {
  vstus(carry, count, source, base, site);
  if (update == POST_UPDATE) base += count;
}
template <typename T>
void vstas(vector_align& carry, T* /*base*/, int64_t /*offset*/, ASCSIM_SITE) {
  record({ascsim::isa::RegisterKind::Flush}, "vstas", site, &carry);
}
template <typename T>
void vstas(vector_align& carry, T*& base, int64_t offset, ascsim::tags::Update update, ASCSIM_SITE) {
  vstas(carry, ASCSIM_BY_ELEMENTS, 0, site);
}

#undef ASCSIM_BY_ELEMENTS
#undef ASCSIM_ADVANCED

// An address register is the sum of each loop's index times its stride, innermost first. The driver adds `indices`.
#define ASCSIM_ADDRESS_OF_LOOPS(bits)                                                                           \
  inline vector_address vag_b##bits(ascsim::isa::LoopIndices indices, int64_t first, int64_t second = 0,        \
                                    int64_t third = 0, int64_t fourth = 0) {                                    \
    return {(indices.of[0] * first + indices.of[1] * second + indices.of[2] * third + indices.of[3] * fourth) * \
            ((bits) / 8)};                                                                                      \
  }                                                                                                             \
  template <typename... Strides>                                                                                \
  vector_address vag_b##bits(int64_t /*first*/, Strides... /*others*/) {                                        \
    static_assert(sizeof(__func__) == 0,                                                                        \
                  "ascsim takes an address register only inside `for (T i = 0; ...) {`, in the same function"); \
    return {};                                                                                                  \
  }
ASCSIM_ADDRESS_OF_LOOPS(8)
ASCSIM_ADDRESS_OF_LOOPS(16)
ASCSIM_ADDRESS_OF_LOOPS(32)
#undef ASCSIM_ADDRESS_OF_LOOPS

template <typename T>
void vld(ASCSIM_VECTOR& dst, T* base, vector_address offset, Dist mode, ASCSIM_SITE) {
  vlds(dst, ascsim::isa::moved_by(base, offset), 0, mode, site);
}
template <typename T>
void vld(ASCSIM_VECTOR& even, ASCSIM_VECTOR& odd, T* base, vector_address offset, Dist mode, ASCSIM_SITE) {
  vlds(even, odd, ascsim::isa::moved_by(base, offset), 0, mode, site);
}
template <typename T>
void vst(const ASCSIM_VECTOR& source, T* base, vector_address offset, DistVST mode, vector_bool mask, ASCSIM_SITE) {
  vsts(source, ascsim::isa::moved_by(base, offset), 0, mode, mask, site);
}
template <typename T>
void vst(const ASCSIM_VECTOR& even, const ASCSIM_VECTOR& odd, T* base, vector_address offset, DistVST mode,
         vector_bool mask, ASCSIM_SITE) {
  vsts(even, odd, ascsim::isa::moved_by(base, offset), 0, mode, mask, site);
}

template <typename T>
void vstur(vector_align& carry, const ASCSIM_VECTOR& squeezed, T* base, ascsim::tags::Update /*update*/ = POST_UPDATE,
           ASCSIM_SITE) {
  using namespace ascsim::isa;
  record({.kind = RegisterKind::Append,
          .lane = sizeof(T),
          .size = sizeof(T),
          .alignment = sizeof(T),
          .is_unaligned = true,
          .count = kVectorBytes / sizeof(T),
          .a = id_of(squeezed),
          .scalar = address_at(base)},
         "vstur", site, &carry);
}
template <typename T>
void vstar(vector_align& carry, T* /*base*/, ASCSIM_SITE) {
  record({ascsim::isa::RegisterKind::Flush}, "vstar", site, &carry);
}
inline void sprclr(ascsim::tags::Special /*which*/, ASCSIM_SITE) {
  record({ascsim::isa::RegisterKind::ClearCount}, "sprclr", site);
}
template <typename T>
void sprsts(ascsim::tags::Special /*which*/, T* base, int64_t bytes, ASCSIM_SITE) {
  using namespace ascsim::isa;
  record({.kind = RegisterKind::StoreCount,
          .alignment = 4,
          .count = 4,
          .scalar = address_at(base) + static_cast<uint32_t>(bytes)},
         "sprsts", site);
}
// The bytes that vstur has stored since sprclr.
inline int64_t get_ar(ASCSIM_SITE) {
  using namespace ascsim::isa;
  int64_t bytes = 0;
  issue(ops::get_rsvd_cnt, {results::kKeptCount, sizeof bytes}, site, &bytes);
  return bytes;
}

template <typename T>
void vgather2(ASCSIM_VECTOR& dst, T* base, const ASCSIM_VECTOR& indices, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) = record(indexed_access(RegisterKind::Gather, base, indices, 0, mask), "vgather2", site, &dst);
}
template <typename T>
void vgather2_bc(ASCSIM_VECTOR& dst, T* base, const ASCSIM_VECTOR& indices, vector_bool mask, ASCSIM_SITE) {
  vgather2(dst, base, indices, mask, site);
}
template <typename T>
void vscatter(const ASCSIM_VECTOR& source, T* base, const ASCSIM_VECTOR& indices, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  record(indexed_access(RegisterKind::Scatter, base, indices, id_of(source), mask), "vscatter", site, &source);
}
// Eight blocks, at offsets in bytes.
template <typename T>
void vgatherb(ASCSIM_VECTOR& dst, T* base, const ASCSIM_VECTOR& offsets, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  // The predicate has a lane of 32 bits for each block.
  ValueId blocks = mask.id;
  for (const DType lane : {DType::U32, DType::U64})
    blocks =
        record({.kind = RegisterKind::Zip, .type = lane, .is_free = true, .a = blocks, .b = blocks}, "vgatherb", site);
  blocks = record({.kind = RegisterKind::Zip, .type = DType::U64, .is_free = true, .a = blocks, .b = blocks},
                  "vgatherb", site);
  id_of(dst) = record({.kind = RegisterKind::Gather,
                       .mode = 4,
                       .lane = 32,
                       .size = 32,
                       .alignment = 32,
                       .count = 8,
                       .b = id_of(offsets),
                       .mask = blocks,
                       .scalar = address_at(base)},
                      "vgatherb", site, &dst);
}

inline void mem_bar(ascsim::tags::Barrier order, ASCSIM_SITE) {
  using namespace ascsim::isa;
  record({.kind = RegisterKind::Barrier,
          .mode = order < VS_ALL ? uint8_t{order} : static_cast<uint8_t>(MemoryOrder::WithScalarUnit)},
         "mem_bar", site);
}
