// Comparisons, which write a mask of one bit per element, and the selections that read it.
#pragma once

#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tcmp, tcmps, tsel, tsels;
}  // namespace ops

template <typename Mask, typename A, typename... B>
pto::RecordEvent compare_tiles(const Definition& definition, const Call& call, pto::CmpMode mode, uint64_t scalar_bits,
                               const Mask& mask, const A& a, const B&... b) {
  static_assert(PlainVectors<Mask, A>, "a comparison takes row-major Vec tiles");
  static_assert(SameElements<A, B...>, "the compared tiles must have one element type");
  return issue(
      definition,
      {.tiles = {operand(mask), operand(a), operand(b)...}, .scalar_bits = scalar_bits, .settings = Settings::of(mode)},
      call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Mask, typename A, typename B>
RecordEvent TCMP(Mask& mask, A& a, B& b, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa::types;
  static_assert(holds<A>(kReals | kOf<int32_t>, kAll), "TCMP does not take this element type on this chip");
  static_assert(ascsim_isa::PlainVectors<B>, "a comparison takes row-major Vec tiles");
  return compare_tiles(ascsim_isa::ops::tcmp, ASCSIM_CALL, mode, 0, mask, a, b);
}

template <typename Mask, typename A>
RecordEvent TCMPS(Mask& mask, A& a, typename A::DType scalar, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa::types;
  static_assert(holds<A>(kCommon | kInt16, kAll), "TCMPS does not take this element type on this chip");
  return compare_tiles(ascsim_isa::ops::tcmps, ASCSIM_CALL, mode, ascsim_isa::bits_of(scalar), mask, a);
}

// The scalar is the first element of `holder`.
template <typename Mask, typename A, ascsim_isa::AnyTile Holder>
RecordEvent TCMPS(Mask& mask, A& a, Holder& holder, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa::types;
  static_assert(holds<A>(kCommon | kInt16, kAll), "TCMPS does not take this element type on this chip");
  static_assert(ascsim_isa::UnboxedVector<Holder>, "TCMPS reads its scalar from a Vec tile");
  return compare_tiles(ascsim_isa::ops::tcmps, ASCSIM_CALL, mode, 0, mask, a, holder);
}

// Both selections record their tiles as dst, a, b, tmp and mask.
template <typename Dst, typename Mask, typename Tmp>
RecordEvent TSEL(Dst& dst, Mask& mask, Dst& a, Dst& b, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Mask>, "TSEL takes row-major Vec tiles");
  static_assert(kTargetIsA5 || types::holds<Dst>(types::kAll & ~types::kInt8 & ~types::kInt64),
                "on A2/A3 TSEL takes elements of 16 or 32 bits");
  return issue(ops::tsel, {.tiles = {operand(dst), operand(a), operand(b), operand(tmp), operand(mask)}}, ASCSIM_CALL);
}

template <typename Dst, typename Mask, typename A, typename Tmp>
RecordEvent TSELS(Dst& dst, Mask& mask, A& a, Tmp& tmp, typename A::DType scalar, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TSELS, kAll & ~kInt8 & ~kInt64, kAll & ~kBF16, A);
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Mask, A>, "TSELS takes row-major Vec tiles");
  return issue(ops::tsels,
               {.tiles = {operand(dst), operand(a), {}, operand(tmp), operand(mask)}, .scalar_bits = bits_of(scalar)},
               ASCSIM_CALL);
}

}  // namespace pto
