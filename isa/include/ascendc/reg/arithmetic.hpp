// AscendC::Reg's calls that compute. Each is one intrinsic, and a leading template argument only restates a type.
#pragma once

#include "ascendc/reg/types.hpp"

namespace AscendC::Reg {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MODE auto Mode = MaskMergeMode::ZEROING
#define ASCSIM_OF_TWO(name, intrinsic)                                   \
  template <typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R>  \
  void name(R& dst, const R& a, const R& b, MaskReg mask, ASCSIM_HERE) { \
    intrinsic(dst, a, b, mask, merging_of(Mode), site);                  \
  }
#define ASCSIM_OF_ONE(name, intrinsic)                                  \
  template <typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R> \
  void name(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {            \
    intrinsic(dst, a, mask, merging_of(Mode), site);                    \
  }
#define ASCSIM_WITH_SCALAR(name, intrinsic)                                              \
  template <typename = DefaultType, typename Number, ASCSIM_MODE, ascsim_c::AnyVector R> \
  void name(R& dst, const R& a, Number scalar, MaskReg mask, ASCSIM_HERE) {              \
    intrinsic(dst, a, scalar, mask, merging_of(Mode), site);                             \
  }
#define ASCSIM_SHIFT(name, intrinsic)                                                           \
  template <typename = DefaultType, typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R, \
            ascsim_c::AnyVector Places>                                                         \
  void name(R& dst, const R& a, const Places& places, MaskReg mask, ASCSIM_HERE) {              \
    intrinsic(dst, a, places, mask, merging_of(Mode), site);                                    \
  }
#define ASCSIM_LOGARITHM(name, factor)                                  \
  template <typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R> \
  void name(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {            \
    R natural;                                                          \
    vln(natural, a, mask, MODE_ZEROING, site);                          \
    vmuls(dst, natural, factor, mask, merging_of(Mode), site);          \
  }
#define ASCSIM_REDUCTIONS(name, suffix, sum, max, min)                                                      \
  template <ReduceType Kind = ReduceType::SUM, typename = DefaultType, typename = DefaultType, ASCSIM_MODE, \
            ascsim_c::AnyVector R, ascsim_c::AnyVector From>                                                \
  void name(R& dst, const From& a, MaskReg mask, ASCSIM_HERE) {                                             \
    if constexpr (Kind == ReduceType::SUM) sum(dst, a, mask, MODE_ZEROING, site);                           \
    if constexpr (Kind == ReduceType::MAX) max(dst, a, mask, MODE_ZEROING, site);                           \
    if constexpr (Kind == ReduceType::MIN) min(dst, a, mask, MODE_ZEROING, site);                           \
  }                                                                                                         \
  template <typename = DefaultType, typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R,             \
            ascsim_c::AnyVector From>                                                                       \
  void ReduceSum##suffix(R& dst, const From& a, MaskReg mask, ASCSIM_HERE) {                                \
    sum(dst, a, mask, MODE_ZEROING, site);                                                                  \
  }                                                                                                         \
  ASCSIM_OF_ONE(ReduceMax##suffix, max)                                                                     \
  ASCSIM_OF_ONE(ReduceMin##suffix, min)
#define ASCSIM_WITH_CARRY(name, with_carry_in, intrinsic)                                                           \
  template <typename = DefaultType, ascsim_c::AnyVector R>                                                          \
  void name(MaskReg& carry, R& dst, const R& a, const R& b, MaskReg mask, ASCSIM_HERE) {                            \
    intrinsic(carry, dst, a, b, mask, site);                                                                        \
  }                                                                                                                 \
  template <typename = DefaultType, ascsim_c::AnyVector R>                                                          \
  void with_carry_in(MaskReg& carry, R& dst, const R& a, const R& b, MaskReg carry_in, MaskReg mask, ASCSIM_HERE) { \
    intrinsic##s(carry, dst, a, b, carry_in, mask, site);                                                           \
  }
#define ASCSIM_COMPARISON(name, intrinsic, ...)                                                           \
  template <typename = DefaultType, CMPMODE Mode = CMPMODE::EQ, ascsim_c::AnyVector R, __VA_ARGS__ Right> \
  void name(MaskReg& dst, const R& a, const Right& b, MaskReg mask, ASCSIM_HERE) {                        \
    if constexpr (Mode == CMPMODE::LT) intrinsic##_lt(dst, a, b, mask, site);                             \
    if constexpr (Mode == CMPMODE::GT) intrinsic##_gt(dst, a, b, mask, site);                             \
    if constexpr (Mode == CMPMODE::EQ) intrinsic##_eq(dst, a, b, mask, site);                             \
    if constexpr (Mode == CMPMODE::LE) intrinsic##_le(dst, a, b, mask, site);                             \
    if constexpr (Mode == CMPMODE::GE) intrinsic##_ge(dst, a, b, mask, site);                             \
    if constexpr (Mode == CMPMODE::NE) intrinsic##_ne(dst, a, b, mask, site);                             \
  }
#define ASCSIM_FUSED(prefix)                                                                                   \
  ASCSIM_OF_TWO(prefix##AbsSub, vabsdif)                                                                       \
  ASCSIM_OF_TWO(prefix##MulDstAdd, vmadd)                                                                      \
  template <typename = DefaultType, typename = DefaultType, RegLayout Part = RegLayout::ZERO, ASCSIM_MODE,     \
            ascsim_c::AnyVector R, ascsim_c::AnyVector From>                                                   \
  void prefix##ExpSub(R& dst, const From& a, const From& b, MaskReg mask, ASCSIM_HERE) {                       \
    vexpdif(dst, a, b, mask, part_of(Part), site);                                                             \
  }                                                                                                            \
  template <typename = DefaultType, typename = DefaultType, typename Number, RegLayout Part = RegLayout::ZERO, \
            ascsim_c::AnyVector R, ascsim_c::AnyVector From>                                                   \
  void prefix##MulsCast(R& dst, const From& a, Number scalar, MaskReg mask, ASCSIM_HERE) {                     \
    vmulscvt(dst, a, scalar, mask, part_of(Part), site);                                                       \
  }
#define ASCSIM_SQUEEZE(name)                                                                                    \
  template <typename = DefaultType, GatherMaskMode Keeps = GatherMaskMode::NO_STORE_REG, ascsim_c::AnyVector R> \
  void name(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {                                                    \
    vsqz(dst, a, mask, static_cast<ascsim::tags::Keeping>(Keeps), site);                                        \
  }
#define ASCSIM_MOVE(name)                                                                      \
  template <typename = DefaultType, auto Mode = MaskMergeMode::MERGING, ascsim_c::AnyVector R> \
  void name(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {                                   \
    vmov(dst, a, mask, merging_of(Mode), site);                                                \
  }                                                                                            \
  template <typename = DefaultType, ascsim_c::AnyVector R>                                     \
  void name(R& dst, const R& a) {                                                              \
    vmov(dst, a);                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

constexpr ascsim::tags::Part part_of(RegLayout layout) {
  return layout == RegLayout::UNKNOWN ? PART_EVEN : static_cast<ascsim::tags::Part>(layout);
}

constexpr ascsim::tags::Round rounding_of(RoundMode mode) {
  using enum RoundMode;
  return mode == CAST_FLOOR    ? ROUND_F
         : mode == CAST_CEIL   ? ROUND_C
         : mode == CAST_ROUND  ? ROUND_A
         : mode == CAST_TRUNC  ? ROUND_Z
         : mode == CAST_ODD    ? ROUND_O
         : mode == CAST_HYBRID ? ROUND_H
                               : ROUND_R;
}

ASCSIM_OF_TWO(Add, vadd)
ASCSIM_OF_TWO(Sub, vsub)
ASCSIM_OF_TWO(Mul, vmul)
ASCSIM_OF_TWO(Div, vdiv)
ASCSIM_OF_TWO(Max, vmax)
ASCSIM_OF_TWO(Min, vmin)
ASCSIM_OF_TWO(And, vand)
ASCSIM_OF_TWO(Or, vor)
ASCSIM_OF_TWO(Xor, vxor)
ASCSIM_OF_TWO(Prelu, vprelu)
ASCSIM_OF_TWO(MulAddDst, vmula)
ASCSIM_OF_TWO(Mula, vmula)
ASCSIM_OF_ONE(Abs, vabs)
ASCSIM_OF_ONE(Neg, vneg)
ASCSIM_OF_ONE(Not, vnot)
ASCSIM_OF_ONE(Relu, vrelu)
ASCSIM_OF_ONE(Exp, vexp)
ASCSIM_OF_ONE(Ln, vln)
ASCSIM_OF_ONE(Log, vln)
ASCSIM_OF_ONE(Sqrt, vsqrt)
ASCSIM_OF_ONE(PairReduceSum, vcpadd)
ASCSIM_LOGARITHM(Log2, 1.4426950408889634F)
ASCSIM_LOGARITHM(Log10, 0.4342944819032518F)
ASCSIM_WITH_SCALAR(Adds, vadds)
ASCSIM_WITH_SCALAR(Muls, vmuls)
ASCSIM_WITH_SCALAR(Maxs, vmaxs)
ASCSIM_WITH_SCALAR(Mins, vmins)
ASCSIM_WITH_SCALAR(ShiftLefts, vshls)
ASCSIM_WITH_SCALAR(ShiftRights, vshrs)
ASCSIM_WITH_SCALAR(LeakyRelu, vlrelu)
ASCSIM_WITH_SCALAR(Axpy, vaxpy)
ASCSIM_SHIFT(ShiftLeft, vshl)
ASCSIM_SHIFT(ShiftRight, vshr)
ASCSIM_REDUCTIONS(Reduce, , vcadd, vcmax, vcmin)
ASCSIM_REDUCTIONS(ReduceDataBlock, WithDataBlock, vcgadd, vcgmax, vcgmin)
ASCSIM_WITH_CARRY(Add, AddC, vaddc)
ASCSIM_WITH_CARRY(Sub, SubC, vsubc)
ASCSIM_WITH_CARRY(AddCarryOut, AddCarryOuts, vaddc)
ASCSIM_WITH_CARRY(SubCarryOut, SubCarryOuts, vsubc)
ASCSIM_COMPARISON(Compare, vcmp, ascsim_c::AnyVector)
ASCSIM_COMPARISON(Compares, vcmps, typename)
ASCSIM_COMPARISON(CompareScalar, vcmps, typename)
ASCSIM_FUSED()
ASCSIM_FUSED(Fused)
ASCSIM_SQUEEZE(Squeeze)
ASCSIM_SQUEEZE(GatherMask)
ASCSIM_MOVE(Move)
ASCSIM_MOVE(Copy)

template <PairReduce = PairReduce::SUM, typename = DefaultType, ASCSIM_MODE, ascsim_c::AnyVector R>
void PairReduceElem(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {
  vcpadd(dst, a, mask, MODE_ZEROING, site);
}

template <typename = DefaultType, ascsim_c::AnyVector R>
void Mull(R& low, R& high, const R& a, const R& b, MaskReg mask, ASCSIM_HERE) {
  vmull(low, high, a, b, mask, site);
}

template <typename = DefaultType, ascsim_c::AnyVector R>
void Select(R& dst, const R& a, const R& b, MaskReg mask, ASCSIM_HERE) {
  vsel(dst, a, b, mask, site);
}

template <typename = DefaultType, typename Number, ascsim_c::AnyVector R>
void Duplicate(R& dst, Number scalar, ASCSIM_HERE) {
  vbr(dst, scalar, site);
}
template <typename = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, typename Number, ascsim_c::AnyVector R>
  requires(!ascsim_c::AnyVector<Number>)
void Duplicate(R& dst, Number scalar, MaskReg mask, ASCSIM_HERE) {
  vdup(dst, scalar, mask, merging_of(Mode), site);
}
template <typename = DefaultType, HighLowPart Lane = HighLowPart::LOWEST, ASCSIM_MODE, ascsim_c::AnyVector R>
void Duplicate(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {
  vdup(dst, a, mask, static_cast<ascsim::tags::Position>(Lane), merging_of(Mode), site);
}

template <typename = DefaultType, IndexOrder Order = IndexOrder::INCREASE_ORDER, typename Number, ascsim_c::AnyVector R>
void Arange(R& dst, Number first, ASCSIM_HERE) {
  vci(dst, first, static_cast<ascsim::tags::Order>(Order), site);
}

template <typename = DefaultType, typename = DefaultType, const CastTrait& Trait = kPlainCast, ascsim_c::AnyVector R,
          ascsim_c::AnyVector From>
void Cast(R& dst, const From& a, MaskReg mask, ASCSIM_HERE) {
  vcvt(dst, a, mask, rounding_of(Trait.roundMode), Trait.satMode == SatMode::SAT ? RS_ENABLE : RS_DISABLE,
       part_of(Trait.layoutMode), merging_of(Trait.mrgMode), site);
}
template <typename = DefaultType, RoundMode Rounding = RoundMode::CAST_NONE, ASCSIM_MODE, ascsim_c::AnyVector R>
void Truncate(R& dst, const R& a, MaskReg mask, ASCSIM_HERE) {
  vtrc(dst, a, rounding_of(Rounding), mask, merging_of(Mode), site);
}

template <typename = DefaultType, ascsim_c::AnyVector R>
void Interleave(R& low, R& high, const R& a, const R& b, ASCSIM_HERE) {
  vintlv(low, high, a, b, site);
}
template <typename = DefaultType, ascsim_c::AnyVector R>
void DeInterleave(R& even, R& odd, const R& a, const R& b, ASCSIM_HERE) {
  vdintlv(even, odd, a, b, site);
}
template <typename = DefaultType, typename = DefaultType, HighLowPart Half = HighLowPart::LOWEST, ascsim_c::AnyVector R,
          ascsim_c::AnyVector From>
void Pack(R& dst, const From& a, ASCSIM_HERE) {
  vpack(dst, a, static_cast<ascsim::tags::Half>(Half), MODE_ZEROING, site);
}
template <typename = DefaultType, typename = DefaultType, HighLowPart Half = HighLowPart::LOWEST, ascsim_c::AnyVector R,
          ascsim_c::AnyVector From>
void UnPack(R& dst, const From& a, ASCSIM_HERE) {
  vunpack(dst, a, static_cast<ascsim::tags::Half>(Half), site);
}
template <typename = DefaultType, typename = DefaultType, ascsim_c::AnyVector R, ascsim_c::AnyVector Indices>
void Gather(R& dst, const R& a, const Indices& indices, ASCSIM_HERE) {
  vselr(dst, a, indices, site);
}
template <typename = DefaultType, ascsim_c::AnyVector R>
void Unsqueeze(R& dst, MaskReg mask, ASCSIM_HERE) {
  vusqz(dst, mask, site);
}
template <typename = DefaultType, ascsim_c::AnyVector R>
void PrefixSum(R& dst, MaskReg mask, ASCSIM_HERE) {
  vusqz(dst, mask, site);
}

template <typename = DefaultType, typename = DefaultType, HistogramsBinType Bins, HistogramsType Kind,
          ascsim_c::AnyVector From, ascsim_c::AnyVector R>
void Histograms(R& counts, const From& bytes, MaskReg mask, ASCSIM_HERE) {
  if constexpr (Kind == HistogramsType::FREQUENCY)
    dhistv2(counts, bytes, mask, static_cast<ascsim::tags::Bins>(Bins), site);
  if constexpr (Kind == HistogramsType::ACCUMULATE)
    chistv2(counts, bytes, mask, static_cast<ascsim::tags::Bins>(Bins), site);
}

#undef ASCSIM_MOVE
#undef ASCSIM_SQUEEZE
#undef ASCSIM_FUSED
#undef ASCSIM_COMPARISON
#undef ASCSIM_WITH_CARRY
#undef ASCSIM_REDUCTIONS
#undef ASCSIM_LOGARITHM
#undef ASCSIM_SHIFT
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_OF_ONE
#undef ASCSIM_OF_TWO
#undef ASCSIM_MODE

}  // namespace AscendC::Reg
