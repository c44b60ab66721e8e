// The intrinsics that go lane by lane, each against a plain loop, under seeded strides and masks.
#include <cmath>
#include <cstring>
#include <random>

#include "cce/intrinsics.hpp"
#include "isa/machine/problem.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

constexpr int64_t kSlot = 8 << 10, kDst = 0, kA = kSlot, kB = 2 * kSlot, kBits = 3 * kSlot;
constexpr int kRounds = 6;

template <typename T>
T* ub(int64_t offset) {
  return reinterpret_cast<T*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

// A core with small numbers in its operands, and with a seeded mask and seeded fields.
template <typename To, typename T = To>
struct Trial {
  static constexpr int64_t kLanes = 256 / sizeof(To);

  explicit Trial(int round) : random(static_cast<unsigned>(round) + 1), counts(round % 3 == 2) {
    scatter<To>(kDst);
    scatter<T>(kA);
    scatter<T>(kB);
    for (uint8_t& bits : core.view<uint8_t>(isa::Space::Ub, kBits, 256)) bits = static_cast<uint8_t>(random());
    if (round > 0) {
      f = {draw(1, 20), draw(1, 3), draw(0, 3), draw(0, 3), draw(0, 12), draw(0, 12), draw(0, 12)};
      for (uint64_t& word : mask) word = uint64_t{random()} << 33 ^ random();
    }
    if (counts) {
      set_mask_count();
      mask = {static_cast<uint64_t>(draw(1, 18 * kLanes)), 0};
    }
    set_vector_mask(mask[1], mask[0]);
    const auto bytes = core.view<uint8_t>(isa::Space::Ub, 0, 4 * kSlot);
    expected.assign(bytes.begin(), bytes.end());
  }

  int64_t draw(int64_t low, int64_t high) { return low + static_cast<int64_t>(random()) % (high - low + 1); }

  template <typename E>
  void scatter(int64_t at) {
    for (E& value : core.view<E>(isa::Space::Ub, at, kSlot / sizeof(E)))
      value = static_cast<E>(draw(1, 12) * (draw(0, 1) == 0 && !std::is_unsigned_v<E> ? -1 : 1));
  }

  template <typename E>
  E& lane_of(int64_t at, int64_t block_stride, int64_t repeat_stride, int64_t repeat, int64_t lane) {
    const int64_t byte = lane * int64_t{sizeof(E)};
    return reinterpret_cast<E&>(expected[at + (repeat * repeat_stride + byte / 32 * block_stride) * 32 + byte % 32]);
  }
  To& dst(int64_t repeat, int64_t lane) { return lane_of<To>(kDst, f.dst_block, f.dst_repeat, repeat, lane); }
  double a(int64_t repeat, int64_t lane) { return lane_of<T>(kA, f.a_block, f.a_repeat, repeat, lane); }
  double b(int64_t repeat, int64_t lane) { return lane_of<T>(kB, f.b_block, f.b_repeat, repeat, lane); }

  int64_t repeats() const { return counts ? (static_cast<int64_t>(mask[0]) + kLanes - 1) / kLanes : f.repeats; }

  void for_each_lane(const std::function<void(int64_t, int64_t)>& visit, bool obeys_mask = true) const {
    for (int64_t i = 0; i < repeats() * kLanes; ++i) {
      const int64_t lane = i % kLanes;
      if (!obeys_mask || (counts ? i < static_cast<int64_t>(mask[0]) : (mask[lane / 64] >> lane % 64 & 1) != 0))
        visit(i / kLanes, lane);
    }
  }

  bool bit(int64_t number) const { return (expected[kBits + number / 8] >> number % 8 & 1) != 0; }
  void set_bit(int64_t at, int64_t number, bool value) {
    uint8_t& byte = expected[at + number / 8];
    byte = static_cast<uint8_t>((byte & ~(1 << number % 8)) | int{value} << number % 8);
  }

  // Results may differ by a part in a thousand, which is a step of a half. Everything else must stay as it is.
  void check() {
    const auto actual = core.view<To>(isa::Space::Ub, kDst, kSlot / sizeof(To));
    const auto* wanted = reinterpret_cast<const To*>(expected.data());
    const double slack = std::is_integral_v<To> ? 0 : sizeof(To) == 2 ? 1e-3 : 1e-6;
    int wrong = 0;
    for (size_t i = 0; i < actual.size(); ++i) {
      const double x = actual[i], y = wanted[i];
      wrong += x == y || std::abs(x - y) <= slack * std::abs(y) || (std::isnan(x) && std::isnan(y)) ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(std::memcmp(core.view<uint8_t>(isa::Space::Ub, kA, 1).data(), &expected[kA], 3 * kSlot) == 0);
    CHECK(std::ranges::count(core.problems, isa::Problem::Kind::Harmful, &isa::Problem::kind) == 0);
  }

  BareCore core{isa::Architecture::A2A3, 4 * kSlot};
  std::minstd_rand random;
  bool counts;
  isa::VectorFields f{17, 1, 1, 1, 8, 8, 8};
  std::array<uint64_t, 2> mask{~uint64_t{0}, ~uint64_t{0}};
  std::vector<uint8_t> expected;
};

#define TWO f.repeats, f.dst_block, f.a_block, f.b_block, f.dst_repeat, f.a_repeat, f.b_repeat
#define ONE f.repeats, f.dst_block, f.a_block, f.dst_repeat, f.a_repeat

template <typename To, typename T = To>
struct Case {
  const char* text;
  void (*call)(To* d, T* a, T* b, const isa::VectorFields& f);
  double (*result)(double x, double y, double z);
};

// The lanes of a, b and d are x, y and z.
#define CASE(call, value)                                                                                         \
  {                                                                                                               \
    #call, [](auto* d, [[maybe_unused]] auto* a, [[maybe_unused]] auto* b, const isa::VectorFields& f) { call; }, \
        []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double {           \
          return value;                                                                                           \
        }                                                                                                         \
  }

template <typename To, typename T = To>
void verify(std::initializer_list<Case<To, T>> cases) {
  for (const Case<To, T>& each : cases) {
    for (int round = 0; round < kRounds; ++round) {
      CAPTURE(each.text, round);
      Trial<To, T> trial(round);
      each.call(ub<To>(kDst), ub<T>(kA), ub<T>(kB), trial.f);
      trial.for_each_lane([&](int64_t repeat, int64_t lane) {
        To& result = trial.dst(repeat, lane);
        result = static_cast<To>(each.result(trial.a(repeat, lane), trial.b(repeat, lane), result));
      });
      trial.check();
    }
  }
}

int whole(double value) { return static_cast<int>(value); }
double to_float(double value) { return static_cast<float>(value); }

TEST_CASE("The intrinsics on reals compute the lanes that the mask and the strides name") {
  verify<float>({CASE(vadd(d, a, b, TWO), x + y), CASE(vsub(d, a, b, TWO), x - y), CASE(vmul(d, a, b, TWO), x * y),
                 CASE(vdiv(d, a, b, TWO), x / y), CASE(vmax(d, a, b, TWO), std::max(x, y)),
                 CASE(vmla(d, a, b, TWO), x * y + z), CASE(vmadd(d, a, b, TWO), to_float(x * z) + y),
                 CASE(vmaddrelu(d, a, b, TWO), std::max(to_float(x * z) + y, 0.0)),
                 CASE(vaxpy(d, a, 3, ONE), x * 3 + z), CASE(vexp(d, a, ONE), std::exp(x)),
                 CASE(vln(d, a, ONE), std::log(x)), CASE(vrsqrt(d, a, ONE), 1 / std::sqrt(x)),
                 CASE(vrec(d, a, ONE), 1 / x), CASE(vector_dup(d, 2.5, ONE), 2.5)});
  verify<half>({CASE(vmin(d, a, b, TWO), std::min(x, y)), CASE(vaddrelu(d, a, b, TWO), std::max(x + y, 0.0)),
                CASE(vsubrelu(d, a, b, TWO), std::max(x - y, 0.0)), CASE(vadds(d, a, 0.5, ONE), x + 0.5),
                CASE(vlrelu(d, a, 0.25, ONE), x > 0 ? x : x / 4), CASE(vabs(d, a, ONE), std::abs(x)),
                CASE(vsqrt(d, a, ONE), std::sqrt(x))});
  verify<float, half>({CASE(vmla(d, a, b, TWO, false, false), x * y + z), CASE(vaxpy(d, a, 3, ONE), x * 3 + z)});
}

TEST_CASE("The intrinsics on integers compute the lanes that the mask and the strides name") {
  verify<int16_t>({CASE(vand(d, a, b, TWO), whole(x) & whole(y)), CASE(vor(d, a, b, TWO), whole(x) | whole(y)),
                   CASE(vnot(d, a, ONE), -x - 1), CASE(vmuls(d, a, -3, ONE), x * -3),
                   CASE(vmaxs(d, a, 2, ONE, false, false), std::max(x, 2.0)),
                   CASE(vshr(d, a, 2, ONE, true), std::floor(x / 4 + 0.5))});
  verify<int32_t>({CASE(vmins(d, a, 2, ONE), std::min(x, 2.0)), CASE(vrelu(d, a, ONE), std::max(x, 0.0)),
                   CASE(vshl(d, a, 20, ONE), std::ldexp(x, 20)), CASE(vshr(d, a, 2, ONE), std::floor(x / 4))});
  verify<uint16_t>({CASE(vshr(d, a, 2, ONE, true), std::floor(x / 4))});
}

TEST_CASE("Packed fields mean what the single ones do") {
  constexpr auto binary = [](const isa::VectorFields& f) {
    return static_cast<uint64_t>(f.repeats << 56 | f.b_repeat << 40 | f.a_repeat << 32 | f.dst_repeat << 24 |
                                 f.b_block << 16 | f.a_block << 8 | f.dst_block);
  };
  constexpr auto unary = [](const isa::VectorFields& f) {
    return static_cast<uint64_t>(f.repeats << 56 | f.a_repeat << 44 | f.dst_repeat << 32 | f.a_block << 16 |
                                 f.dst_block);
  };
  using Binary = decltype(binary);
  using Unary = decltype(unary);
  verify<int32_t>({CASE(vsub(d, a, b, Binary()(f)), x - y), CASE(vadds(d, a, 7, Unary()(f)), x + 7),
                   CASE(vrelu(d, a, Unary()(f)), std::max(x, 0.0)), CASE(vector_dup(d, 7, Unary()(f)), 7)});
}

TEST_CASE("vcopy follows a mask of lanes and vbrcb none") {
  const int round = GENERATE(0, 1, 3, 4);
  Trial<uint16_t> trial(round);
  const isa::VectorFields& f = trial.f;
  SECTION("vcopy") {
    vcopy(ub<uint16_t>(kDst), ub<uint16_t>(kA), ONE);
    trial.for_each_lane([&](int64_t r, int64_t lane) { trial.dst(r, lane) = static_cast<uint16_t>(trial.a(r, lane)); });
  }
  SECTION("vbrcb") {
    vbrcb(ub<uint16_t>(kDst), ub<uint16_t>(kA), f.dst_block, f.dst_repeat, f.repeats);
    trial.for_each_lane(
        [&](int64_t r, int64_t lane) { trial.dst(r, lane) = trial.lane_of<uint16_t>(kA, 1, 0, 0, r * 8 + lane / 16); },
        false);
  }
  trial.check();
}

TEST_CASE("A comparison into UB packs a bit for each lane of its repeats") {
  const int round = GENERATE(range(0, kRounds));
  const bool with_scalar = GENERATE(false, true);
  Trial<half> trial(round);
  const isa::VectorFields& f = trial.f;
  const half *a = ub<half>(kA), *b = ub<half>(kB);
  void* bits = ub<void>(kBits);
#define COMPARE(suffix) with_scalar ? vcmpvs_##suffix(bits, a, 3, ONE) : vcmpv_##suffix(bits, a, b, TWO)
  round == 0                                                           ? COMPARE(eq)
  : round == 1                                                         ? COMPARE(ne)
  : round == 2                                                         ? COMPARE(lt)
  : round == 3                                                         ? COMPARE(le)
  : round == 4                                                         ? COMPARE(gt)
                                                                       : COMPARE(ge);
  trial.for_each_lane(
      [&](int64_t repeat, int64_t lane) {
        const double x = trial.a(repeat, lane), y = with_scalar ? 3 : trial.b(repeat, lane);
        trial.set_bit(kBits, repeat * 128 + lane, std::array{x == y, x != y, (x < y), x <= y, (x > y), x >= y}[round]);
      },
      false);
  trial.check();
}

TEST_CASE("A comparison into the register leaves the bits of its last repeat") {
  Trial<half> trial(0);
  const isa::VectorFields& f = trial.f;
  vcmp_gt(ub<half>(kA), ub<half>(kB), TWO);
  get_cmpmask(ub<void>(kBits));
  for (int64_t lane = 0; lane < 128; ++lane)
    trial.set_bit(kBits, lane, trial.a(f.repeats - 1, lane) > trial.b(f.repeats - 1, lane));
  trial.check();
}

TEST_CASE("vsel takes its bits from the register or from UB") {
  const int round = GENERATE(range(0, kRounds)), mode = GENERATE(0, 1, 2);
  CAPTURE(round, mode);
  Trial<float> trial(round);
  const isa::VectorFields& f = trial.f;
  constexpr int64_t kHolder = kBits + 1024;
  const uint32_t word = mode == 1 ? std::bit_cast<uint32_t>(0.5F) : uint32_t{kBits};
  trial.core.view<uint32_t>(isa::Space::Ub, kHolder, 1)[0] = trial.lane_of<uint32_t>(kHolder, 1, 0, 0, 0) = word;
  set_cmpmask(ub<void>(mode == 0 ? kBits : kHolder));
  vsel(ub<float>(kDst), ub<float>(kA), ub<void>(mode == 1 ? kBits : kB), TWO, mode);
  trial.for_each_lane([&](int64_t repeat, int64_t lane) {
    const double other = mode == 1 ? 0.5 : trial.b(repeat, lane);
    trial.dst(repeat, lane) =
        static_cast<float>(trial.bit((mode == 0 ? 0 : repeat * 64) + lane) ? trial.a(repeat, lane) : other);
  });
  trial.check();
}

TEST_CASE("copy_ubuf_to_ubuf counts lengths and gaps in blocks") {
  Trial<int16_t> trial(1);
  GENERATE(false, true) ? copy_ubuf_to_ubuf(ub<void>(kDst), ub<void>(kA), 0, 5, 3, 1, 2)
                        : copy_ubuf_to_ubuf(ub<void>(kDst), ub<void>(kA), uint64_t{0x0002'0001'0003'0050});
  for (int64_t burst = 0; burst < 5; ++burst)
    std::memcpy(&trial.expected[kDst + burst * 5 * 32], &trial.expected[kA + burst * 4 * 32], size_t{3} * 32);
  trial.check();
}

TEST_CASE("Fields that overflow and operands in each other's way are reported") {
  struct Row {
    std::function<void()> call;
    const char* words;
  };
  float *x = ub<float>(0), *y = ub<float>(16 << 10);
  const Row rows[] = {
      {[=] { vadd(x, y, y, 257, 1, 1, 1, 8, 8, 8); }, "repeat count of 257"},
      {[=] { vadd(x, y, y, 2, 1, 1, 1, 256, 8, 8); }, "repeat stride of 256"},
      {[=] { vadd(x, y, y, 1, 1, 257, 1, 8, 8, 8); }, "block stride of 257"},
      {[=] { vexp(x, y, 2, 1, 1, 256, 8); }, ""},
      {[=] { vexp(x, y, 2, 1, 1, 4096, 8); }, "repeat stride of 4096"},
      {[=] { vbrcb(x, y, 1, 8, 256); }, "repeat count of 256"},
      {[=] { vcmpv_lt(x, y, y, 256, 1, 1, 1, 8, 8, 8); }, "repeat count of 256"},
      {[=] { copy_ubuf_to_ubuf(x, y, 0, 4097, 1, 0, 0); }, "burst count of 4097"},
      {[=] { vadd(x, x, y, 4, 1, 1, 1, 8, 8, 8); }, ""},
      {[=] { vadd(x, x, y, 4, 1, 1, 1, 0, 0, 8); }, ""},
      {[=] { vadd(x, ub<float>(256), y, 4, 1, 1, 1, 8, 8, 8); }, ""},
      {[=] { vadd(ub<float>(256), x, y, 4, 1, 1, 1, 8, 8, 8); }, "one repeat reads what an earlier one writes"},
      {[=] { vsel(ub<float>(256), y, x, 4, 1, 1, 1, 8, 8, 8); }, "one repeat reads what an earlier one writes"},
      {[=] { vbrcb(x, x, 1, 8, 1); }, ""},
      {[=] { vbrcb(x, x, 1, 8, 2); }, "over its own source"},
      {[=] { copy_ubuf_to_ubuf(x, ub<void>(32), 0, 1, 4, 0, 0); }, ""},
      {[=] { copy_ubuf_to_ubuf(ub<void>(32), x, 0, 1, 4, 0, 0); }, "has not read yet"},
      {[=] { vrec(x, y, 1, 1, 1, 8, 8); }, "is an estimate"},
  };
  BareCore core;
  for (const Row& row : rows) {
    CAPTURE(&row - rows);
    core.restart(isa::Architecture::A2A3);
    row.call();
    REQUIRE(core.problems.size() == (*row.words == 0 ? 0 : 1));
    if (!core.problems.empty()) CHECK_THAT(core.problems[0].text, Mentions(row.words));
  }
  CHECK_THROWS_WITH(vmla(x, y, y, 1, 1, 1, 1, 8, 8, 8, true, false), Mentions("does not support repeatStrideMode"));
  CHECK_THROWS_WITH(vsel(x, y, y, 1, 1, 1, 1, 8, 8, 8, 3), Mentions("no mode 3"));
  CHECK_THROWS_WITH(vexp(ub<float>(4), y, 1, 1, 1, 8, 8), Mentions("misaligned"));
}

}  // namespace
}  // namespace ascsim::test
