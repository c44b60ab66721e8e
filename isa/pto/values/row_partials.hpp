// The order in which the reducing instructions combine the reals of a row.
#pragma once

#include <algorithm>

#include "isa/machine/values/lanes.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// The rows of a tile, each filled up to whole strips, and the steps that shorten them. Every step rounds to the
// element type, so their order decides the last bits of a sum.
class RowPartials {
 public:
  RowPartials(Binary operation, const CoreMemory& memory, const TileOperand& src, float identity)
      : operation_(operation),
        type_(src.type),
        rows_(src.valid_rows),
        width_(round_up(std::max(src.valid_cols, 1), kRepeatBytes / size_of(src.type))),
        lanes_(make_lanes(rows_ * width_, identity)) {
    for (int64_t row = 0; row < rows_; ++row) {
      read_lanes(type_, element(memory, src, row, 0), run(row * width_, src.valid_cols));
    }
  }

  int64_t width() const { return width_; }

  // Once the width is 1, these start with the result of each row.
  std::vector<float> results() && { return std::move(lanes_); }

  // Each `count` neighbours become one value, by a pairwise tree.
  void fold_neighbours(int64_t count) {
    for (; count > 1; count /= 2) {
      width_ /= 2;
      fold_pairs(operation_, lanes_.data(), run(0, rows_ * width_));
      settle(run(0, rows_ * width_));
    }
  }

  // Neighbouring runs of `length` lanes are combined in pairs, and a last odd one is kept.
  void pair_runs(int64_t length) {
    int64_t to = 0;
    for (int64_t row = 0; row < rows_; ++row) {
      for (int64_t col = 0; col < width_; col += 2 * length, to += length) {
        const float* from = lanes_.data() + row * width_ + col;
        if (col + length < width_) {
          apply(operation_, from, from + length, run(to, length));
        } else if (from != lanes_.data() + to) {
          std::copy_n(from, length, lanes_.data() + to);
        }
      }
    }
    width_ = ceil_div(width_, 2 * length) * length;
    settle(run(0, to));
  }

  // Each row becomes one value, from left to right.
  void accumulate() {
    for (int64_t row = 0; row < rows_; ++row) {
      const std::span<float> values = run(row * width_, width_), total = values.first(1);
      for (const float& value : values.subspan(1)) {
        apply(operation_, total.data(), &value, total);
        settle(total);
      }
      run(row, 1)[0] = total[0];
    }
    width_ = 1;
  }

 private:
  std::span<float> run(int64_t first, int64_t count) { return {lanes_.data() + first, static_cast<size_t>(count)}; }

  void settle(std::span<float> lanes) const { round_lanes(type_, lanes); }

  Binary operation_;
  DType type_;
  int64_t rows_;
  int64_t width_;
  std::vector<float> lanes_;
};

}  // namespace ascsim::isa
