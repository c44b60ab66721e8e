// The advanced calls that go element by element: mathematical functions and activations.
#pragma once

#include "ascendc/library/call.hpp"
#include "ascsim/machine/registers.hpp"

namespace ascsim::ascendc {

// The name selects a row of isa/library/formulas.cpp.
struct Formula {
  const char* name;
  Scratch scratch;
  int64_t count;
  Tensor dst;
  Term a, b = {}, c = {};
  Tensor second_dst = {};
};

namespace ops {
extern const DefinitionOf<Formula> formula;
}  // namespace ops

// Where both are tensors, the configuration says which stands for its first element.
inline Term first_element_if(bool is_it, const Term& term) {
  Term changed = term;
  changed.is_number = term.is_number || is_it;
  return changed;
}

}  // namespace ascsim::ascendc

namespace AscendC {

struct AscendCUtils {
  static void SetOverflow(uint64_t mode, ASCSIM_HERE) {
    ::ascsim::isa::write_control(::ascsim::isa::control::kKeepsInfinities, mode, site);
  }
};

// clang-format off
#define ASCSIM_ALGORITHM(Name, default_name, ...)      \
  enum class Name##Algo : uint8_t { __VA_ARGS__ };     \
  struct Name##Config { Name##Algo algo = {}; };       \
  inline constexpr Name##Config default_name;
ASCSIM_ALGORITHM(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHM(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHM(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
ASCSIM_ALGORITHM(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
#undef ASCSIM_ALGORITHM
inline constexpr SinConfig defaultSinConfig;
inline constexpr CosConfig defaultCosConfig;
inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo : uint8_t { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig { FmodAlgo algo = FmodAlgo::NORMAL; uint32_t iterationNum = FMOD_ITERATION_NUM_MAX; };
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
struct ElementwiseConfig { bool isReuseSource = false; int8_t scalarTensorIndex = 1; };
inline constexpr ElementwiseConfig kDefaultElementwise;

#define ASCSIM_USUAL typename T, bool isReuseSource = false, const auto& config = ascsim_c::kAnyAlgorithm
#define ASCSIM_UNARY(name)                                                                                            \
  ASCSIM_LIBRARY_CALL(name, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)),                  \
                      (ascsim_c::Count count = {}), count.or_all_of(src), dst, src)
ASCSIM_UNARY(Sin) ASCSIM_UNARY(Cos) ASCSIM_UNARY(Tan) ASCSIM_UNARY(Asin) ASCSIM_UNARY(Acos) ASCSIM_UNARY(Atan)
ASCSIM_UNARY(Sinh) ASCSIM_UNARY(Cosh) ASCSIM_UNARY(Tanh) ASCSIM_UNARY(Asinh) ASCSIM_UNARY(Acosh) ASCSIM_UNARY(Atanh)
ASCSIM_UNARY(Erf) ASCSIM_UNARY(Erfc) ASCSIM_UNARY(Lgamma) ASCSIM_UNARY(Digamma) ASCSIM_UNARY(Log) ASCSIM_UNARY(Log2)
ASCSIM_UNARY(Log10) ASCSIM_UNARY(Floor) ASCSIM_UNARY(Ceil) ASCSIM_UNARY(Round) ASCSIM_UNARY(Trunc) ASCSIM_UNARY(Frac)
ASCSIM_UNARY(Sign) ASCSIM_UNARY(Sigmoid) ASCSIM_UNARY(Silu)
#undef ASCSIM_UNARY

#define ASCSIM_BINARY(name)                                                                                           \
  ASCSIM_LIBRARY_CALL(name, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, a), ASCSIM_TENSOR(T, b)), \
                      (ascsim_c::Count count = {}), count.or_all_of(a), dst, a, b)
ASCSIM_BINARY(Fmod) ASCSIM_BINARY(Hypot) ASCSIM_BINARY(Power) ASCSIM_BINARY(Xor) ASCSIM_BINARY(GeGLU) ASCSIM_BINARY(ReGlu)
#undef ASCSIM_BINARY

#define ASCSIM_GELU(name)                                                                                             \
  ASCSIM_LIBRARY_CALL(name, formula, (typename T, bool highPrecision = false, bool highPerformance = false),          \
                      (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)), (uint32_t count), count, dst, src)
ASCSIM_GELU(Gelu) ASCSIM_GELU(FasterGelu) ASCSIM_GELU(FasterGeluV2)
#undef ASCSIM_GELU

ASCSIM_LIBRARY_CALL(Power, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, a), PrimT<T> b),
                    (ascsim_c::Count count = {}), count.or_all_of(a), dst, a, b)
ASCSIM_LIBRARY_CALL(Power, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), PrimT<T> a, ASCSIM_TENSOR(T, b)),
                    (ascsim_c::Count count = {}), count.or_all_of(b), dst, a, b)
ASCSIM_LIBRARY_CALL(ClampMax, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)),
                    (PrimT<T> most, uint32_t count), count, dst, src, most)
ASCSIM_LIBRARY_CALL(ClampMin, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)),
                    (PrimT<T> least, uint32_t count), count, dst, src, least)
ASCSIM_LIBRARY_CALL(Swish, formula, (ASCSIM_USUAL), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)),
                    (uint32_t count, PrimT<T> beta), count, dst, src, beta)
ASCSIM_LIBRARY_CALL(SwiGLU, formula, (ASCSIM_USUAL),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, a), ASCSIM_TENSOR(T, b), float beta),
                    (ascsim_c::Count count = {}), count.or_all_of(a), dst, a, b, beta)
#undef ASCSIM_USUAL

// The basic API has these two with other arguments.
template <typename T, typename U, bool isReuseSource = false>
void Axpy(ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(U, src), PrimT<U> factor, ASCSIM_TENSOR(uint8_t, scratch), uint32_t count,
          ASCSIM_IN_LIBRARY) {
  issue(ascsim_c::ops::formula, {"Axpy", ascsim_c::scratch_in(scratch), count, dst, src, factor, dst}, site);
}
ASCSIM_LIBRARY_CALL(Exp, formula, (typename T, uint8_t taylorExpandLevel, bool isReuseSource = false),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)), (uint32_t count), count, dst, src)

// The 950's take their configuration first. Their sources may be tensors or numbers.
#define ASCSIM_OF_950(name, NAME, templates, sources, ...)                                                            \
  using name##Config = ElementwiseConfig;                                                                             \
  inline constexpr ElementwiseConfig DEFAULT_##NAME##_CONFIG;                                                         \
  ASCSIM_LIBRARY_CALL(name, formula, (const ElementwiseConfig& config = kDefaultElementwise, typename T,              \
                                      ASCSIM_LIST templates), (ASCSIM_TENSOR(T, dst), ASCSIM_LIST sources),           \
                      (uint32_t count), count, dst, __VA_ARGS__)
#define ASCSIM_ONE(name, NAME) ASCSIM_OF_950(name, NAME, (typename U = T), (ASCSIM_TENSOR(U, a)), a)
#define ASCSIM_TWO(name, NAME) ASCSIM_OF_950(name, NAME, (typename U = T), (ASCSIM_TENSOR(U, a), ASCSIM_TENSOR(U, b)), a, b)
#define ASCSIM_WITH_NUMBER(name, NAME)                                                                                \
  ASCSIM_OF_950(name, NAME, (typename U, typename S), (const U& a, const S& b),                                       \
                first_element_if(config.scalarTensorIndex == 0 && ascsim_c::Term(b).is_tensor(), ascsim_c::Term(a)),  \
                first_element_if(config.scalarTensorIndex == 1 && ascsim_c::Term(a).is_tensor(), ascsim_c::Term(b)))
ASCSIM_ONE(Rint, RINT) ASCSIM_ONE(IsNan, IS_NAN) ASCSIM_ONE(IsInf, IS_INF) ASCSIM_ONE(LogicalNot, LOGICAL_NOT)
ASCSIM_ONE(BitwiseNot, BITWISE_NOT) ASCSIM_TWO(BitwiseAnd, BITWISE_AND) ASCSIM_TWO(BitwiseOr, BITWISE_OR)
ASCSIM_TWO(BitwiseXor, BITWISE_XOR) ASCSIM_TWO(LogicalAnd, LOGICAL_AND) ASCSIM_TWO(LogicalOr, LOGICAL_OR)
ASCSIM_TWO(LogicalXor, LOGICAL_XOR) ASCSIM_WITH_NUMBER(LogicalAnds, LOGICAL_ANDS) ASCSIM_WITH_NUMBER(LogicalOrs, LOGICAL_ORS)
ASCSIM_OF_950(Fma, FMA, (typename U = T), (ASCSIM_TENSOR(U, a), ASCSIM_TENSOR(U, b), ASCSIM_TENSOR(U, c)), a, b, c)
ASCSIM_OF_950(Clamp, CLAMP, (typename U, typename S), (ASCSIM_TENSOR(T, src), const U& least, const S& most), src, least, most)
ASCSIM_OF_950(SinCos, SINCOS, (typename U = T), (ASCSIM_TENSOR(T, cosines), ASCSIM_TENSOR(U, src)), src, {}, {}, cosines)
#undef ASCSIM_WITH_NUMBER
#undef ASCSIM_TWO
#undef ASCSIM_ONE
#undef ASCSIM_OF_950
ASCSIM_LIBRARY_CALL(IsFinite, formula, (typename T, typename U), (ASCSIM_TENSOR(U, dst), ASCSIM_TENSOR(T, src)),
                    (uint32_t count), count, dst, src)
ASCSIM_LIBRARY_CALL(Where, formula, (typename T, typename U, typename S, typename V),
                    (ASCSIM_TENSOR(T, dst), const U& if_true, const S& if_false, ASCSIM_TENSOR(V, condition)),
                    (uint32_t count), count, dst, if_true, if_false, condition)
// clang-format on

}  // namespace AscendC
