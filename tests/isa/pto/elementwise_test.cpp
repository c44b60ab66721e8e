// Each elementwise, compare, select and quantise instruction against a plain reference, on seeded shapes.
#include <bit>

#include "isa/machine/definition.hpp"
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

namespace ops = isa::ops;
using Exact = long double;

constexpr int kRows = 8, kPitch = 160, kSize = kRows * kPitch, kSlot = 16 * 1024;
enum Slot { kDst = 0, kA = kSlot, kB = 2 * kSlot, kTmp = 3 * kSlot, kExtra = 4 * kSlot };

// Seeded tiles of one seeded valid shape. `d`, `a` and `b` are their contents before the kernel runs.
template <typename T, typename D = T>
struct Trial {
  explicit Trial(int limit, double step = 1, std::string_view chip_name = "910b1", void (*adjust)(T&, T&) = nullptr)
      : image(chip_name) {
    static std::minstd_rand random(11);
    rows = static_cast<int>(random() % (kRows - 1)) + 1;
    cols = static_cast<int>(random() % (kPitch - 20)) + 1;
    for (const auto values : {a, b}) scatter(values, limit, step);
    for (int i = 0; adjust != nullptr && i < kSize; ++i) adjust(a[i], b[i]);
    scatter(d, 20);
  }

  template <typename E>
  auto tile(int address) const {
    return tile_at<Vec<E, kRows, kPitch>>(address, rows, cols);
  }

  void run(const std::function<void(Vec<D, kRows, kPitch>&, Vec<T, kRows, kPitch>&, Vec<T, kRows, kPitch>&,
                                    Vec<T, kRows, kPitch>&)>& body) {
    image.run_on_ub([&] {
      auto out = tile<D>(kDst);
      auto left = tile<T>(kA), right = tile<T>(kB), tmp = tile<T>(kTmp);
      body(out, left, right, tmp);
    });
  }

  // The tests are compiled for A2/A3, so A5's element types reach the definition without its wrapper.
  template <typename Record>
  void run(isa::DefinitionOf<Record> definition, bool is_precise = false) {
    run([&](auto& out, auto& left, auto& right, auto&) {
      issue(definition,
            {.dst = isa::operand(out), .a = isa::operand(left), .b = isa::operand(right), .is_precise = is_precise},
            isa::Site{});
    });
  }

  void allow_scratch(int address) {
    for (int i = 0; i < kSlot; ++i) image.bytes[address + i] = image.template result<uint8_t>(address, i);
  }

  // `slack` is in steps of the last place.
  void expect(const std::function<Exact(Exact, Exact, Exact, int)>& reference, int slack = 0) {
    CAPTURE(rows, cols);
    for_each_cell(rows, cols, [&](int row, int col) {
      const int i = row * kPitch + col;
      const Exact value = reference(exact(a[i]), exact(b[i]), exact(d[i]), i);
      const D actual = image.template result<D>(kDst, i);
      if constexpr (std::is_integral_v<D>) {
        d[i] = value < 0 ? rounded<D>(value) : static_cast<D>(static_cast<uint64_t>(value));
      } else {
        const int64_t distance = int64_t{kFormatOf<D>.encode(value)} - std::bit_cast<BitsOf<D>>(actual);
        d[i] = std::abs(distance) <= slack || exact(actual) == value ? actual : rounded<D>(value);
      }
    });
    image.check();
  }

  Image image;
  int rows, cols;
  std::span<T> a = image.template view<T>(kA, kSize), b = image.template view<T>(kB, kSize);
  std::span<D> d = image.template view<D>(kDst, kSize);
};

// In a call the tiles are d, a, b and tmp; in a reference their elements are z, x and y, and i is the position.
#define CALL(...)                                                                                                 \
  [&]([[maybe_unused]] auto& d, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] auto& tmp) { \
    __VA_ARGS__;                                                                                                  \
  }
#define GIVES(...)                                                                                                     \
  [&]([[maybe_unused]] Exact x, [[maybe_unused]] Exact y, [[maybe_unused]] Exact z, [[maybe_unused]] int i) -> Exact { \
    return __VA_ARGS__;                                                                                                \
  }
#define VERIFY(call, value, ...)                           \
  {                                                        \
    INFO(#call);                                           \
    auto trial = make();                                   \
    trial.run(CALL(call));                                 \
    trial.allow_scratch(kTmp);                             \
    trial.expect(GIVES(value) __VA_OPT__(, ) __VA_ARGS__); \
  }

int64_t whole(Exact value) { return static_cast<int64_t>(value); }
Exact relu(Exact value) { return std::max<Exact>(value, 0); }
Exact floored_rest(Exact x, Exact y) { return x - std::floor(x / y) * y; }

TEST_CASE("Arithmetic on reals rounds its exact result once") {
  const auto make = [] { return Trial<half>(2000, 0.013); };
  VERIFY(TMIN(d, a, b), std::min(x, y));
  VERIFY(TSUBS(d, a, 3), x - 3);
  VERIFY(TMINS(d, a, 3), std::min<Exact>(x, 3));
  VERIFY(TMAXS(d, a, 3), std::max<Exact>(x, 3));
  VERIFY(TDIVS(d, a, 3), x / 3);
  VERIFY(TDIVS(d, 3, a), 3 / x);
  VERIFY(TRECIP(d, a), 1 / x);
  VERIFY(TLRELU(d, a, 0.375), x > 0 ? x : x * 0.375);
  VERIFY(TABS(d, a), std::abs(x));
  VERIFY(TNEG(d, a), -x);
  VERIFY(TRELU(d, a), relu(x));
  VERIFY(TSUBRELU(d, a, b), relu(x - y));
  auto mask = Vec<uint8_t, kRows, 32>(kRows, 32);
  VERIFY((TASSIGN(mask, int{kTmp}), TPRELU(d, a, b, mask)), x > 0 ? x : x * y);
}

TEST_CASE("A product of floats is rounded before it is added on A2/A3 but not on A5") {
  const bool fused = GENERATE(false, true);
  const auto make = [&] { return Trial<float>(2000, 0.013, fused ? "950" : "910b1"); };
  const auto product = [&](Exact x, Exact y) { return fused ? x * y : exact(rounded<float>(x * y)); };
  VERIFY(TAXPY(d, a, 7), product(x, 7) + z);
  VERIFY(TMULADDDST(d, a, b), product(x, y) + z);
  VERIFY(TFUSEDMULADD(d, a, b), product(x, z) + y);
  VERIFY(TFUSEDMULADDRELU(d, a, b), relu(product(x, z) + y));
}

TEST_CASE("Roots logarithms and powers are within a few steps") {
  const auto make = [] { return Trial<float>(2000, 0.005, "910b1", [](float& x, float&) { x = std::abs(x); }); };
  VERIFY(TSQRT(d, a), std::sqrt(x));
  VERIFY(TRSQRT(d, a), 1 / std::sqrt(x), 1);
  VERIFY(TRSQRT(d, a, tmp), 1 / std::sqrt(x), 1);
  VERIFY(TLOG(d, a), std::log(x), 2);
  // A2/A3 takes exp(y ln x), which multiplies the logarithm's error by up to 50 here.
  VERIFY(TPOW(d, a, b, tmp), std::pow(x, y), 100);
  VERIFY(TPOWS(d, b, 3, tmp), y * y * y, 30);
}

TEST_CASE("TLOG gives the limits at the ends of its domain") {
  Image image;
  std::ranges::copy(std::array{0.0F, INFINITY, -1.0F, 1e-42F}, image.view<float>(kA, 4).begin());
  image.run_on_ub([] {
    auto tile = tile_at<Vec<float, kRows, kPitch>>(kA, 1, 4);
    TLOG(tile, tile);
  });
  CHECK(image.result<float>(kA, 0) == -INFINITY);
  CHECK(image.result<float>(kA, 1) == INFINITY);
  CHECK(std::isnan(image.result<float>(kA, 2)));
  CHECK(std::abs(image.result<float>(kA, 3) - std::log(1e-42F)) < 1e-4);
}

TEST_CASE("TREM takes the sign of the divisor and TFMOD that of the dividend") {
  const auto make = [] { return Trial<float>(300, 0.25); };
  VERIFY(TREM(d, a, b, tmp), floored_rest(x, y));
  VERIFY(TREMS(d, a, -3.5, tmp), floored_rest(x, -3.5));
  VERIFY(TFMOD(d, a, b), std::fmod(x, y));
  VERIFY(TFMODS(d, a, -3.5), std::fmod(x, Exact{-3.5}));
}

TEST_CASE("Integer instructions keep the low bits of their result") {
  const auto make = [] { return Trial<int32_t>(1000000); };
  VERIFY(TAND(d, a, b), whole(x) & whole(y));
  VERIFY(TOR(d, a, b), whole(x) | whole(y));
  VERIFY(TXOR(d, a, b, tmp), whole(x) ^ whole(y));
  VERIFY(TANDS(d, a, -77), whole(x) & -77);
  VERIFY(TORS(d, a, 77), whole(x) | 77);
  VERIFY(TXORS(d, a, 77, tmp), whole(x) ^ 77);
  VERIFY(TNOT(d, a), -x - 1);
  VERIFY(TSHLS(d, a, 17), x * 131072);
  VERIFY(TSHRS(d, a, 3), std::floor(x / 8));
  VERIFY(TDIVS(d, a, -7), std::trunc(x / -7));
  VERIFY(TREMS(d, a, -77, tmp), floored_rest(x, -77));
  VERIFY(TPOWS(d, a, 3, tmp), x * x * x);
}

TEST_CASE("On A2/A3 TREM of integers leaves its divisors as floats") {
  Trial<int32_t> trial(1000000);
  trial.run(CALL(TREM(d, a, b, tmp)));
  trial.allow_scratch(kTmp);
  const std::vector divisors(trial.b.begin(), trial.b.end());
  for_each_cell(trial.rows, trial.cols, [&](int row, int col) {
    int32_t& divisor = trial.b[row * kPitch + col];
    divisor = std::bit_cast<int32_t>(static_cast<float>(divisor));
  });
  trial.expect(GIVES(floored_rest(x, divisors[i])));
}

TEST_CASE("Each element may have its own shift or exponent") {
  const auto make = [] { return Trial<int32_t>(50, 1, "910b1", [](int32_t&, int32_t& y) { y = std::abs(y) % 10; }); };
  VERIFY(TSHL(d, a, b), std::ldexp(x, static_cast<int>(y)));
  VERIFY(TSHR(d, a, b), std::floor(std::ldexp(x, -static_cast<int>(y))));
  VERIFY(TPOW(d, a, b, tmp), std::round(std::pow(x, y)));
}

TEST_CASE("A5 treats the top bit of uint64 as a digit") {
  const auto verify = [](auto definition, const std::function<uint64_t(uint64_t, uint64_t)>& reference) {
    INFO(definition.untyped->name);
    Trial<uint64_t> trial(1000000, 1, "950");
    trial.run(definition);
    trial.expect(GIVES(reference(trial.a[i], trial.b[i])));
  };
  verify(ops::tmax, [](uint64_t x, uint64_t y) { return std::max(x, y); });
  verify(ops::tdiv, std::divides<>());
  verify(ops::trem, std::modulus<>());
  verify(ops::tshr, [](uint64_t x, uint64_t y) { return x >> y % 64; });
}

TEST_CASE("Only the precise remainder of A5 is exact for a large quotient") {
  const bool precise = GENERATE(false, true);
  Trial<float> trial(1, 1, "950");
  trial.a[0] = 1e30F;
  trial.b[0] = 7;
  trial.run(ops::tfmod, precise);
  CHECK((trial.image.result<float>(kDst, 0) == std::fmod(1e30F, 7.0F)) == precise);
}

TEST_CASE("A selection follows the mask that a comparison wrote") {
  const int mode = GENERATE(range(0, 6));
  CAPTURE(mode);
  const auto holds = [&](Exact x, Exact y) { return std::array{x == y, x != y, x<y, x <= y, x> y, x >= y}[mode]; };
  for (int form = 0; form < 3; ++form) {
    Trial<float> trial(3);
    trial.run([&](auto& d, auto& a, auto& b, auto& tmp) {
      auto mask = tile_at<Vec<uint8_t, kRows, 32>>(kExtra, trial.rows, 32);
      form == 0   ? TCMP(mask, a, b, CmpMode(mode))
      : form == 1 ? TCMPS(mask, a, 2, CmpMode(mode))
                  : TCMPS(mask, a, b, CmpMode(mode));
      pipe_barrier(PIPE_V);
      form == 0 ? TSEL(d, mask, a, b, tmp) : TSELS(d, mask, a, tmp, 9);
    });
    const auto chosen = [&](int i) { return holds(trial.a[i], form == 0 ? trial.b[i] : form == 1 ? 2 : trial.b[0]); };
    int wrong_bits = 0;
    for_each_cell(trial.rows, trial.cols, [&](int row, int col) {
      const bool bit = (trial.image.result<uint8_t>(kExtra, row * 32 + col / 8) >> col % 8 & 1) != 0;
      wrong_bits += bit != chosen(row * kPitch + col) ? 1 : 0;
    });
    CHECK(wrong_bits == 0);
    trial.allow_scratch(kTmp);
    trial.allow_scratch(kExtra);
    trial.expect(GIVES(chosen(i) ? x : form == 0 ? y : 9));
  }
}

TEST_CASE("In place A2/A3 divides by multiplying with the rounded reciprocal") {
  Trial<half> trial(1);
  trial.run(CALL(TDIVS(d, d, 3)));
  trial.expect(GIVES(z * exact(rounded<half>(1.0L / 3))));
}

}  // namespace
}  // namespace ascsim::test
