// A bare core whose UB is seeded, for calls that are issued as records. A test changes `expected` as they should have.
#pragma once

#include <algorithm>
#include <cstring>
#include <random>

#include "tests/isa/reference.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {

class SeededUb {
 public:
  static constexpr int kBytes = 192 << 10, kSlotBytes = 16 << 10;

  explicit SeededUb(bool is_a5, unsigned seed = 0)
      : core(is_a5 ? isa::Architecture::A5 : isa::Architecture::A2A3, kBytes), on_a5(is_a5), random_(seed + 1) {
    for (uint32_t& word : core.view<uint32_t>(isa::Space::Ub, 0, kBytes / 4)) word = static_cast<uint32_t>(random_());
  }

  int draw(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }

  // In the slot of that number. Without a valid shape, the whole tile is valid.
  static isa::TileOperand tile(isa::DType type, int slot, int rows, int cols, int valid_rows = -1,
                               int valid_cols = -1) {
    return {.type = type,
            .rows = rows,
            .cols = cols,
            .valid_rows = valid_rows < 0 ? rows : valid_rows,
            .valid_cols = valid_cols < 0 ? cols : valid_cols,
            .address = static_cast<uint32_t>(slot * kSlotBytes)};
  }

  static isa::TileOperand in(isa::Layout layout, isa::TileOperand tile) {
    tile.layout = layout;
    if (layout == isa::Layout::Dn) return tile;
    tile.fractal_rows = 16;
    tile.fractal_cols = static_cast<int>(32 / isa::size_of(tile.type));
    return tile;
  }

  // Before the call these are the inputs, and after it what is expected.
  template <typename T>
  T& at(const isa::TileOperand& tile, int row, int col) {
    const int width = tile.fractal_cols;
    const int index =
        tile.layout == isa::Layout::Nd ? row * tile.cols + col : (col / width * tile.rows + row) * width + col % width;
    return reinterpret_cast<T*>((expected_.empty() ? ub().data() : expected_.data()) + tile.address)[index];
  }

  template <typename Record>
  void run(isa::DefinitionOf<Record> definition, const std::type_identity_t<Record>& record) {
    if (expected_.empty()) expected_.assign(ub().begin(), ub().end());
    isa::issue(definition, record, isa::Site{});
  }

  // For scratch: whatever the call has left there is right.
  void accept(const isa::TileOperand& tile) {
    std::memcpy(&expected_[tile.address], &ub()[tile.address],
                static_cast<size_t>(tile.rows * isa::size_of(tile.type) * tile.cols));
  }

  void check() {
    CHECK((core.problems.empty() ? "" : core.problems.front().text) == "");
    const bool is_equal = std::memcmp(expected_.data(), ub().data(), kBytes) == 0;
    CHECK((is_equal ? kBytes : std::ranges::mismatch(expected_, ub()).in1 - expected_.begin()) == kBytes);
  }

  static void for_each_cell(int rows, int cols, const std::function<void(int, int)>& visit) {
    for (int i = 0; i < rows * cols; ++i) visit(i / cols, i % cols);
  }

  BareCore core;
  bool on_a5;

 private:
  std::span<uint8_t> ub() { return core.view<uint8_t>(isa::Space::Ub, 0, kBytes); }

  std::minstd_rand random_;
  std::vector<uint8_t> expected_;
};

}  // namespace ascsim::test

// Declares `ub` for each generation and a few seeds.
#define FOR_SEEDED_UBS(ub)                   \
  const bool on_a5 = GENERATE(false, true);  \
  const auto seed = GENERATE(range(0U, 3U)); \
  CAPTURE(on_a5, seed);                      \
  ::ascsim::test::SeededUb ub(on_a5, seed)
