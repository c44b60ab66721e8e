// Kernels that run between a load and a store of a whole buffer, so that a test sees every byte that they change.
#pragma once

#include <algorithm>
#include <cstring>
#include <pto/pto-inst.hpp>
#include <random>

#include "tests/isa/reference.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {

using namespace pto;

inline constexpr int kImageBytes = 192 * 1024;
inline constexpr int kSame = -1;

template <typename T, int Rows, int Cols, auto Pad = PadValue::Null>
using Vec = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::NoneBox, 512, Pad>;
template <typename T, int Rows, int Cols = 1>
using ColumnVec = Tile<TileType::Vec, T, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC>;
template <typename T, int Rows, int Cols>
using NzMat = Tile<TileType::Mat, T, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;
template <typename T, int Rows, int Cols>
using ZnMat = Tile<TileType::Mat, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::ColMajor>;
template <typename T, Layout Order = Layout::ND>
using Global = GlobalTensor<T, Shape<>, pto::Stride<>, Order>;

template <typename T>
T tile_at(int address, auto... valid) {
  T tile(valid...);
  TASSIGN(tile, address);
  return tile;
}

template <typename T>
Global<T> by_rows(T* data, int64_t rows, int64_t cols, int64_t pitch) {
  return {data, {1, 1, 1, rows, cols}, {0, 0, 0, pitch, 1}};
}

template <typename T>
Global<T, Layout::DN> by_columns(T* data, int64_t rows, int64_t cols, int64_t pitch) {
  return {data, {1, 1, 1, rows, cols}, {0, 0, 0, 1, pitch}};
}

inline void drain() { pipe_barrier(PIPE_ALL); }

inline void for_each_cell(int rows, int cols, const std::function<void(int, int)>& visit) {
  for (int i = 0; i < rows * cols; ++i) visit(i / cols, i % cols);
}

// Seeded multiples of `step`, from -limit to limit steps and never zero.
template <typename T>
void scatter(std::span<T> values, int limit, double step = 1) {
  static std::minstd_rand random(7);
  for (T& value : values) {
    const auto size = static_cast<double>(random() % static_cast<unsigned>(limit) + 1) * step;
    value = rounded<T>(random() % 2 == 0 ? size : -size);
  }
}

// The index of the first element whose bits differ, or kSame.
template <typename A, typename B>
int first_difference(const A& actual, const B& expected) {
  const auto* got = reinterpret_cast<const std::byte*>(actual.data());
  const auto* wanted = reinterpret_cast<const std::byte*>(expected.data());
  if (std::memcmp(got, wanted, expected.size() * sizeof(expected[0])) == 0) return kSame;
  size_t index = 0;
  while (got[index] == wanted[index]) ++index;
  return static_cast<int>(index / sizeof(expected[0]));
}

inline std::string findings_of(const Bench& bench) {
  std::string text;
  for (const sim::Finding& finding : bench.session.faults()) text += finding.message() + "\n";
  return text;
}

// A test puts its inputs into `bytes`, runs a kernel, changes `bytes` as the kernel should have, and compares.
class Image {
 public:
  explicit Image(std::string_view chip_name = isa::kTargetIsA5 ? "950" : "910b1") : bench(chip(chip_name)) {
    std::minstd_rand random(3);
    for (uint32_t& word : view<uint32_t>(0, kImageBytes / 4)) word = static_cast<uint32_t>(random());
  }

  template <typename T>
  std::span<T> view(int address, size_t count) {
    return {reinterpret_cast<T*>(bytes.data() + address), count};
  }

  template <typename T>
  T result(int address, int index) const {
    return reinterpret_cast<const T*>(after_.data() + address)[index];
  }

  void run_on_ub(const Body& body) { bench.run_vector(around<TileType::Vec>(body)); }
#ifdef PTO_NPU_ARCH_A2A3  // the 950 cannot store from L1
  void run_on_l1(const Body& body) { bench.run_cube(around<TileType::Mat>(body)); }
#endif

  void check() const {
    CHECK(findings_of(bench).empty());
    CHECK(first_difference(after_, bytes) == kSame);
  }

  Bench bench;
  std::vector<uint8_t> bytes = std::vector<uint8_t>(kImageBytes);

 private:
  template <TileType Location>
  Body around(const Body& body) {
    after_ = bench.allocate<uint8_t>(kImageBytes);
    std::ranges::copy(bytes, after_.begin());
    return [this, body] {
      auto whole = tile_at<Tile<Location, uint8_t, 192, 1024>>(0);
      auto global = by_rows(after_.data(), 192, 1024, 1024);
      TLOAD(whole, global);
      drain();
      body();
      drain();
      TSTORE(global, whole);
    };
  }

  std::span<uint8_t> after_;
};

}  // namespace ascsim::test
