// The converting intrinsics, against a reference that goes lane by lane, under seeded strides and masks.
#include <cstring>
#include <random>

#include "cce/intrinsics.hpp"
#include "tests/isa/reference.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::DType;
using pto::RoundMode;
using Exact = long double;

constexpr int64_t kUbBytes = 16 << 10, kA = 0, kB = 4 << 10, kDst = 8 << 10, kTable = 15 << 10;

int bits_in(DType type) { return type == DType::I4 ? 4 : 8 * static_cast<int>(isa::size_of(type)); }
Format format_of(DType type) { return type == DType::F32 ? kFloat : type == DType::F16 ? kHalf : kBFloat16; }

Exact decode(DType type, uint64_t bits) {
  if (isa::is_real(type)) return format_of(type).decode(static_cast<uint32_t>(bits));
  const bool is_negative = isa::is_signed(type) && (bits >> (bits_in(type) - 1)) != 0;
  return static_cast<Exact>(bits) - (is_negative ? std::ldexp(Exact{1}, bits_in(type)) : 0);
}

Exact whole(Exact value, RoundMode mode) {
  const Exact size = std::abs(value), below = std::floor(size);
  return std::copysign(below + (Format::rounds_away(size - below, std::fmod(below, 2) == 1, value < 0, mode) ? 1 : 0),
                       value);
}

uint64_t encode(DType type, Exact value, RoundMode mode = RoundMode::CAST_RINT, bool wraps = false) {
  if (isa::is_real(type)) return format_of(type).encode(value, mode);
  const Exact values = std::ldexp(Exact{1}, bits_in(type)), lowest = isa::is_signed(type) ? -values / 2 : 0;
  const Exact kept = wraps ? whole(value, mode) : std::clamp(whole(value, mode), lowest, lowest + values - 1);
  return static_cast<uint64_t>(kept - std::floor(kept / values) * values);
}

// One instruction with seeded fields, mask and sources.
class Trial {
 public:
  Trial(DType from, DType to, unsigned seed)
      : random_(seed), from_(from), lanes_(2048 / std::max(bits_in(from), bits_in(to))) {
    for (int64_t* stride : {&fields.dst_block, &fields.a_block, &fields.b_block}) *stride = draw(1, 2);
    fields.dst_repeat = draw(16, 20), fields.a_repeat = draw(0, 20), fields.b_repeat = draw(0, 20);
    fields.repeats = draw(1, 3);
    // Lanes go in pairs, as 4-bit elements need.
    const bool counts = seed % 3 == 0;
    const int64_t count = 2 * draw(1, fields.repeats * lanes_ / 2);
    std::array<uint64_t, 2> mask{};
    for (uint64_t& word : mask) word = (random_() & 0x5555'5555'5555'5555) * 3;
    for (int64_t lane = 0; lane < fields.repeats * lanes_; ++lane) {
      const auto bit = static_cast<size_t>(lane % lanes_);
      if (counts ? lane < count : (mask[bit / 64] >> bit % 64 & 1) != 0) active_.push_back(lane);
    }
    counts ? set_mask_count() : set_mask_norm();
    counts ? set_vector_mask(0, static_cast<uint64_t>(count)) : set_vector_mask(mask[1], mask[0]);
    for (const int64_t lane : active_) {
      store(ub(), bit_of(kA, fields.a_block, fields.a_repeat, lane, bits_in(from)), bits_in(from), sample());
      store(ub(), bit_of(kB, fields.b_block, fields.b_repeat, lane, bits_in(from)), bits_in(from), sample());
    }
  }

  int64_t draw(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
  }
  std::span<uint8_t> ub() { return core.view<uint8_t>(isa::Space::Ub, 0, kUbBytes); }

  // Each result has `bits` bits. With a `half_block`, a block has 16 of them, from that byte on.
  void check(const std::function<void()>& call, int bits, const std::function<uint64_t(Exact, Exact, int64_t)>& result,
             int64_t half_block = -1) {
    std::vector<uint8_t> expected(ub().begin(), ub().end());
    for (const int64_t lane : active_) {
      int64_t place = bit_of(kDst, fields.dst_block, fields.dst_repeat, lane, half_block < 0 ? bits : 16);
      if (half_block >= 0) place += 8 * (half_block - lane % 16);
      store(expected, place, bits,
            result(source(kA, fields.a_block, fields.a_repeat, lane), source(kB, fields.b_block, fields.b_repeat, lane),
                   lane));
    }
    call();
    CHECK(core.problems.empty());
    CHECK(std::ranges::mismatch(expected, ub()).in1 - expected.begin() == kUbBytes);
  }

  BareCore core{isa::Architecture::A2A3, kUbBytes};
  isa::VectorFields fields{};

 private:
  // Ties and neighbours of ties in every format, of sizes up to beyond the integers' ranges.
  uint64_t sample() {
    const int precision = static_cast<int>(draw(1, 40));
    const auto significand = static_cast<Exact>(random_() >> (64 - precision));
    const Exact size =
        std::ldexp(significand, static_cast<int>(isa::is_real(from_) ? draw(-precision - 2, 1) : draw(0, 20)));
    const Exact finite = from_ == DType::F16 ? std::fmod(size, Exact{60000}) : size;
    return encode(from_, draw(0, 1) == 0 ? finite : -finite, RoundMode::CAST_RINT, true);
  }

  int64_t bit_of(int64_t base, int64_t block_stride, int64_t repeat_stride, int64_t lane, int bits) const {
    const int64_t offset = lane % lanes_ * bits;
    return 8 * base + 256 * (lane / lanes_ * repeat_stride + offset / 256 * block_stride) + offset % 256;
  }

  static void store(std::span<uint8_t> bytes, int64_t place, int bits, uint64_t value) {
    uint8_t& first = bytes[static_cast<size_t>(place / 8)];
    if (bits == 4) value = place % 8 == 0 ? (first & 0xf0U) | value : (first & 0xfU) | value << 4;
    std::memcpy(&first, &value, static_cast<size_t>(bits + 7) / 8);
  }

  Exact source(int64_t base, int64_t block_stride, int64_t repeat_stride, int64_t lane) {
    const int bits = bits_in(from_);
    const int64_t place = bit_of(base, block_stride, repeat_stride, lane, bits);
    uint64_t word = 0;
    std::memcpy(&word, &ub()[static_cast<size_t>(place / 8)], sizeof word);
    return decode(from_, word >> place % 8 & ~uint64_t{0} >> (64 - bits));
  }

  std::mt19937_64 random_;
  DType from_;
  int64_t lanes_;
  std::vector<int64_t> active_;
};

template <typename T>
T* at(int64_t offset) {
  return reinterpret_cast<T*>(offset);
}

// The name alone says what the intrinsic must do.
template <typename To, typename From>
void check_named(std::string_view name,
                 void (*intrinsic)(To*, const From*, int64_t, int64_t, int64_t, int64_t, int64_t, isa::Site)) {
  static const std::pair<std::string_view, DType> kTypes[] = {
      {"f32", DType::F32}, {"f16", DType::F16}, {"bf16", DType::BF16}, {"s4", DType::I4},  {"s8", DType::I8},
      {"u8", DType::U8},   {"s16", DType::I16}, {"s32", DType::I32},   {"s64", DType::I64}};
  std::string_view rest = name;
  const auto take_type = [&](size_t skipped) {
    rest.remove_prefix(skipped);
    const auto* found = std::ranges::find_if(kTypes, [&](const auto& type) { return rest.starts_with(type.first); });
    rest.remove_prefix(found->first.size());
    return found->second;
  };
  const DType from = take_type(std::strlen("vconv_")), to = take_type(std::strlen("2"));
  const auto mode = static_cast<RoundMode>(std::string_view("rafczo").find(rest) + 1);
  for (unsigned seed = 0; seed < 4; ++seed) {
    CAPTURE(name, seed);
    Trial trial(from, to, seed);
    const bool wraps = seed % 2 == 1;
    if (wraps) set_ctrl(static_cast<uint64_t>(get_ctrl()) | uint64_t{1} << 59);
    const isa::VectorFields& f = trial.fields;
    trial.check(
        [&] { intrinsic(at<To>(kDst), at<From>(kA), f.repeats, f.dst_block, f.a_block, f.dst_repeat, f.a_repeat, {}); },
        bits_in(to), [&](Exact a, Exact, int64_t) { return encode(to, from == to ? whole(a, mode) : a, mode, wraps); });
    CHECK(trial.core.listing == name);
  }
}

template <typename To, typename From>
using Intrinsic = void (*)(To*, const From*, int64_t, int64_t, int64_t, int64_t, int64_t, isa::Site);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PLAIN(pair, To, From) check_named<To, From>("vconv_" #pair, vconv_##pair)
#define ROUNDED(pair, ...)                                                                                            \
  PLAIN(pair##r, __VA_ARGS__), PLAIN(pair##a, __VA_ARGS__), PLAIN(pair##f, __VA_ARGS__), PLAIN(pair##c, __VA_ARGS__), \
      PLAIN(pair##z, __VA_ARGS__)
#define EITHER(...) PLAIN(__VA_ARGS__), ROUNDED(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

TEST_CASE("Each vconv from a real rounds as its name says, and clamps or wraps by the control register") {
  EITHER(f322f16, half, float), PLAIN(f322f16o, half, float), ROUNDED(f322bf16, bfloat16_t, float);
  ROUNDED(f322f32, float, float), ROUNDED(f322s16, int16_t, float), ROUNDED(f322s32, int32_t, float);
  ROUNDED(f322s64, int64_t, float), PLAIN(f162f32, float, half), EITHER(f162s4, void, half);
  EITHER(f162s8, int8_t, half), EITHER(f162u8, uint8_t, half), ROUNDED(f162s16, int16_t, half);
  EITHER(f162s32, int32_t, half), PLAIN(bf162f32, float, bfloat16_t), ROUNDED(bf162s32, int32_t, bfloat16_t);
}

TEST_CASE("Each vconv from an integer rounds as its name says, and clamps or wraps by the control register") {
  PLAIN(s42f16, half, void), PLAIN(s82f16, half, int8_t), PLAIN(u82f16, half, uint8_t), EITHER(s162f16, half, int16_t);
  PLAIN(s162f32, float, int16_t), EITHER(s322f32, float, int32_t), PLAIN(s322s16, int16_t, int32_t);
  PLAIN(s322s64, int64_t, int32_t), ROUNDED(s642f32, float, int64_t), PLAIN(s642s32, int32_t, int64_t);
}

#define OF_TWO(name, To, From, value, ...)                                                                           \
  for (unsigned seed = 0; seed < 3; ++seed) {                                                                        \
    Trial trial(isa::dtype_of<From>(), isa::dtype_of<To>(), seed);                                                   \
    const isa::VectorFields& f = trial.fields;                                                                       \
    trial.check(                                                                                                     \
        [&] {                                                                                                        \
          name(at<To>(kDst), at<From>(kA), at<From>(kB), f.repeats, f.dst_block, f.a_block, f.b_block, f.dst_repeat, \
               f.a_repeat, f.b_repeat __VA_OPT__(, ) __VA_ARGS__);                                                   \
        },                                                                                                           \
        8 * sizeof(To),                                                                                              \
        [](Exact a, Exact b, int64_t) { return narrowed(isa::dtype_of<From>(), isa::dtype_of<To>(), value); });      \
    CHECK(trial.core.listing == #name);                                                                              \
  }

// A real result is first rounded to the sources' type.
uint64_t narrowed(DType from, DType to, Exact value) {
  return encode(to, isa::is_real(from) ? decode(from, encode(from, value)) : value);
}

Exact relu(Exact value) { return value > 0 ? value : 0; }

TEST_CASE("The fused conversions round their arithmetic and then clamp") {
  OF_TWO(vaddreluconv_f322f16, half, float, relu(a + b), false)
  OF_TWO(vaddreluconv_f162s8, int8_t, half, relu(a + b), false)
  OF_TWO(vaddreluconv_s162s8, int8_t, int16_t, relu(a + b), false)
  OF_TWO(vsubreluconv_f322f16, half, float, relu(a - b), false)
  OF_TWO(vsubreluconv_f162s8, int8_t, half, relu(a - b), false)
  OF_TWO(vsubreluconv_s162s8, int8_t, int16_t, relu(a - b), false)
  OF_TWO(vmulconv_f162s8, int8_t, half, a * b)
  OF_TWO(vmulconv_f162u8, uint8_t, half, a * b)
  const BareCore core;
  CHECK_THROWS_AS(vaddreluconv_f162s8(at<int8_t>(kDst), at<half>(kA), at<half>(kB), 1, 1, 1, 1, 4, 8, 8, true),
                  isa::OperandError);
}

TEST_CASE("A narrowed real overflows to infinity until bit 48 of the control register is cleared") {
  BareCore core;
  core.view<float>(isa::Space::Ub, kA, 1)[0] = 1e9F;
  const auto narrowed_bits = [&] {
    vconv_f322f16(at<half>(kDst), at<float>(kA), 1, 1, 1, 4, 8);
    return core.view<uint16_t>(isa::Space::Ub, kDst, 1)[0];
  };
  CHECK(narrowed_bits() == 0x7c00);
  set_ctrl(static_cast<uint64_t>(get_ctrl()) & ~(uint64_t{1} << 48));
  CHECK(narrowed_bits() == 0x7bff);
}

TEST_CASE("vconv_deq multiplies by the half in its register and rounds once") {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Trial trial(DType::I32, DType::F16, seed);
    const isa::VectorFields& f = trial.fields;
    const auto scale = rounded<half>(std::ldexp(static_cast<Exact>(trial.draw(1, 2047)), -22));
    set_deqscale(scale);
    // The packed form has the same fields.
    const auto packed =
        static_cast<uint64_t>(f.repeats << 56 | f.a_repeat << 44 | f.dst_repeat << 32 | f.a_block << 16 | f.dst_block);
    trial.check([&] { vconv_deq(at<half>(kDst), at<int32_t>(kA), packed); }, 16,
                [&](Exact a, Exact, int64_t) { return encode(DType::F16, a * exact(scale)); });
  }
}

TEST_CASE("The conversions to bytes fill half blocks, by one word or by one for each lane of a block") {
  constexpr Intrinsic<void, int16_t> kForms[] = {vconv_deqs162b8l, vconv_deqs162b8h, vconv_vdeqs162b8l,
                                                 vconv_vdeqs162b8h};
  for (unsigned seed = 0; seed < 18; ++seed) {
    const unsigned form = seed / 3;
    const bool upper = form % 2 == 1, by_table = form >= 2, adds = form >= 4;
    CAPTURE(seed);
    Trial trial(DType::I16, DType::I8, seed);
    const isa::VectorFields& f = trial.fields;
    std::array<std::tuple<Exact, int64_t, bool>, 16> factors;
    const auto words = trial.core.view<uint64_t>(isa::Space::Ub, kTable, factors.size());
    for (size_t lane = 0; lane < factors.size(); ++lane) {
      const auto [scale, offset, is_signed] = factors[lane] = {std::ldexp(static_cast<Exact>(trial.draw(1, 2047)), -18),
                                                               trial.draw(-256, 255), trial.draw(0, 1) == 1};
      // The last 13 bits of the scale do not count.
      words[lane] =
          kFloat.encode(scale) | 0x1fffU | static_cast<uint64_t>(offset & 0x1ff) << 37 | uint64_t{is_signed} << 46;
    }
    set_deqscale(by_table ? kTable / 32 : words[0]);
    const auto call = [&] {
      if (!adds)
        return kForms[form](at<void>(kDst), at<int16_t>(kA), f.repeats, f.dst_block, f.a_block, f.dst_repeat,
                            f.a_repeat, {});
      vaddreluconv_vdeqs162b8(at<void>(kDst), at<int16_t>(kA), at<int16_t>(kB), f.repeats, f.dst_block, f.a_block,
                              f.b_block, f.dst_repeat, f.a_repeat, f.b_repeat, upper);
    };
    const auto result = [&](Exact a, Exact b, int64_t lane) {
      const auto [scale, offset, is_signed] = factors[by_table ? static_cast<size_t>(lane % 16) : 0];
      return encode(is_signed ? DType::I8 : DType::U8, (adds ? relu(a + b) : a) * scale + static_cast<Exact>(offset));
    };
    trial.check(call, 8, result, upper ? 16 : 0);
  }
}

TEST_CASE("In count mode vcopy takes the count for each of its repeats") {
  std::minstd_rand random(1);
  for (int trial = 0; trial < 12; ++trial) {
    BareCore core(isa::Architecture::A2A3, kUbBytes);
    const auto ub = core.view<uint16_t>(isa::Space::Ub, 0, kUbBytes / 2);
    std::ranges::generate(ub, [&] { return static_cast<uint16_t>(random()); });
    const size_t count = random() % 300, repeats = random() % 4, to_block = 1 + random() % 2, from_block = random() % 3;
    const size_t to_repeat = 40, from_repeat = random() % 40;
    std::vector<uint16_t> expected(ub.begin(), ub.end());
    for (size_t i = 0; i < count * repeats; ++i) {
      const size_t repeat = i / count, block = i % count / 16, lane = i % count % 16;
      expected[kDst / 2 + (repeat * to_repeat + block * to_block) * 16 + lane] =
          ub[(repeat * from_repeat + block * from_block) * 16 + lane];
    }
    set_mask_count();
    set_vector_mask(0, count);
    vcopy(at<uint16_t>(kDst), at<uint16_t>(kA), int64_t(repeats), int64_t(to_block), int64_t(from_block), to_repeat,
          int64_t(from_repeat));
    CHECK(std::ranges::equal(expected, ub));
  }
}

}  // namespace
}  // namespace ascsim::test
