// The load and store modes, as layouts of lanes in UB.
#include <algorithm>

#include "cce/register_memory.hpp"

namespace ascsim::isa {
namespace {

// `size` bytes of each lane, `step` bytes apart in UB.
constexpr RegisterInstruction spaced(int lane, int size, int step, int alignment = 32, int repeats = 1) {
  return {.kind = RegisterKind::Load,
          .type = unsigned_of(std::min(size, 8)),
          .lane = static_cast<uint8_t>(lane),
          .size = static_cast<uint8_t>(size),
          .repeats = static_cast<uint8_t>(repeats),
          .alignment = static_cast<uint8_t>(alignment),
          .count = static_cast<uint16_t>(kVectorBytes / lane),
          .step = step};
}

RegisterInstruction layout_of(Dist mode) {
  using enum Dist;
  switch (mode) {
    case DIST_BRC_B8: return spaced(1, 1, 0, 1);
    case DIST_BRC_B16: return spaced(2, 2, 0, 2);
    case DIST_BRC_B32: return spaced(4, 4, 0, 4);
    case DIST_US_B8: return spaced(1, 1, 1, 32, 2);
    case DIST_US_B16: return spaced(2, 2, 2, 32, 2);
    case DIST_DS_B8:
    case DIST_DINTLV_B8: return spaced(1, 1, 2);
    case DIST_DS_B16:
    case DIST_DINTLV_B16: return spaced(2, 2, 4);
    case DIST_DINTLV_B32: return spaced(4, 4, 8);
    case DIST_UNPK_B8: return spaced(2, 1, 1);
    case DIST_UNPK_B16: return spaced(4, 2, 2);
    case DIST_UNPK_B32: return spaced(8, 4, 4);
    case DIST_UNPK4_B8: return spaced(4, 1, 1);
    case DIST_BLK: return spaced(32, 32, 0);
    case DIST_E2B_B16: return spaced(2, 2, 2, 16, 16);
    case DIST_E2B_B32: return spaced(4, 4, 4, 32, 8);
    default: return spaced(1, 1, 1);
  }
}

RegisterInstruction layout_of(DistVST mode, int lane_bytes) {
  using enum DistVST;
  const auto number = static_cast<int>(mode);
  if (mode <= DIST_ONEPT_B32) {
    const int size = 1 << number % 3;
    RegisterInstruction layout = spaced(size, size, size, mode <= DIST_NORM_B32 ? 32 : size);
    if (mode > DIST_NORM_B32) layout.count = 1;
    return layout;
  }
  switch (mode) {
    case DIST_PK_B16: return spaced(2, 1, 1);
    case DIST_PK_B32: return spaced(4, 2, 2);
    case DIST_PK_B64: return spaced(8, 4, 4);
    case DIST_PK4_B32: return spaced(4, 1, 1);
    case DIST_INTLV_B8: return spaced(1, 1, 2);
    case DIST_INTLV_B16: return spaced(2, 2, 4);
    case DIST_INTLV_B32: return spaced(4, 4, 8);
    default: return spaced(lane_bytes, lane_bytes, lane_bytes);
  }
}

// The second of two registers has the odd elements.
RegisterInstruction placed(RegisterInstruction access, int part, uint32_t address) {
  access.part = static_cast<uint8_t>(part);
  access.scalar = uint64_t{address} + static_cast<uint64_t>(part * access.size);
  if (part != 0) access.alignment = 1;
  return access;
}

RegisterInstruction run_of(RegisterKind kind, uint32_t address, int64_t bytes, int alignment, ValueId value = 0) {
  return {.kind = kind,
          .alignment = static_cast<uint8_t>(alignment),
          .is_unaligned = alignment == 1,
          .count = static_cast<uint16_t>(std::clamp<int64_t>(bytes, 0, kVectorBytes)),
          .a = value,
          .scalar = address};
}

}  // namespace

ValueId load_vector(const void* holder, Dist mode, int part, uint32_t address, const char* name, Site site) {
  return record(placed(layout_of(mode), part, address), name, site, holder);
}

// A single element, and two registers in turn, are stored whatever the predicate says.
void store_vector(const void* holder, ValueId value, DistVST mode, int lane_bytes, int part, uint32_t address,
                  ValueId mask, const char* name, Site site) {
  RegisterInstruction store = placed(layout_of(mode, lane_bytes), part, address);
  store.kind = RegisterKind::Store;
  store.a = value;
  store.mask = store.count == 1 || store.step > store.lane ? 0 : mask;
  record(store, name, site, holder);
}

ValueId load_run(const void* holder, uint32_t address, const char* name, Site site) {
  return record(run_of(RegisterKind::Load, address, kVectorBytes, 1), name, site, holder);
}

void store_run(const void* holder, ValueId value, uint32_t address, int64_t bytes, const char* name, Site site) {
  record(run_of(RegisterKind::Store, address, bytes, 1, value), name, site, holder);
}

ValueId load_predicate(const void* holder, Dist mode, uint32_t address, const char* name, Site site) {
  const int repeats = mode == US ? 2 : 1, step = mode == DS ? 2 : 1;
  const ValueId bits =
      record(run_of(RegisterKind::Load, address, 32 * step / repeats, 32 / repeats), name, site, holder);
  return record({.kind = RegisterKind::BitsToMask,
                 .is_free = true,
                 .repeats = static_cast<uint8_t>(repeats),
                 .step = step,
                 .a = bits},
                name, site);
}

void store_predicate(const void* holder, ValueId value, int step, bool is_unaligned, uint32_t address, const char* name,
                     Site site) {
  const ValueId bits =
      record({.kind = RegisterKind::MaskToBits, .is_free = true, .step = step, .a = value}, name, site);
  record(run_of(RegisterKind::Store, address, 32 / step, is_unaligned ? 1 : 32 / step, bits), name, site, holder);
}

}  // namespace ascsim::isa
