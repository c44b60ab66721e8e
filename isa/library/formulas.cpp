// A row gives a function's value, and the passes that a usual algorithm for it takes.
#include "ascendc/library/formulas.hpp"

#include <fmt/format.h>

#include <numbers>

#include "isa/library/passes.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::ascendc {
namespace {

struct Passes {
  int64_t plain = 1;  // sums, products, comparisons and selections
  int64_t exponentials = 0;
  int64_t divisions = 0;
};

struct Row {
  std::string_view name;
  Passes passes;
  double (*of_reals)(double a, double b, double c) = nullptr;
  int64_t (*of_integers)(int64_t a, int64_t b, int64_t c) = nullptr;
  bool may_overlap = false;
};

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double gelu(double x) { return x * logistic(1.5957691216057308 * (x + 0.044715 * x * x * x)); }

double faster_gelu_v2(double x) {
  const double below = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * below * below, x) + 0.5);
}

// By reflection, the recurrence up to 10, and then the asymptotic series.
double digamma(double x) {
  constexpr double kPi = std::numbers::pi;
  if (x == 0) return -1 / x;
  if (x < 0) return x == std::floor(x) ? NAN : digamma(1 - x) - kPi / std::tan(kPi * x);
  if (x < 10) return digamma(x + 1) - 1 / x;
  const double inverse = 1 / (x * x);
  return std::log(x) - 0.5 / x - inverse * (1.0 / 12 - inverse * (1.0 / 120 - inverse / 252));
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

int64_t whole_power(int64_t base, int64_t exponent) {
  if (exponent < 0) return base == -1 && exponent % 2 == 0 ? 1 : base == 1 || base == -1 ? base : 0;
  uint64_t power = 1;
  for (auto factor = static_cast<uint64_t>(base); exponent != 0; exponent /= 2, factor *= factor)
    power *= exponent % 2 != 0 ? factor : 1;
  return static_cast<int64_t>(power);
}

// clang-format off
#define REAL(value) []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return value; }
#define WHOLE(value) []([[maybe_unused]] int64_t a, [[maybe_unused]] int64_t b, [[maybe_unused]] int64_t c) -> int64_t { return value; }
#define BOTH(value) REAL(value), WHOLE(value)
constexpr Row kRows[] = {
    {"Sin", {22}, REAL(std::sin(a))},
    {"Cos", {24}, REAL(std::cos(a))},
    {"SinCos", {36}, REAL(std::sin(a))},
    {"Tan", {26, 0, 1}, REAL(std::tan(a))},
    {"Asin", {28, 1}, REAL(std::asin(a))},
    {"Acos", {30, 1}, REAL(std::acos(a))},
    {"Atan", {30, 0, 2}, REAL(std::atan(a))},
    {"Sinh", {3, 1, 1}, REAL(std::sinh(a))},
    {"Cosh", {3, 1, 1}, REAL(std::cosh(a))},
    {"Tanh", {5, 1, 1}, REAL(std::tanh(a))},
    {"Asinh", {8, 2}, REAL(std::asinh(a))},
    {"Acosh", {3, 2}, REAL(std::acosh(a))},
    {"Atanh", {4, 1, 1}, REAL(std::atanh(a))},
    {"Erf", {24, 0, 1}, REAL(std::erf(a))},
    {"Erfc", {32, 1, 2}, REAL(std::erfc(a))},
    {"Lgamma", {50, 5, 2}, REAL(log_gamma(a))},
    {"Digamma", {50, 1, 12}, REAL(digamma(a))},
    {"Exp", {20, 1}, REAL(std::exp(a))},
    {"Log", {0, 1}, REAL(std::log(a))},
    {"Log2", {1, 1}, REAL(std::log2(a))},
    {"Log10", {1, 1}, REAL(std::log10(a))},
    {"Power", {16, 2}, REAL(std::pow(a, b)), WHOLE(whole_power(a, b))},
    {"Hypot", {8, 1, 1}, REAL(std::hypot(a, b)), nullptr, true},
    {"Fmod", {6, 0, 1}, REAL(std::fmod(a, b))},
    {"Fma", {1}, REAL(a * b + c)},
    {"Axpy", {2}, REAL(a * b + c), nullptr, true},
    {"Floor", {1}, REAL(std::floor(a))},
    {"Ceil", {1}, REAL(std::ceil(a))},
    {"Round", {1}, REAL(std::nearbyint(a)), nullptr, true},
    {"Rint", {1}, REAL(std::nearbyint(a))},
    {"Trunc", {1}, REAL(std::trunc(a)), nullptr, true},
    {"Frac", {2}, REAL(a - std::trunc(a))},
    {"Sign", {5}, BOTH((a > 0) - (a < 0))},
    {"ClampMax", {1}, REAL(smaller(a, b)), WHOLE(std::min(a, b))},
    {"ClampMin", {1}, REAL(larger(a, b)), WHOLE(std::max(a, b))},
    {"Clamp", {2}, REAL(smaller(larger(a, b), c)), WHOLE(std::min(std::max(a, b), c))},
    {"Where", {2}, BOTH(c != 0 ? a : b)},
    {"IsNan", {2}, REAL(std::isnan(a))},
    {"IsInf", {3}, REAL(std::isinf(a))},
    {"IsFinite", {3}, REAL(std::isfinite(a))},
    {"LogicalNot", {2}, BOTH(a == 0)},
    {"LogicalAnd", {4}, BOTH(a != 0 && b != 0)},
    {"LogicalAnds", {3}, BOTH(a != 0 && b != 0)},
    {"LogicalOr", {4}, BOTH(a != 0 || b != 0)},
    {"LogicalOrs", {3}, BOTH(a != 0 || b != 0)},
    {"LogicalXor", {4}, BOTH((a != 0) != (b != 0))},
    {"BitwiseNot", {1}, nullptr, WHOLE(~a)},
    {"BitwiseAnd", {1}, nullptr, WHOLE(a & b)},
    {"BitwiseOr", {1}, nullptr, WHOLE(a | b)},
    {"BitwiseXor", {1}, nullptr, WHOLE(a ^ b)},
    {"Xor", {4}, nullptr, WHOLE(a ^ b)},
    {"Sigmoid", {3, 1, 1}, REAL(logistic(a))},
    {"Silu", {2, 1, 1}, REAL(a * logistic(a))},
    {"Swish", {2, 1, 1}, REAL(a * logistic(b * a))},
    {"Gelu", {6, 1, 1}, REAL(gelu(a)), nullptr, true},
    {"FasterGelu", {2, 1, 1}, REAL(a * logistic(1.702 * a)), nullptr, true},
    {"FasterGeluV2", {11, 0, 1}, REAL(faster_gelu_v2(a)), nullptr, true},
    {"GeGLU", {6, 1, 1}, REAL(a * gelu(b))},
    {"SwiGLU", {3, 1, 1}, REAL(a * b * logistic(c * b))},
    {"ReGlu", {2}, REAL(a * larger(b, 0))},
};
// clang-format on
#undef BOTH
#undef WHOLE
#undef REAL

// Doubles would not hold every integer of 64 bits.
void apply_to_integers(Routine& routine, const Formula& call, const Row& row) {
  const auto lanes_of = [&](const Term& term) {
    auto lanes = make_lanes(routine.has_values() ? call.count : 0, term.whole);
    const std::byte* first =
        term.is_tensor() ? routine.reach({term.tensor, {1, term.is_number ? 1 : call.count}}, Access::Read) : nullptr;
    if (first == nullptr) return lanes;
    term.is_number ? std::ranges::fill(lanes, read_lane<int64_t>(term.tensor.type, first)),
        void()     : read_lanes(term.tensor.type, first, lanes);
    return lanes;
  };
  std::vector<int64_t> a = lanes_of(call.a), b = lanes_of(call.b), c = lanes_of(call.c);
  for (size_t i = 0; i < a.size(); ++i) a[i] = row.of_integers(a[i], b[i], c[i]);
  if (std::byte* to = routine.reach({call.dst, {1, call.count}}, Access::Write)) write_lanes(call.dst.type, a, to);
}

void apply_formula(Routine& routine, const Formula& call) {
  const Row& row = *std::ranges::find(kRows, call.name, &Row::name);
  const Rows shape{1, call.count};
  routine.take_scratch(call.name, call.scratch, 1, call.count);
  if (!row.may_overlap) routine.forbid_overlap();
  routine.charge(VectorClass::Binary, 1, call.count, row.passes.plain);
  routine.charge(VectorClass::Exp, 1, call.count, row.passes.exponentials);
  routine.charge(VectorClass::Divide, 1, call.count, row.passes.divisions);

  const auto is_integer = [](const Tensor& tensor) { return !is_given(tensor) || tensor.type <= DType::U64; };
  const bool has_integers = is_integer(call.dst) && is_integer(call.a.tensor) && is_integer(call.b.tensor);
  if (has_integers ? row.of_integers == nullptr : row.of_reals == nullptr)
    refuse(fmt::format("it does not take elements of {}", name_of(call.dst.type)), "convert them with Cast first");
  if (has_integers) return apply_to_integers(routine, call, row);

  const Matrix2d a = routine.load(call.a, shape), b = routine.load(call.b, shape), c = routine.load(call.c, shape);
  routine.store({call.dst, shape}, routine.make(1, call.count, [&](int64_t, int64_t i) {
    return row.of_reals(a.at(0, i), b.at(0, i), c.at(0, i));
  }));
  if (is_given(call.second_dst))
    routine.store({call.second_dst, shape},
                  routine.make(1, call.count, [&](int64_t, int64_t i) { return std::cos(a.at(0, i)); }));
}

}  // namespace

namespace ops {
const DefinitionOf<Formula> formula = define_routine(apply_formula);
}  // namespace ops

}  // namespace ascsim::ascendc
