// The gathering, sorting and transposing intrinsics against plain loops, under seeded strides and masks.
#include "cce/reorder.hpp"

#include <algorithm>
#include <cstring>

#include <random>
#include <utility>

#include "cce/vector.hpp"
#include "isa/machine/problem.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

constexpr int kUbBytes = 32 << 10, kSourceAt = 1 << 10, kIndicesAt = 12 << 10, kResultAt = 16 << 10;

template <typename T>
T* pointer(int offset) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(offset));
}

struct Ub {
  explicit Ub(int seed = 0) : random(static_cast<unsigned>(seed) * 7919U + 1) {
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    expected.assign(bytes.begin(), bytes.end());
  }

  int draw(int low, int high) { return low + static_cast<int>(random() % static_cast<uint64_t>(high - low + 1)); }
  void expect(int offset, const auto& value) { std::memcpy(expected.data() + offset, &value, sizeof value); }
  void put(int offset, const auto& value) {
    std::memcpy(bytes.data() + offset, &value, sizeof value);
    expect(offset, value);
  }
  void expect_copy(int to, int from, size_t count) { std::memcpy(expected.data() + to, bytes.data() + from, count); }
  void check() const {
    CHECK(core.problems.empty());
    CHECK(std::memcmp(expected.data(), bytes.data(), kUbBytes) == 0);
  }
  std::string problem() const { return core.problems.empty() ? "" : core.problems.back().text; }

  BareCore core{isa::Architecture::A2A3, kUbBytes};
  std::mt19937_64 random;
  std::span<uint8_t> bytes = core.view<uint8_t>(isa::Space::Ub, 0, kUbBytes);
  std::vector<uint8_t> expected;
};

TEMPLATE_TEST_CASE("vgather fetches the lanes that the mask selects", "", uint16_t, uint32_t) {
  constexpr int kSize = sizeof(TestType), kLanes = 256 / kSize;
  const int seed = GENERATE(range(0, 8));
  Ub ub(seed);
  const bool counts = seed % 2 == 0;
  const int repeats = ub.draw(1, 8), stride = ub.draw(0, 12), count = (repeats - 1) * kLanes + ub.draw(1, kLanes);
  const std::array<uint64_t, 2> mask = {ub.random(), ub.random()};
  for (int i = 0; i < repeats * kLanes; ++i) {
    const int lane = i % kLanes, offset = ub.draw(0, 2000) * kSize;
    if (counts ? i >= count : (mask[lane / 64] >> lane % 64 & 1) == 0) continue;
    ub.put(kIndicesAt + 4 * i, offset);
    ub.expect_copy(kResultAt + i / kLanes * stride * 32 + lane * kSize, kSourceAt + offset, kSize);
  }
  if (counts) set_mask_count();
  counts ? set_vector_mask(0, static_cast<uint64_t>(count)) : set_vector_mask(mask[1], mask[0]);
  vgather(pointer<TestType>(kResultAt), pointer<uint32_t>(kIndicesAt), kSourceAt, stride, counts ? 1 : repeats);
  ub.check();
}

TEST_CASE("vgatherb fetches blocks, and takes a block stride of 0 as 1") {
  const int seed = GENERATE(range(0, 8));
  Ub ub(seed);
  const int repeats = ub.draw(1, 8), stride = ub.draw(0, 30), block_stride = seed % 4;
  for (int i = 0; i < repeats * 8; ++i) {
    const int offset = ub.draw(0, 300) * 32;
    ub.put(kIndicesAt + 4 * i, offset);
    ub.expect_copy(kResultAt + (i / 8 * stride + i % 8 * std::max(block_stride, 1)) * 32, kSourceAt + offset, 32);
  }
  vgatherb(pointer<uint16_t>(kResultAt), pointer<uint32_t>(kIndicesAt), kSourceAt, stride, block_stride, repeats);
  ub.check();
}

TEST_CASE("A gather tells the checks which bytes its offsets name, and refuses bad ones") {
  Ub ub;
  const auto gather = [&](std::array<int, 4> offsets) {
    ub.put(kIndicesAt, offsets);
    vgather(pointer<uint32_t>(kResultAt), pointer<uint32_t>(kIndicesAt), kSourceAt, 8, 1);
  };
  set_vector_mask(0, 0xf);
  gather({40, 8, 4, 8});
  isa::CoreMemory memory;
  memory.buffers[isa::index_of(isa::Space::Ub)] = std::as_writable_bytes(ub.bytes).data();
  std::vector<isa::Region::Extent> runs;
  ub.core.parts.back()->list_indexed(memory, runs);
  std::vector<int64_t> edges;
  for (const auto [first, end] : runs) edges.insert(edges.end(), {first - kSourceAt, end - kSourceAt});
  CHECK(edges == std::vector<int64_t>{4, 12, 40, 44});
  CHECK_THROWS_WITH(gather({0, 2, 0, 0}), Mentions("not a multiple of 4"));
  CHECK_THROWS_WITH(gather({0, 0, 192 << 10, 0}), Mentions("beyond the end of UB"));
}

template <typename T>
struct Pair {
  T value;
  std::array<uint8_t, 4 - sizeof(T) + 4> rest;  // zeros and the index

  static Pair of(int whole, uint32_t index) {
    Pair pair{static_cast<T>(static_cast<float>(whole)), {}};
    std::memcpy(pair.rest.data() + 4 - sizeof(T), &index, sizeof index);
    return pair;
  }
  static bool comes_first(const Pair& a, const Pair& b) {
    return static_cast<float>(a.value) > static_cast<float>(b.value);
  }
};

TEMPLATE_TEST_CASE("vbitsort sorts each 32 values, equal ones in their order", "", half, float) {
  using T = TestType;
  Ub ub(GENERATE(range(0, 4)));
  const int repeats = ub.draw(1, 12);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::array<Pair<T>, 32> run;
    for (int i = 32 * repeat; Pair<T> & pair : run) {
      const auto index = static_cast<uint32_t>(ub.random());
      pair = Pair<T>::of(ub.draw(-9, 9), index);
      ub.put(kSourceAt + i * int{sizeof(T)}, pair.value);
      ub.put(kIndicesAt + 4 * i++, index);
    }
    std::ranges::stable_sort(run, Pair<T>::comes_first);
    ub.expect(kResultAt + 256 * repeat, run);
  }
  set_vector_mask(0, 1);
  vbitsort(pointer<T>(kResultAt), pointer<T>(kSourceAt), pointer<uint32_t>(kIndicesAt), repeats);
  ub.check();
}

TEMPLATE_TEST_CASE("vmrgsort4 merges lists, in repeats or until one runs out", "", half, float) {
  using T = TestType;
  const int seed = GENERATE(range(0, 12));
  Ub ub(seed);
  const bool stops = seed % 3 == 1;
  const int repeats = seed % 3 == 0 ? ub.draw(2, 5) : 1, lists = repeats > 1 ? 4 : ub.draw(2, 4),
            common = ub.draw(1, 40);
  std::array<int, 4> lengths{}, taken{};
  std::array<T*, 4> starts{};
  for (int list = 0; list < lists; ++list) lengths[list] = repeats > 1 ? common : ub.draw(1, 40);
  for (int repeat = 0, from = kSourceAt, to = kResultAt; repeat < repeats; ++repeat) {
    std::vector<Pair<T>> all;
    for (int list = 0; list < lists; ++list) {
      if (repeat == 0) starts[list] = pointer<T>(from);
      for (int i = 0, value = 20; i < lengths[list]; ++i, from += 8)
        ub.put(from, all.emplace_back(Pair<T>::of(value -= ub.draw(0, 2), static_cast<uint32_t>(list) << 24)));
    }
    std::ranges::stable_sort(all, Pair<T>::comes_first);
    for (const Pair<T>& pair : all) {
      ub.expect(std::exchange(to, to + 8), pair);
      if (const int list = pair.rest.back(); ++taken[list] == lengths[list] && stops) break;
    }
  }
  const auto packed = [](const std::array<int, 4>& counts) {
    return int64_t{counts[3]} << 48 | int64_t{counts[2]} << 32 | counts[1] << 16 | counts[0];
  };
  const int bits = (1 << lists) - 1;
  if (seed % 2 == 0) {
    vmrgsort4(pointer<T>(kResultAt), starts.data(), static_cast<uint64_t>(packed(lengths)),
              static_cast<uint64_t>(repeats | bits << 8 | (stops ? 1 << 12 : 0)));
  } else {
    vmrgsort4(pointer<T>(kResultAt), starts.data(), repeats, lengths[0], lengths[1], lengths[2], lengths[3], stops,
              bits);
  }
  ub.check();
  if (stops) CHECK(get_vms4_sr() == packed(taken));
}

TEST_CASE("vtranspose turns 16 x 16 elements, also in place") {
  const int to = GENERATE(+kResultAt, +kSourceAt);
  Ub ub;
  for (int i = 0; i < 256; ++i) ub.expect_copy(to + 2 * i, kSourceAt + 2 * (i % 16 * 16 + i / 16), 2);
  vtranspose(pointer<uint16_t>(to), pointer<uint16_t>(kSourceAt));
  ub.check();
}

TEST_CASE("scatter_vnchwconv transposes the blocks that the address registers name") {
  const int size = GENERATE(1, 2, 4), seed = GENERATE(range(0, 8));
  Ub ub(seed);
  const int repeats = seed % 4 == 0 ? 1 : ub.draw(2, 6), dst_stride = ub.draw(0, 20), source_stride = ub.draw(0, 20);
  const int to_high = size == 1 ? seed % 2 : 0, from_high = size == 1 ? seed / 2 % 2 : 0;
  std::array<uint64_t, 16> dst{}, source{};
  for (int block = 0; block < 16; ++block) {
    dst[block] = kResultAt + uint64_t{32} * ((block * 7 + seed) % 16 * 3 + ub.draw(0, 2));
    source[block] = kSourceAt + uint64_t{32} * ub.draw(0, 100);
  }
  // A single repeat lies one stride on.
  for (int step = repeats == 1 ? 1 : 0; step < std::max(repeats, 2); ++step) {
    for (int row = 0; row < 16; ++row) {
      for (int col = 0; col < (size == 4 ? 8 : 16); ++col) {
        const auto to = static_cast<int>(size == 4 ? dst[2 * col + row / 8] + row % 8 * 4 : dst[col] + row * size);
        ub.expect_copy(to + 32 * step * dst_stride + 16 * to_high,
                       static_cast<int>(source[row]) + 32 * step * source_stride + 16 * from_high + col * size, size);
      }
    }
  }
  set_va_reg_sb(VA6, dst.data());
  set_va_reg_sb(VA7, &dst[8]);
  ub.put(kIndicesAt, source);
  vld_va_reg(VA2, pointer<uint64_t>(kIndicesAt), L128);
  vld_va_reg(VA3, pointer<uint64_t>(kIndicesAt), H128);
  if (size == 1) scatter_vnchwconv_b8(VA6, VA2, repeats, dst_stride, source_stride, to_high != 0, from_high != 0);
  if (size == 2) scatter_vnchwconv_b16(VA6, VA2, repeats, dst_stride, source_stride);
  if (size == 4) scatter_vnchwconv_b32(VA6, VA2, repeats, dst_stride, source_stride);
  ub.check();
}

TEST_CASE("The reordering intrinsics report what a board does not do as it is asked") {
  Ub ub;
  float* const source = pointer<float>(kSourceAt);
  const std::array lists = {source, source + 8, source + 16, source + 32};
  vbitsort(pointer<float>(kResultAt), source, pointer<uint32_t>(kIndicesAt), 257);
  CHECK_THAT(ub.problem(), Mentions("repeat count of 257"));
  vbitsort(source, source, pointer<uint32_t>(kIndicesAt), 2);
  CHECK_THAT(ub.problem(), Mentions("has not read yet"));
  vmrgsort4(pointer<float>(kResultAt), lists.data(), 2, 4, 4, 4, 4, false, 15);
  CHECK_THAT(ub.problem(), Mentions("repeats that a board does not carry out"));
  vmrgsort4(source, lists.data(), 1, 4, 4, 0, 0, false, 3);
  CHECK_THAT(ub.problem(), Mentions("its own lists"));
  CHECK_THROWS_WITH(vmrgsort4(source, lists.data(), 1, 4, 4, 4, 4, false, 5), Mentions("0b101"));
  set_va_reg_sb(VA0, std::array<uint64_t, 8>{16}.data());
  CHECK_THAT(ub.problem(), Mentions("not a multiple of 32"));
  scatter_vnchwconv_b16(VA0, VA2, 2, 0, 0);
  CHECK_THAT(ub.problem(), Mentions("a later repeat reads"));
  CHECK_THROWS_WITH(scatter_vnchwconv_b16(VA7, VA2, 1, 0, 0), Mentions("no register VA8"));
  set_mask_count();
  vgatherb(pointer<uint16_t>(kResultAt), pointer<uint32_t>(kIndicesAt), kSourceAt, 8, 1, 0);
  CHECK_THAT(ub.problem(), Mentions("mask left changed"));
}

}  // namespace
}  // namespace ascsim::test
