// A cube core full of seeded bytes, and a copy of them that a test changes as its call should.
#pragma once

#include <cstring>
#include <random>

#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {

using isa::Architecture;
using isa::Space;

class SeededCube {
 public:
  static constexpr int kBytes = 64 << 10;

  SeededCube(int seed, Architecture architecture) : core(architecture, kBytes), random_(static_cast<unsigned>(seed)) {
    const std::span<std::byte> all = core.all_memory();
    for (uint64_t& word : std::span(reinterpret_cast<uint64_t*>(all.data()), all.size() / 8)) word = random_();
    remember();
  }

  int draw(int low, int high) { return low + static_cast<int>(random_() % static_cast<uint64_t>(high - low + 1)); }

  template <typename T>
  static T* at(uintptr_t offset) {
    return reinterpret_cast<T*>(offset);
  }
  template <typename T>
  T* global() {
    return core.view<T>(Space::Gm, 0, 0).data();
  }

  // After a test has written its inputs.
  void remember() { expected_.assign(core.all_memory().begin(), core.all_memory().end()); }

  template <typename T>
  T& expected(Space space, int index) {
    return reinterpret_cast<T*>(&expected_[isa::index_of(space) * kBytes])[index];
  }

  // For elements of any width. An element's index counts from the buffer's start.
  void expect_copy(int bits, Space to, int to_index, Space from, int from_index) {
    if (bits >= 8) {
      std::memcpy(&expected<char>(to, to_index * bits / 8), &expected<char>(from, from_index * bits / 8),
                  static_cast<size_t>(bits / 8));
      return;
    }
    const int nibble = expected<uint8_t>(from, from_index / 2) >> (from_index % 2 * 4) & 0xF, shift = to_index % 2 * 4;
    auto& pair = expected<uint8_t>(to, to_index / 2);
    pair = static_cast<uint8_t>((pair & ~(0xF << shift)) | nibble << shift);
  }

  void check() {
    CHECK((core.problems.empty() ? "" : core.problems[0].text) == std::string());
    CHECK(std::memcmp(expected_.data(), core.all_memory().data(), expected_.size()) == 0);
  }

  BareCore core;

 private:
  std::mt19937_64 random_;
  std::vector<std::byte> expected_;
};

// An element's index in a matrix of strips that are `width` wide and lie `height` rows apart.
constexpr int in_nz(int row, int col, int height, int width) {
  return (col / width * height + row) * width + col % width;
}

// And in a matrix of `cols` columns whose fractals follow each other row by row.
constexpr int in_zz(int row, int col, int cols, int width) {
  return row / 16 * 16 * cols + in_nz(row % 16, col, 16, width);
}

constexpr int up_to(int value, int step) { return (value + step - 1) / step * step; }

inline void for_each_pair(int rows, int cols, const std::function<void(int, int)>& visit) {
  for (int i = 0; i < rows * cols; ++i) visit(i / cols, i % cols);
}

}  // namespace ascsim::test
