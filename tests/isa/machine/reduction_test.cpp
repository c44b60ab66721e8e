// The reducing and compacting intrinsics against plain loops, under seeded strides and masks.
#include "cce/reduction.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <random>

#include "cce/vector.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

constexpr int kUbBytes = 32 << 10, kResultAt = 16 << 10, kBitsAt = 12 << 10;

template <typename T>
struct Ub {
  static constexpr int kPerBlock = 32 / sizeof(T), kLanes = 8 * kPerBlock;

  explicit Ub(int seed) : random(static_cast<unsigned>(seed) * 7919U + 1) {
    for (T& value : elements) value = static_cast<T>(static_cast<float>(draw(-40, 40)) * 33.3F);
    expected.assign(elements.begin(), elements.end());
  }

  int draw(int low, int high) { return low + static_cast<int>(random() % static_cast<uint64_t>(high - low + 1)); }
  static T* at(uintptr_t offset) { return reinterpret_cast<T*>(offset); }
  T source(int repeat, int lane) const {
    return elements[(repeat * repeat_stride + lane / kPerBlock * block_stride) * kPerBlock + lane % kPerBlock];
  }
  void expect(int offset, const auto& value, size_t bytes = sizeof(T)) {
    std::memcpy(reinterpret_cast<char*>(expected.data()) + kResultAt + offset, &value, bytes);
  }
  void check() const {
    CHECK(core.problems.empty());
    CHECK(std::memcmp(std::as_bytes(std::span(expected)).data(), std::as_bytes(elements).data(), kUbBytes) == 0);
  }

  BareCore core{isa::Architecture::A2A3, kUbBytes};
  std::mt19937_64 random;
  std::span<T> elements = core.view<T>(isa::Space::Ub, 0, kUbBytes / sizeof(T));
  std::vector<T> expected;
  int repeats = draw(1, 20), block_stride = draw(0, 2), repeat_stride = draw(0, 12);
};

enum Kind : int { Sum, Max, Min };

// By halves. Lanes that are masked out are absent.
template <typename T>
std::optional<T> folded(Kind kind, std::span<const std::optional<T>> lanes) {
  if (lanes.size() == 1) return lanes[0];
  const auto a = folded(kind, lanes.first(lanes.size() / 2)), b = folded(kind, lanes.last(lanes.size() / 2));
  if (!a || !b) return a ? a : b;
  const auto x = static_cast<float>(*a), y = static_cast<float>(*b);
  return static_cast<T>(kind == Sum ? x + y : kind == Max ? std::max(x, y) : std::min(x, y));
}

TEMPLATE_TEST_CASE("Reducing intrinsics fold the lanes that the mask selects", "", half, float) {
  using T = TestType;
  static constexpr int kLanes = Ub<T>::kLanes, kBlock = Ub<T>::kPerBlock, kSize = sizeof(T);
  const auto [kind, group] = GENERATE(table<Kind, int>(
      {{Sum, 2}, {Sum, kBlock}, {Max, kBlock}, {Min, kBlock}, {Sum, kLanes}, {Max, kLanes}, {Min, kLanes}}));
  const int seed = GENERATE(range(0, 12));
  Ub<T> ub(seed);
  const bool counts = seed % 3 == 0, is_whole = group == kLanes, accumulates = is_whole && kind == Sum && seed % 2 == 0;
  const Order_t order = is_whole && kind != Sum ? static_cast<Order_t>(seed % 4) : ONLY_VALUE;
  const int stride = ub.draw(0, 3), count = (ub.repeats - 1) * kLanes + ub.draw(1, kLanes);
  const uint64_t sparse = ub.random() & ub.random();
  const std::array<uint64_t, 2> mask = {seed % 3 == 1 ? ~uint64_t{0} : (sparse & ub.random()) | 4,
                                        seed % 3 == 1 ? ~uint64_t{0} : sparse};
  CAPTURE(kind, group, seed);

  uint64_t in_register = 0;
  std::optional<T> overall;
  for (int repeat = 0; repeat < ub.repeats; ++repeat) {
    std::array<std::optional<T>, kLanes> lanes;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (counts ? repeat * kLanes + lane < count : (mask[lane / 64] >> lane % 64 & 1) != 0)
        lanes[lane] = ub.source(repeat, lane);
    }
    for (int first = 0; first < kLanes; first += group) {
      const std::optional<T> value = folded<T>(kind, std::span(lanes).subspan(first, group));
      if (!value) continue;
      const auto is_value = [&](const auto& lane) { return lane && isa::bits_of(*lane) == isa::bits_of(*value); };
      const auto index = static_cast<uint32_t>(std::ranges::find_if(lanes, is_value) - lanes.begin());
      const int slot = repeat * stride * kLanes / group + first / group;
      if (order == ONLY_VALUE && !accumulates) ub.expect(slot * kSize, *value);
      if (order == ONLY_INDEX) ub.expect(slot * 4, index, 4);
      if (order < ONLY_VALUE) ub.expect((2 * slot + (order == VALUE_INDEX ? 0 : 1)) * kSize, *value);
      if (order < ONLY_VALUE) ub.expect((2 * slot + (order == VALUE_INDEX ? 1 : 0)) * kSize, index);

      const T next = *folded<T>(kind, std::array{overall, value});
      if (!overall || isa::bits_of(next) != isa::bits_of(*overall))
        in_register = isa::bits_of(next) | (kind == Sum ? 0 : (static_cast<uint64_t>(repeat * kLanes) + index) << 32);
      overall = next;
    }
  }

  if (counts) set_mask_count();
  counts ? set_vector_mask(0, count) : set_vector_mask(mask[1], mask[0]);
#define CALL(name, ...) \
  name(ub.at(kResultAt), ub.at(0), ub.repeats, stride, ub.block_stride, ub.repeat_stride __VA_OPT__(, ) __VA_ARGS__)
  if (group == 2) CALL(vcpadd);
  if (group == kBlock) kind == Sum ? CALL(vcgadd) : kind == Max ? CALL(vcgmax) : CALL(vcgmin);
  if (is_whole) kind == Sum ? CALL(vcadd, accumulates) : kind == Max ? CALL(vcmax, order) : CALL(vcmin, order);
#undef CALL
  ub.check();
  if (accumulates) CHECK(static_cast<uint64_t>(get_acc_val()) == in_register);
  if (is_whole && kind != Sum && !counts) CHECK(static_cast<uint64_t>(get_max_min_cnt()) == in_register);
}

TEST_CASE("A sum of halves saturates at each step if the control register says so") {
  Ub<half> ub(0);
  std::ranges::copy(std::array<half, 4>{60000.0F, 60000.0F, -30000.0F, 96.0F}, ub.elements.begin());
  set_vector_mask(0, 0xf);
  set_ctrl(get_ctrl() & ~isa::control::kKeepsInfinities.mask());
  vcgadd(ub.at(kResultAt), ub.at(0), 1, 1, 1, 8);
  CHECK(static_cast<float>(ub.elements[kResultAt / 2]) == 35584.0F);  // 65504 - 29904, to the even multiple of 32
}

TEST_CASE("A reduction may pack its results over its source, but not ahead of it") {
  const auto [offset, problems] = GENERATE(table<uintptr_t, size_t>({{0, 0}, {256, 1}, {1024, 0}}));
  Ub<float> ub(0);
  vcgadd(ub.at(offset), ub.at(0), 4, 1, 1, 8);
  CHECK(ub.core.problems.size() == problems);
}

TEST_CASE("A counted reduction may put its results right behind a short last repeat") {
  Ub<float> ub(0);
  set_mask_count();
  set_vector_mask(0, 72);
  vcadd(ub.at(72 * sizeof(float)), ub.at(0), 1, 1, 1, 8, false);
  CHECK(ub.core.problems.empty());
}

TEMPLATE_TEST_CASE("Compacting intrinsics pack the elements that the pattern picks", "", half, float) {
  using T = TestType;
  constexpr int kLanes = Ub<T>::kLanes;
  const int pattern = GENERATE(range(0, 8)), seed = GENERATE(range(0, 4));
  Ub<T> ub(seed + 4 * pattern);
  const bool counts = seed % 2 == 1, is_older = seed >= 2;
  const int count = ub.draw(1, 3 * kLanes), bits_stride = ub.draw(0, 2);
  const int length = counts && !is_older ? count : kLanes, total = counts && is_older ? count : ub.repeats * length;
  const auto bits = ub.core.template view<uint8_t>(isa::Space::Ub, kBitsAt, kResultAt - kBitsAt);
  CAPTURE(pattern, seed);

  int kept = 0;
  for (int element = 0; element < total; ++element) {
    const int repeat = element / length, lane = element % length;
    const bool is_picked = pattern == 0   ? (bits[repeat * bits_stride * 32 + lane / 8] >> lane % 8 & 1) != 0
                           : pattern <= 2 ? lane % 2 == pattern - 1
                                          : pattern == 7 || lane % 4 == pattern - 3;
    if (is_picked) ub.expect(kept++ * int{sizeof(T)}, ub.source(repeat, lane));
  }

  if (counts) set_mask_count();
  set_vector_mask(0, count);
  T *dst = ub.at(kResultAt), *src = ub.at(0), *picks = ub.at(kBitsAt);
  is_older ? vreduce(dst, src, picks, ub.repeats, 1, ub.block_stride, pattern, 8, ub.repeat_stride, bits_stride)
           : vreducev2(dst, src, picks, ub.repeats, ub.block_stride, pattern, ub.repeat_stride, bits_stride);
  ub.check();
  CHECK(get_rsvd_cnt() == kept);
}

}  // namespace
}  // namespace ascsim::test
