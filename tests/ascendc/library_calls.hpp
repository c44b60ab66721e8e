// Each advanced call, beside a plain statement of its result. Values of `a` lie in (0, 1), and those of `b` in (1, 3).
#pragma once

#include <kernel_operator.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

using namespace AscendC;

constexpr uint32_t kMost = 2048;
constexpr float kEpsilon = 0.01F;

struct Size {
  uint32_t rows, cols, pitch, count;
};

struct Tensors : Size {
  LocalTensor<float> y, second, third, a, b, work;
  LocalTensor<uint8_t> scratch;

  SoftMaxShapeInfo info() const { return {rows, pitch, rows, cols}; }
  template <typename Tiling>
  Tiling tiling() const {
    Tiling made;
    std::tie(made.bLength, made.sLength, made.hLength, made.originalHLength) = std::tuple(1, rows, pitch, cols);
    return made;
  }
  template <typename T>
  LocalTensor<T> as(uint32_t part) const {
    return work[part * kMost].ReinterpretCast<T>();
  }
  // a and b times 40, rounded down.
  template <typename T>
  LocalTensor<T> whole(uint32_t which) const {
    Muls(as<float>(2), which == 0 ? a : b, 40.0F, kMost);
    if constexpr (sizeof(T) == 1) {
      Cast(as<int32_t>(2), as<float>(2), RoundMode::CAST_FLOOR, kMost);
      Cast(as<float>(2), as<int32_t>(2), RoundMode::CAST_NONE, kMost);
      Cast(as<half>(3), as<float>(2), RoundMode::CAST_NONE, kMost);
      Cast(as<T>(which), as<half>(3), RoundMode::CAST_RINT, kMost);
    } else {
      Cast(as<T>(which), as<float>(2), RoundMode::CAST_FLOOR, kMost);
    }
    return as<T>(which);
  }
  template <typename T>
  void show(const LocalTensor<T>& result, uint32_t elements) const {
    if constexpr (sizeof(T) == 1) {
      Cast(as<half>(2), result, RoundMode::CAST_NONE, elements);
      Cast(y, as<half>(2), RoundMode::CAST_NONE, elements);
    } else {
      Cast(y, result, RoundMode::CAST_NONE, elements);
    }
  }
};

struct Reference : Size {
  const float *first, *other;
  double *y, *second, *third;

  double a(uint32_t row, uint32_t col) const { return first[row * pitch + col]; }
  double b(uint32_t row, uint32_t col) const { return other[row * pitch + col]; }
  static int whole(double value) { return static_cast<int>(static_cast<float>(value) * 40.0F); }

  void cells(double* to, auto value) const {
    for (uint32_t i = 0; i < count; ++i) to[i / cols * pitch + i % cols] = value(i / cols, i % cols);
  }
  static void run(double* to, uint32_t length, auto value) {
    for (uint32_t i = 0; i < length; ++i) to[i] = value(i);
  }
  void blocks(double* to, auto value) const {
    run(to, 8 * rows, [&](uint32_t i) { return value(i / 8); });
  }
  static double sum(uint32_t length, auto term) {
    double all = 0;
    for (uint32_t i = 0; i < length; ++i) all += term(i);
    return all;
  }
  double max(uint32_t row) const { return *std::max_element(&first[size_t{row} * pitch], &first[row * pitch + cols]); }
  double exps(uint32_t row, double shift) const {
    return sum(cols, [&](uint32_t col) { return std::exp(a(row, col) - shift); });
  }
  double mean(uint32_t row, auto term) const {
    return sum(cols, [&](uint32_t col) { return term(row, col); }) / cols;
  }
  double variance(uint32_t row, auto term) const {
    return mean(row, [&](uint32_t r, uint32_t c) { return term(r, c) * term(r, c); }) - std::pow(mean(row, term), 2);
  }
  double normalised(uint32_t row, uint32_t col, auto term) const {
    return (term(row, col) - mean(row, term)) / std::sqrt(variance(row, term) + kEpsilon);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-implicit-widening-of-multiplication-result)
// clang-format off
#define CALL(...) #__VA_ARGS__, [](const Tensors& t) { __VA_ARGS__; }
#define WANT(...) [](const Reference& r) { __VA_ARGS__; }
#define AT(...) [&]([[maybe_unused]] uint32_t i) -> double { return __VA_ARGS__; }
#define OF(...) [&]([[maybe_unused]] uint32_t j) -> double { return __VA_ARGS__; }
#define CELL(...) [&]([[maybe_unused]] uint32_t i, [[maybe_unused]] uint32_t j) -> double { return __VA_ARGS__; }
#define EACH(...) WANT(r.run(r.y, r.count, [&](uint32_t i) -> double {                        \
    [[maybe_unused]] const double a = r.first[i], b = r.other[i]; return __VA_ARGS__; }))
#define ONE(name, source, ...) visit(CALL(name(t.y, t.source, t.scratch, t.count)), EACH(__VA_ARGS__))
#define TWO(name, ...) visit(CALL(name(t.y, t.a, t.b, t.scratch, t.count)), EACH(__VA_ARGS__))
#define WHOLE(name, sign) visit(CALL(name(t.as<int32_t>(3), t.whole<int32_t>(0), t.whole<int32_t>(1), t.count); \
                                     t.show(t.as<int32_t>(3), t.count)), EACH(sign))

inline double sigmoid(double x) { return 0.5 + 0.5 * std::tanh(x / 2); }
inline double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

void visit_formulas(auto visit) {
  ONE(Sin, b, std::sin(b)); ONE(Cos, b, std::cos(b)); ONE(Tan, a, std::sin(a) / std::cos(a));
  ONE(Asin, a, std::asin(a)); ONE(Acos, a, std::acos(a)); ONE(Atan, b, std::atan(b));
  ONE(Sinh, b, (std::exp(b) - std::exp(-b)) / 2); ONE(Cosh, b, (std::exp(b) + std::exp(-b)) / 2);
  ONE(Tanh, b, 1 - 2 / (std::exp(2 * b) + 1)); ONE(Asinh, b, std::log(b + std::sqrt(b * b + 1)));
  ONE(Acosh, b, std::log(b + std::sqrt(b * b - 1))); ONE(Atanh, a, std::log((1 + a) / (1 - a)) / 2);
  ONE(Erf, a, 1 - std::erfc(a)); ONE(Erfc, a, 1 - std::erf(a)); ONE(Lgamma, b, std::log(std::tgamma(b)));
  ONE(Digamma, b, std::log(std::tgamma(b + 1e-5) / std::tgamma(b - 1e-5)) / 2e-5);
  ONE(Log, b, std::log(b)); ONE(Log2, b, std::log(b) / M_LN2); ONE(Log10, b, std::log(b) / M_LN10);
  ONE(Floor, b, b < 2 ? 1 : 2); ONE(Ceil, b, b <= 2 ? 2 : 3); ONE(Trunc, b, b < 2 ? 1 : 2); ONE(Frac, b, b - (b < 2 ? 1 : 2));
  ONE(Round, b, b < 1.5 ? 1 : b <= 2.5 ? 2 : 3); ONE(Rint, b, b < 1.5 ? 1 : b <= 2.5 ? 2 : 3); ONE(Sign, a, 1);
  ONE(Sigmoid, b, sigmoid(b)); ONE(Silu, b, b * sigmoid(b)); ONE(Gelu, b, gelu(b)); ONE(FasterGelu, b, b * sigmoid(1.702 * b));
  ONE(FasterGeluV2, a, a * (1 - 0.1444 * std::pow(0.7071 * a - 1.769, 2)));
  ONE(IsNan, a, 0); ONE(IsInf, a, 0); ONE(IsFinite, a, 1); ONE(LogicalNot, a, 0);
  TWO(Power, std::exp(b * std::log(a))); TWO(Hypot, std::sqrt(a * a + b * b)); TWO(Fmod, a); TWO(GeGLU, a * gelu(b));
  TWO(ReGlu, a * b); TWO(LogicalAnd, 1); TWO(LogicalOr, 1); TWO(LogicalXor, 0);
  WHOLE(BitwiseAnd, r.whole(a) & r.whole(b)); WHOLE(BitwiseOr, r.whole(a) | r.whole(b));
  WHOLE(BitwiseXor, r.whole(a) ^ r.whole(b)); WHOLE(Xor, r.whole(a) ^ r.whole(b));
  visit(CALL(BitwiseNot(t.as<int32_t>(3), t.whole<int32_t>(0), t.count); t.show(t.as<int32_t>(3), t.count)), EACH(-1 - r.whole(a)));
  visit(CALL(LogicalAnds(t.y, t.a, 0, t.count)), EACH(0));
  visit(CALL(LogicalOrs(t.y, t.a, 0, t.count)), EACH(1));
  visit(CALL(Exp<float, 10>(t.y, t.b, t.count)), EACH(std::pow(M_E, b)));
  visit(CALL(Power(t.y, t.a, 2.0F, t.count)), EACH(a * a));
  visit(CALL(Power(t.y, 2.0F, t.b, t.count)), EACH(std::exp2(b)));
  visit(CALL(Fmod(t.y, t.b, t.a, t.count)), EACH(b - a * std::floor(b / a)));
  visit(CALL(ClampMax(t.y, t.a, 0.5F, t.count)), EACH(a > 0.5 ? 0.5 : a));
  visit(CALL(ClampMin(t.y, t.a, 0.5F, t.count)), EACH(a < 0.5 ? 0.5 : a));
  visit(CALL(Clamp(t.y, t.b, 1.5F, 2.0F, t.count)), EACH(std::clamp(b, 1.5, 2.0)));
  visit(CALL(Swish(t.y, t.a, t.count, 3.0F)), EACH(a * sigmoid(3 * a)));
  visit(CALL(SwiGLU(t.y, t.a, t.b, 0.5F, t.count)), EACH(a * b * sigmoid(b / 2)));
  visit(CALL(Fma(t.y, t.a, t.b, t.a, t.count)), EACH(a * (b + 1)));
  visit(CALL(Adds(t.y, t.b, 0.0F, t.count); Axpy(t.y, t.a, 3.0F, t.scratch, t.count)), EACH(3 * a + b));
  visit(CALL(Where(t.y, t.a, 7.0F, t.whole<uint8_t>(0), t.count)), EACH(r.whole(a) != 0 ? a : 7));
  visit(CALL(SinCos(t.y, t.second, t.b, t.count)),
        WANT(r.run(r.y, r.count, AT(std::sin(r.other[i]))); r.run(r.second, r.count, AT(std::cos(r.other[i])))));
}

#define SUMS_AND_MAXIMA r.blocks(r.second, AT(r.exps(i, r.max(i)))); r.blocks(r.third, AT(r.max(i)))
#define EARLIER Duplicate(t.as<float>(0), 2.0F, kMost); Duplicate(t.as<float>(1), 1.5F, kMost)
#define INNER r.sum(r.cols, [&](uint32_t k) { return r.a(i, k) * r.b(i, k); })
void visit_softmaxes(auto visit) {
  visit(CALL(SoftMax(t.y, t.second, t.third, t.a, t.scratch, {}, t.info())),
        WANT(r.cells(r.y, CELL(std::exp(r.a(i, j)) / r.exps(i, 0))); SUMS_AND_MAXIMA));
  visit(CALL(SoftMax(t.y, t.a, SoftMaxTiling(), t.info())), WANT(r.cells(r.y, CELL(std::exp(r.a(i, j)) / r.exps(i, 0)))));
  visit(CALL(LogSoftMax(t.y, t.second, t.third, t.a, t.scratch, {}, t.info())),
        WANT(r.cells(r.y, CELL((r.a(i, j) - std::log(r.exps(i, 0))) / M_LN10)); SUMS_AND_MAXIMA));
  visit(CALL(EARLIER; SimpleSoftMax(t.y, t.as<float>(0), t.as<float>(1), t.a, t.scratch, {}, t.info())),
        WANT(r.cells(r.y, CELL(std::exp(r.a(i, j) - 1.5) / 2))));
  visit(CALL(EARLIER; SoftmaxFlash(t.y, t.second, t.as<float>(2), t.a, t.third, t.as<float>(0), t.as<float>(1), t.scratch, {}, true, t.info())),
        WANT(r.cells(r.y, CELL(std::exp(r.a(i, j) - 1.5) / (2 + r.exps(i, 1.5)))); r.blocks(r.second, AT(2 + r.exps(i, 1.5)));
             r.blocks(r.third, AT(2 / (2 + r.exps(i, 1.5))))));
  visit(CALL(EARLIER; SoftmaxFlashV2<float, true>(t.y, t.second, t.as<float>(2), t.b, t.third, t.as<float>(0), t.as<float>(1), t.scratch, {}, t.info())),
        WANT(const auto max = AT(std::max<double>(1.5, *std::max_element(&r.other[i * r.pitch], &r.other[i * r.pitch + r.cols])));
             r.cells(r.y, CELL(std::exp(r.b(i, j) - max(i)))); r.blocks(r.third, AT(std::exp(1.5 - max(i))));
             r.blocks(r.second, AT(2 * std::exp(1.5 - max(i)) + r.sum(r.cols, OF(std::exp(r.b(i, j) - max(i))))))));
  // With one part, nothing is shifted.
  visit(CALL(SoftmaxFlashV3(t.y, t.second, t.as<float>(0), t.as<float>(1), t.a, t.work, t.work, t.work, t.work, t.scratch, {}, {1, t.cols, 1, t.cols, 1, 1})),
        WANT(r.run(r.y, r.cols, AT(std::exp(r.a(0, i) - r.max(0)))); r.run(r.second, 8, AT(r.sum(r.cols, OF(r.a(0, j))) / r.cols))));
  visit(CALL(SoftmaxGrad(t.y, t.b, t.a, t.scratch, {}, false, t.info())), WANT(r.cells(r.y, CELL(r.a(i, j) * (r.b(i, j) - INNER)))));
  visit(CALL(SoftmaxGradFront(t.y, t.b, t.a, t.scratch, {}, t.info())), WANT(r.blocks(r.y, AT(INNER))));
}

#define NORMED(x) const auto term = CELL(x); r.cells(r.y, CELL(r.normalised(i, j, term) * r.other[j] + r.first[j])); \
  r.run(r.second, r.rows, AT(r.mean(i, term)))
#define COLUMN(x) r.sum(r.rows, [&](uint32_t k) { return x; })
void visit_normalisations(auto visit) {
  visit(CALL(LayerNorm(t.y, t.second, t.third, t.a, t.b, t.a, t.scratch, kEpsilon, t.tiling<LayerNormTiling>())),
        WANT(NORMED(r.a(i, j)); r.run(r.third, r.rows, AT(r.variance(i, term)))));
  visit(CALL(LayerNorm(t.y, t.second, t.third, t.a, t.b, t.a, kEpsilon, t.scratch, {t.rows, t.cols, t.pitch}, {})),
        WANT(NORMED(r.a(i, j)); r.run(r.third, r.rows, AT(1 / std::sqrt(r.variance(i, term) + kEpsilon)))));
  visit(CALL(DeepNorm(t.y, t.second, t.third, t.a, t.b, t.a, t.b, t.scratch, 3.0F, kEpsilon, t.tiling<DeepNormTiling>())),
        WANT(NORMED(3 * r.a(i, j) + r.b(i, j)); r.run(r.third, r.rows, AT(r.variance(i, term)))));
  visit(CALL(Normalize(t.y, t.second, t.a, t.b, t.a, t.b, t.a, t.scratch, kEpsilon, {t.rows, t.cols, t.pitch})),
        WANT(r.run(r.second, r.rows, AT(1 / std::sqrt(r.other[i] + kEpsilon)));
             r.cells(r.y, CELL((r.a(i, j) - r.first[i]) * r.second[i] * r.other[j] + r.first[j]))));
  visit(CALL(RmsNorm(t.y, t.a, t.b, t.scratch, kEpsilon, t.tiling<RmsNormTiling>())),
        WANT(const auto square = CELL(r.a(i, j) * r.a(i, j));
             r.cells(r.y, CELL(r.a(i, j) * r.other[j] / std::sqrt(r.mean(i, square) + kEpsilon)))));
  visit(CALL(BatchNormTiling tiling; tiling.originalBLength = t.rows; tiling.meanVarSize = t.pitch;
             BatchNorm(t.y, t.second, t.third, t.a, t.b, t.a, t.scratch, kEpsilon, tiling)),
        WANT(r.run(r.second, r.pitch, AT(COLUMN(r.a(k, i)) / r.rows));
             r.run(r.third, r.pitch, AT(COLUMN(std::pow(r.a(k, i) - r.second[i], 2)) / r.rows));
             r.run(r.y, r.rows * r.pitch, AT((r.first[i] - r.second[i % r.pitch]) / std::sqrt(r.third[i % r.pitch] + kEpsilon) *
                                             r.other[i / r.pitch] + r.first[i / r.pitch]))));
  visit(CALL(GroupNormTiling tiling; tiling.n = 1; tiling.c = tiling.d = t.rows; tiling.hw = t.cols; tiling.hwAlignSize = t.pitch;
             GroupNorm(t.y, t.second, t.third, t.a, t.b, t.a, t.scratch, kEpsilon, tiling)),
        WANT(r.second[0] = r.sum(r.count, AT(r.a(i / r.cols, i % r.cols))) / r.count;
             r.third[0] = r.sum(r.count, AT(std::pow(r.a(i / r.cols, i % r.cols) - r.second[0], 2))) / r.count;
             r.cells(r.y, CELL((r.a(i, j) - r.second[0]) / std::sqrt(r.third[0] + kEpsilon) * r.other[i] + r.first[i]))));
  // The gradient, by central differences of the sum of b times the forward result.
  visit(CALL(LayerNorm(t.work, t.as<float>(1), t.as<float>(2), t.a, t.b, t.a, t.scratch, kEpsilon, t.tiling<LayerNormTiling>());
             LayerNormGrad(t.y, t.second, t.b, t.a, t.as<float>(2), t.as<float>(1), t.b, t.scratch, kEpsilon, t.tiling<LayerNormGradTiling>())),
        WANT(const auto loss = [&](uint32_t row, uint32_t moved, double by) {
               const auto term = CELL(r.a(i, j) + (j == moved ? by : 0));
               const double mean = r.mean(row, term), deviation = std::sqrt(r.variance(row, term) + kEpsilon);
               return r.sum(r.cols, OF((term(row, j) - mean) / deviation * r.other[j] * r.b(row, j)));
             };
             const auto term = CELL(r.a(i, j));
             r.cells(r.y, CELL((loss(i, j, 1e-5) - loss(i, j, -1e-5)) / 2e-5)); r.cells(r.second, CELL(r.normalised(i, j, term)))));
  visit(CALL(LayerNormGradBeta(t.y, t.second, t.a, t.b, t.scratch, t.tiling<LayerNormGradBetaTiling>())),
        WANT(r.run(r.y, r.cols, AT(COLUMN(r.a(k, i) * r.b(k, i)))); r.run(r.second, r.cols, AT(COLUMN(r.b(k, i))))));
  visit(CALL(WelfordUpdate(t.y, t.second, t.a, t.a, t.b, t.scratch, {1, t.pitch, t.cols, 0.5F})),
        WANT(r.run(r.y, r.cols, AT((r.a(0, i) + r.b(0, i)) / 2));
             r.run(r.second, r.cols, AT(r.a(0, i) + std::pow(r.b(0, i) - r.a(0, i), 2) / 2))));
  visit(CALL(const float share = 1.0F / static_cast<float>(t.cols);
             WelfordFinalize(t.y, t.second, t.a, t.b, t.scratch, {2, t.cols, 2, t.cols, 0, 0, share, share / 2, 0})),
        WANT(const auto term = CELL(r.a(i, j)); r.y[0] = r.mean(0, term);
             r.second[0] = r.variance(0, term) + r.sum(r.cols, AT(r.b(0, i))) / 2 / r.cols));
}

#define ALONG(name, Axes) CALL(const uint32_t shape[] = {t.rows, t.cols}; name<float, Pattern::Reduce::Axes>(t.y, t.a, t.scratch, shape, true))
#define ROW r.sum(r.cols, OF(r.a(i, j)))
void visit_reductions(auto visit) {
  visit(ALONG(ReduceSum, AR), WANT(r.run(r.y, r.rows, AT(ROW))));
  visit(ALONG(ReduceMean, RA), WANT(r.run(r.y, r.cols, AT(COLUMN(r.a(k, i)) / r.rows))));
  visit(ALONG(ReduceMax, AR), WANT(r.run(r.y, r.rows, AT(r.max(i)))));
  visit(ALONG(ReduceMin, AR), WANT(r.run(r.y, r.rows, AT(*std::min_element(&r.first[i * r.pitch], &r.first[i * r.pitch + r.cols])))));
  visit(ALONG(ReduceProd, RA), WANT(r.run(r.y, r.cols, AT(std::exp(COLUMN(std::log(r.a(k, i))))))));
  visit(ALONG(ReduceAny, AR), WANT(r.run(r.y, r.rows, AT(1))));
  visit(ALONG(ReduceAll, RA), WANT(r.run(r.y, r.cols, AT(1))));
  visit(CALL(Sum(t.y, t.a, t.scratch, {t.rows, t.pitch, t.cols})), WANT(r.run(r.y, r.rows, AT(ROW))));
  visit(CALL(Mean(t.y, t.a, t.scratch, {t.rows, t.pitch, t.cols})), WANT(r.run(r.y, r.rows, AT(ROW / r.cols))));
  visit(CALL(ReduceXorSum(t.as<int32_t>(3), t.whole<int32_t>(0), t.whole<int32_t>(1), t.count); t.show(t.as<int32_t>(3), 1)),
        WANT(r.y[0] = r.sum(r.count, AT(r.whole(r.first[i]) ^ r.whole(r.other[i])))));
  visit(CALL(CumSum(t.y, t.second, t.a, t.scratch, {t.rows, t.pitch})),
        WANT(r.run(r.y, r.rows * r.pitch, AT(r.sum(i % r.pitch + 1, OF(r.a(i / r.pitch, j)))));
             r.run(r.second, r.pitch, AT(r.y[(r.rows - 1) * r.pitch + i]))));
}

constexpr QuantizeConfig kByToken = {QuantizePolicy::PER_TOKEN, true};
constexpr DequantizeConfig kByChannel = {QuantizePolicy::PER_CHANNEL, true};
#define PADDED(...) WANT(r.run(r.y, r.rows * r.pitch, AT(__VA_ARGS__)))
void visit_quantisation(auto visit) {
  visit(CALL(AscendQuant(t.as<int8_t>(3), t.b, t.scratch, 64.0F, -1.0F, t.count); t.show(t.as<int8_t>(3), t.count)),
        EACH(std::min(std::nearbyint(64 * b - 1), 127.0)));
  visit(CALL(Quantize<kByToken>(t.as<int8_t>(3), t.a, t.scratch, t.b, 2.0F, {t.rows, t.pitch}); t.show(t.as<int8_t>(3), t.rows * t.pitch)),
        PADDED(std::nearbyint(r.first[i] * r.other[i / r.pitch] + 2)));
  visit(CALL(AscendDequant(t.y, t.whole<int32_t>(0), t.b, t.scratch, DequantParams{t.rows, t.pitch, t.cols})),
        WANT(r.cells(r.y, CELL(r.whole(r.a(i, j)) * r.b(0, j)))));
  visit(CALL(Dequantize<kByChannel>(t.y, t.whole<int32_t>(0), t.b, t.a, t.scratch, {t.rows, t.pitch})),
        PADDED(r.whole(r.first[i]) * r.b(0, i % r.pitch) + r.a(0, i % r.pitch)));
  visit(CALL(AntiQuantize<kByChannel>(t.y, t.whole<int8_t>(0), t.b, t.a, t.scratch, {t.rows, t.pitch})),
        PADDED((r.whole(r.first[i]) + r.a(0, i % r.pitch)) * r.b(0, i % r.pitch)));
  visit(CALL(LocalTensor<int8_t> weights = t.whole<int8_t>(0); weights.SetSize(t.count);
             AscendAntiQuant<int8_t, float, false>(t.y, weights, 3.0F, 0.5F, t.scratch, t.rows)), EACH((r.whole(a) + 3) * 0.5));
}

#define SORTED(row, length) std::vector<float> sorted(&r.first[(row) * r.pitch], &r.first[(row) * r.pitch + (length)]); std::ranges::sort(sorted)
void visit_moves(auto visit) {
  visit(CALL(DropOut<float, false, 1>(t.y, t.b, t.whole<uint8_t>(0), t.scratch, 0.5F, {t.rows, t.pitch, t.pitch})),
        PADDED(r.whole(r.first[i]) != 0 ? 2 * r.other[i] : 0));
  visit(CALL(Select(t.y, t.b, 7.0F, t.whole<uint8_t>(0), t.scratch, {t.rows, t.pitch, t.pitch})),
        PADDED(r.whole(r.first[i]) != 0 ? 7 : r.other[i]));
  visit(CALL(Sort(t.y, t.a, t.scratch, t.count)), WANT(SORTED(0, r.count); r.run(r.y, r.count, AT(sorted[i]))));
  visit(CALL(const auto k = static_cast<int32_t>((t.cols + 1) / 2);
             TopK(t.y, t.as<int32_t>(0), t.a, {}, {}, t.scratch, k, {}, {static_cast<int32_t>(t.rows), static_cast<int32_t>(t.pitch), static_cast<int32_t>(t.cols)})),
        WANT(const uint32_t k = (r.cols + 1) / 2;
             for (uint32_t row = 0; row < r.rows; ++row) { SORTED(row, r.cols); r.run(&r.y[row * ((k + 7) / 8 * 8)], k, AT(sorted[r.cols - 1 - i])); }));
  visit(CALL(Arange(t.y, 3.0F, 0.5F, static_cast<int32_t>(t.count))), WANT(r.run(r.y, r.count, AT(3 + 0.5 * i))));
  // The known answer of Random123 for ten rounds on zeros, as fractions of its low 23 bits.
  visit(CALL(PhiloxRandom<10>(t.y, {0, 0}, {0, 0, 0, 0}, 4)),
        WANT(const uint32_t words[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}; r.run(r.y, 4, AT(words[i] % 0x800000 / 8388608.0))));
  visit(CALL(const uint32_t to[] = {t.rows, t.cols}, from[] = {t.rows, 1}; Broadcast<float, 2, 1>(t.y, t.a, to, from)),
        WANT(r.run(r.y, r.count, AT(r.first[i / r.cols]))));
  visit(CALL(const uint32_t to[] = {t.rows, t.cols}, from[] = {1, t.cols}; Broadcast<float, 2, 0>(t.y, t.a, to, from)),
        WANT(r.run(r.y, r.count, AT(r.first[i % r.cols]))));
  visit(CALL(PadTiling tiling; tiling.srcHeight = t.rows; tiling.srcWidth = tiling.srcOriWidth = t.cols;
             Pad(t.y, t.a, {0, static_cast<uint16_t>(t.pitch - t.cols), 5}, t.scratch, tiling)),
        PADDED(i % r.pitch < r.cols ? r.first[i / r.pitch * r.cols + i % r.pitch] : 5));
  visit(CALL(UnPadTiling tiling; tiling.srcHeight = t.rows; tiling.srcWidth = t.pitch;
             UnPad(t.y, t.a, {0, static_cast<uint16_t>(t.pitch - t.cols)}, t.scratch, tiling)),
        WANT(r.run(r.y, r.count, AT(r.a(i / r.cols, i % r.cols)))));
  visit(CALL(Transpose(t.y, t.a, t.scratch, TransposeType::TRANSPOSE_ND2ND_021, {1, 1, t.rows, t.cols})),
        WANT(r.run(r.y, r.count, AT(r.first[i % r.rows * r.cols + i / r.rows]))));
}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, bugprone-implicit-widening-of-multiplication-result)

// Calls visit(text, call, reference) for each.
void visit_calls(auto visit) {
  visit_formulas(visit);
  visit_softmaxes(visit);
  visit_normalisations(visit);
  visit_reductions(visit);
  visit_quantisation(visit);
  visit_moves(visit);
}
