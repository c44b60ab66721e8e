// The vector calls that go element by element, each in its count form and its two mask forms.
#pragma once

#include "ascendc/lanes.hpp"

namespace ascsim::ascendc {

// What only the 950's vector functions compute, from one or two sources.
enum class Compound : uint8_t { None, Negate, AbsDifference, ExpDifference };

struct Lanewise {
  const char* name;
  VectorOpcode opcode;
  Lanes lanes;
  Strided dst;
  Source a = {};
  Source b = {};
  ScalarOperand scalar = {};
  Compound compound = Compound::None;
};

// The low and the high words of products.
struct WideProduct {
  const char* name;
  Tensor low, high, a, b;
  int64_t count;
};

namespace ops {
extern const DefinitionOf<Lanewise> lanewise;
extern const DefinitionOf<WideProduct> wide_product;
}  // namespace ops

inline void issue_mixed(const char* name, VectorOpcode opcode, Lanes lanes, Strided dst, const MixedSources& sources,
                        Site site) {
  issue(ops::lanewise, {name, opcode, lanes, dst, sources.a, sources.b, sources.scalar}, site);
}

}  // namespace ascsim::ascendc

namespace AscendC {

// NOLINTBEGIN(bugprone-macro-parentheses)
// `Source` is T, or a further parameter U. The rest are template parameters that follow isSetMask.
#define ASCSIM_BINARY_OF(name, opcode, Kind, Source, Types, ...)                                         \
  template <Types, bool isSetMask = true __VA_OPT__(, ) __VA_ARGS__>                                     \
  void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, \
            ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params, ASCSIM_HERE) {                    \
    ASCSIM_TAKES_ELEMENTS(name, Kind, Source);                                                           \
    issue(ascsim_c::ops::lanewise,                                                                       \
          {#name,                                                                                        \
           ascsim_c::VectorOpcode::opcode,                                                               \
           ASCSIM_MASKED,                                                                                \
           {dst, params.dstBlkStride, params.dstRepStride},                                              \
           ascsim_c::source_of(src0, params.src0BlkStride, params.src0RepStride),                        \
           ascsim_c::source_of(src1, params.src1BlkStride, params.src1RepStride)},                       \
          site);                                                                                         \
  }                                                                                                      \
  template <Types __VA_OPT__(, ) __VA_ARGS__>                                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, \
            ascsim_c::Field count, ASCSIM_HERE) {                                                        \
    ASCSIM_TAKES_ELEMENTS(name, Kind, Source);                                                           \
    issue(ascsim_c::ops::lanewise,                                                                       \
          {#name,                                                                                        \
           ascsim_c::VectorOpcode::opcode,                                                               \
           ascsim_c::counted(count),                                                                     \
           {dst},                                                                                        \
           ascsim_c::source_of(src0),                                                                    \
           ascsim_c::source_of(src1)},                                                                   \
          site);                                                                                         \
  }
#define ASCSIM_TWO_TYPES typename T, typename U
#define ASCSIM_BINARY(name, opcode, Kind, ...) ASCSIM_BINARY_OF(name, opcode, Kind, T, typename T, __VA_ARGS__)
#define ASCSIM_BINARY_CONVERTING(name, opcode, Kind) ASCSIM_BINARY_OF(name, opcode, Kind, U, ASCSIM_TWO_TYPES)

#define ASCSIM_UNARY(name, opcode, Kind, ...)                                                                        \
  template <typename T, bool isSetMask = true __VA_OPT__(, ) __VA_ARGS__>                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_MASK_AND_REPEATS,                           \
            const UnaryRepeatParams& params, ASCSIM_HERE) {                                                          \
    ASCSIM_TAKES_ELEMENTS(name, Kind, T);                                                                            \
    issue(ascsim_c::ops::lanewise,                                                                                   \
          {#name,                                                                                                    \
           ascsim_c::VectorOpcode::opcode,                                                                           \
           ASCSIM_MASKED,                                                                                            \
           {dst, params.dstBlkStride, params.dstRepStride},                                                          \
           ascsim_c::source_of(src, params.srcBlkStride, params.srcRepStride)},                                      \
          site);                                                                                                     \
  }                                                                                                                  \
  template <typename T __VA_OPT__(, ) __VA_ARGS__>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field count, ASCSIM_HERE) {              \
    ASCSIM_TAKES_ELEMENTS(name, Kind, T);                                                                            \
    issue(ascsim_c::ops::lanewise,                                                                                   \
          {#name, ascsim_c::VectorOpcode::opcode, ascsim_c::counted(count), {dst}, ascsim_c::source_of(src)}, site); \
  }
#define ASCSIM_UNARY_WITH_CONFIG(name, opcode, NAME) \
  ASCSIM_UNARY(name, opcode, Reals, const name##Config& = DEFAULT_##NAME##_CONFIG)

#define ASCSIM_SCALAR_TEMPLATE                                         \
  template <typename Named = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename T, typename Left, typename Right>
#define ASCSIM_WITH_SCALAR(name, opcode, Kind, guard)                                                             \
  ASCSIM_SCALAR_TEMPLATE                                                                                          \
  void name(const LocalTensor<T>& dst, const Left& src0, const Right& src1, ASCSIM_MASK_AND_REPEATS,              \
            const UnaryRepeatParams& params, ASCSIM_HERE) {                                                       \
    guard;                                                                                                        \
    ASCSIM_TAKES_ELEMENTS(name, Kind, T);                                                                         \
    issue_mixed(                                                                                                  \
        #name, ascsim_c::VectorOpcode::opcode, ASCSIM_MASKED, {dst, params.dstBlkStride, params.dstRepStride},    \
        ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex, params.srcBlkStride, params.srcRepStride),  \
        site);                                                                                                    \
  }                                                                                                               \
  ASCSIM_SCALAR_TEMPLATE                                                                                          \
  void name(const LocalTensor<T>& dst, const Left& src0, const Right& src1, ascsim_c::Field count, ASCSIM_HERE) { \
    guard;                                                                                                        \
    ASCSIM_TAKES_ELEMENTS(name, Kind, T);                                                                         \
    issue_mixed(#name, ascsim_c::VectorOpcode::opcode, ascsim_c::counted(count, isSetMask), {dst},                \
                ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex), site);                             \
  }

#define ASCSIM_FUNCTION_OF_950(name, opcode, Kind, compound)                                                          \
  template <typename T, typename U = T, typename V = U>                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<V>& src1, ascsim_c::Field count, \
            ASCSIM_HERE) {                                                                                            \
    ASCSIM_CALL_OF_950(name);                                                                                         \
    ASCSIM_TAKES_ELEMENTS(name, Kind, U);                                                                             \
    static_assert(sizeof(U) == sizeof(V), "the sources' elements must be of one size");                               \
    issue(ascsim_c::ops::lanewise,                                                                                    \
          {#name,                                                                                                     \
           ascsim_c::VectorOpcode::opcode,                                                                            \
           ascsim_c::counted(count),                                                                                  \
           {dst},                                                                                                     \
           ascsim_c::source_of(src0),                                                                                 \
           ascsim_c::source_of(src1),                                                                                 \
           {},                                                                                                        \
           ascsim_c::Compound::compound},                                                                             \
          site);                                                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_BINARY(Add, Add, Numbers)
ASCSIM_BINARY(Sub, Subtract, Numbers)
ASCSIM_BINARY(Mul, Multiply, Numbers)
ASCSIM_BINARY(Div, Divide, Quotients, const DivConfig& = DEFAULT_DIV_CONFIG)
ASCSIM_BINARY(Max, Max, Numbers)
ASCSIM_BINARY(Min, Min, Numbers)
ASCSIM_BINARY(And, And, Bits)
ASCSIM_BINARY(Or, Or, Bits)
ASCSIM_BINARY(AddRelu, AddRelu, Numbers)
ASCSIM_BINARY(SubRelu, SubtractRelu, Numbers)
ASCSIM_BINARY(FusedMulAdd, ScaleAndAdd, Quotients)
ASCSIM_BINARY(FusedMulAddRelu, ScaleAndAddRelu, Quotients)
ASCSIM_BINARY(MulAddRelu, ScaleAndAddRelu, Quotients)
ASCSIM_BINARY_CONVERTING(MulAddDst, AddProduct, Quotients)
ASCSIM_BINARY_CONVERTING(AddReluCast, AddRelu, Numbers)
ASCSIM_BINARY_CONVERTING(SubReluCast, SubtractRelu, Numbers)
ASCSIM_BINARY_CONVERTING(MulCast, Multiply, Numbers)

ASCSIM_UNARY(Abs, Abs, Numbers)
ASCSIM_UNARY(Relu, Relu, Numbers)
ASCSIM_UNARY(Not, Not, Bits)
ASCSIM_UNARY_WITH_CONFIG(Exp, Exp, EXP)
ASCSIM_UNARY_WITH_CONFIG(Ln, Log, LN)
ASCSIM_UNARY_WITH_CONFIG(Sqrt, Sqrt, SQRT)
ASCSIM_UNARY_WITH_CONFIG(Rsqrt, Rsqrt, RSQRT)
ASCSIM_UNARY_WITH_CONFIG(Reciprocal, Reciprocal, RECIPROCAL)

ASCSIM_WITH_SCALAR(Adds, Add, Numbers, )
ASCSIM_WITH_SCALAR(Muls, Multiply, Numbers, )
ASCSIM_WITH_SCALAR(Maxs, Max, Numbers, )
ASCSIM_WITH_SCALAR(Mins, Min, Numbers, )
ASCSIM_WITH_SCALAR(LeakyRelu, LeakyRelu, Reals, )
ASCSIM_WITH_SCALAR(Subs, Subtract, Numbers, ASCSIM_CALL_OF_950(Subs))
ASCSIM_WITH_SCALAR(Divs, Divide, Numbers, ASCSIM_CALL_OF_950(Divs))
ASCSIM_WITH_SCALAR(Ands, And, Integers, ASCSIM_CALL_OF_950(Ands))
ASCSIM_WITH_SCALAR(Ors, Or, Integers, ASCSIM_CALL_OF_950(Ors))

ASCSIM_FUNCTION_OF_950(ShiftLeft, ShiftLeft, Integers, None)
ASCSIM_FUNCTION_OF_950(ShiftRight, ShiftRight, Integers, None)
ASCSIM_FUNCTION_OF_950(Prelu, LeakyRelu, Reals, None)
ASCSIM_FUNCTION_OF_950(AbsSub, Subtract, Reals, AbsDifference)
ASCSIM_FUNCTION_OF_950(FusedAbsSub, Subtract, Reals, AbsDifference)
ASCSIM_FUNCTION_OF_950(ExpSub, Exp, Reals, ExpDifference)
ASCSIM_FUNCTION_OF_950(FusedExpSub, Exp, Reals, ExpDifference)

#undef ASCSIM_FUNCTION_OF_950
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_UNARY_WITH_CONFIG
#undef ASCSIM_UNARY
#undef ASCSIM_BINARY_CONVERTING
#undef ASCSIM_BINARY
#undef ASCSIM_TWO_TYPES
#undef ASCSIM_BINARY_OF

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_SHIFT(name, opcode, rounding_opcode)                                                              \
  template <typename T, bool isSetMask = true>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> places, ASCSIM_MASK_AND_REPEATS,      \
            const UnaryRepeatParams& params, bool rounds = false, ASCSIM_HERE) {                                 \
    ASCSIM_TAKES_ELEMENTS(name, Integers, T);                                                                    \
    issue_mixed(                                                                                                 \
        #name,                                                                                                   \
        rounds&& std::is_signed_v<T> ? ascsim_c::VectorOpcode::rounding_opcode : ascsim_c::VectorOpcode::opcode, \
        ASCSIM_MASKED, {dst, params.dstBlkStride, params.dstRepStride},                                          \
        ascsim_c::mixed_sources(src, places, 1, params.srcBlkStride, params.srcRepStride), site);                \
  }                                                                                                              \
  template <typename T, bool isSetMask = true>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> places, ascsim_c::Field count,        \
            ASCSIM_HERE) {                                                                                       \
    ASCSIM_TAKES_ELEMENTS(name, Integers, T);                                                                    \
    issue_mixed(#name, ascsim_c::VectorOpcode::opcode, ascsim_c::counted(count, isSetMask), {dst},               \
                ascsim_c::mixed_sources(src, places, 1), site);                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_SHIFT(ShiftLeft, ShiftLeft, ShiftLeft)  // NOLINT(bugprone-branch-clone): to the left nothing is rounded
ASCSIM_SHIFT(ShiftRight, ShiftRight, RoundingShiftRight)
#undef ASCSIM_SHIFT

template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> factor, ASCSIM_MASK_AND_REPEATS,
          const UnaryRepeatParams& params, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Axpy, Quotients, U);
  issue_mixed("Axpy", ascsim_c::VectorOpcode::AddProduct, ASCSIM_MASKED,
              {dst, params.dstBlkStride, params.dstRepStride},
              ascsim_c::mixed_sources(src, factor, 1, params.srcBlkStride, params.srcRepStride), site);
}

template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> factor, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Axpy, Quotients, U);
  issue_mixed("Axpy", ascsim_c::VectorOpcode::AddProduct, ascsim_c::counted(count), {dst},
              ascsim_c::mixed_sources(src, factor, 1), site);
}

template <typename To = BinaryDefaultType, typename From = BinaryDefaultType,
          const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename T, typename Left, typename Right>
void MulsCast(const LocalTensor<T>& dst, const Left& src0, const Right& src1, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(MulsCast);
  issue_mixed("MulsCast", ascsim_c::VectorOpcode::Multiply, ascsim_c::counted(count), {dst},
              ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex), site);
}

template <typename T>
void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Neg);
  issue(ascsim_c::ops::lanewise,
        {"Neg",
         ascsim_c::VectorOpcode::Abs,
         ascsim_c::counted(count),
         {dst},
         ascsim_c::source_of(src),
         {},
         {},
         ascsim_c::Compound::Negate},
        site);
}

template <typename T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          uint32_t count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Mull);
  static_assert(ascsim_c::OneOf<T, int32_t, uint32_t>, "Mull takes int32_t or uint32_t");
  issue(ascsim_c::ops::wide_product, {"Mull", low, high, src0, src1, count}, site);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> value, ASCSIM_MASK_AND_REPEATS, ascsim_c::Field block_stride,
               ascsim_c::Field repeat_stride, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Duplicate, Bits, T);
  issue(ascsim_c::ops::lanewise,
        {"Duplicate",
         ascsim_c::VectorOpcode::Duplicate,
         ASCSIM_MASKED,
         {dst, block_stride, repeat_stride},
         {},
         {},
         ascsim_c::scalar_of(value)},
        site);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> value, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Duplicate, Bits, T);
  issue(ascsim_c::ops::lanewise,
        {"Duplicate",
         ascsim_c::VectorOpcode::Duplicate,
         ascsim_c::counted(count),
         {dst},
         {},
         {},
         ascsim_c::scalar_of(value)},
        site);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Duplicate);
  issue(ascsim_c::ops::lanewise,
        {"Duplicate",
         ascsim_c::VectorOpcode::Duplicate,
         ascsim_c::counted(count),
         {dst},
         {ascsim_c::Source::Kind::FirstElement, {src}}},
        site);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_MASK_AND_REPEATS, const CopyRepeatParams& params,
          ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Copy, Bits, T);
  issue(ascsim_c::ops::lanewise,
        {"Copy",
         ascsim_c::VectorOpcode::Copy,
         ASCSIM_MASKED,
         {dst, params.dstStride, params.dstRepeatSize},
         ascsim_c::source_of(src, params.srcStride, params.srcRepeatSize)},
        site);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Copy);
  issue(ascsim_c::ops::lanewise,
        {"Copy", ascsim_c::VectorOpcode::Copy, ascsim_c::counted(count), {dst}, ascsim_c::source_of(src)}, site);
}

// An operator has no room for its line, which is found from the stack.
#define ASCSIM_TENSOR_OPERATOR(symbol, call)                                                     \
  template <typename T>                                                                          \
  struct call##Expression {                                                                      \
    const LocalTensor<T>&ascsim_left, &ascsim_right;                                             \
    void assign_to(const LocalTensor<T>& dst) const {                                            \
      call(dst, ascsim_left, ascsim_right, dst.GetSize(), ascsim_c::Site::ascend_c("", 0));      \
    }                                                                                            \
  };                                                                                             \
  template <typename T>                                                                          \
  call##Expression<T> operator symbol(const LocalTensor<T>& left, const LocalTensor<T>& right) { \
    return {left, right};                                                                        \
  }
ASCSIM_TENSOR_OPERATOR(+, Add)
ASCSIM_TENSOR_OPERATOR(-, Sub)
ASCSIM_TENSOR_OPERATOR(*, Mul)
ASCSIM_TENSOR_OPERATOR(/, Div)
ASCSIM_TENSOR_OPERATOR(&, And)
ASCSIM_TENSOR_OPERATOR(|, Or)
#undef ASCSIM_TENSOR_OPERATOR

}  // namespace AscendC
