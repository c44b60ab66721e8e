// A rectangle of a tile held as lanes, so that an instruction has read its sources before it writes.
#pragma once

#include <algorithm>

#include "isa/machine/vector/reduction.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

template <typename Lane>
class LaneGrid {
 public:
  // Reads the top left of a row-major tile.
  LaneGrid(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part)
      : rows_(part.rows), cols_(part.cols), lanes_(make_lanes<Lane>(part.rows * part.cols)) {
    for (int64_t index = 0; index < rows_; ++index) read_lanes(tile.type, element(memory, tile, index, 0), row(index));
  }

  int64_t rows() const { return rows_; }
  std::span<Lane> row(int64_t index) { return {lanes_.data() + index * cols_, static_cast<size_t>(cols_)}; }
  Lane& at(int64_t index, int64_t col) { return lanes_[static_cast<size_t>(index * cols_ + col)]; }

  void write(const CoreMemory& memory, const TileOperand& tile) {
    for (int64_t index = 0; index < rows_; ++index) write_lanes(tile.type, row(index), element(memory, tile, index, 0));
  }

 private:
  int64_t rows_;
  int64_t cols_;
  std::vector<Lane> lanes_;
};

// total = total op next, rounded as when it is stored.
inline void accumulate_lanes(Binary operation, DType type, std::span<float> total, const float* next) {
  apply(operation, total.data(), next, total);
  round_lanes(type, total);
}

inline void accumulate_lanes(Binary operation, DType type, std::span<int64_t> total, const int64_t* next) {
  const bool compares = operation == Binary::Max || operation == Binary::Min;
  if (type != DType::U64 || !compares) return apply(operation, total.data(), next, total);
  std::ranges::transform(total, std::span(next, total.size()), total.begin(), [&](int64_t a, int64_t b) {
    return (static_cast<uint64_t>(a) < static_cast<uint64_t>(b)) == (operation == Binary::Min) ? a : b;
  });
}

// Overwrites an instruction's scratch, so that a tile which shares its bytes is spoilt as on a board.
inline void overwrite_scratch(const CoreMemory& memory, const Region& scratch) {
  scratch.for_each_burst(
      [&](int64_t address) { fill_elements(DType::U8, 0xff, memory.at(scratch.space, address), scratch.burst); });
}

}  // namespace ascsim::isa
