// Sees a region that an instruction writes as a plain matrix, whatever the layout of its buffer.
#pragma once

#include "sim/operation.hpp"

namespace ascsim::sim {

class ResultShape {
 public:
  // None if neither the call's tiles nor the instruction tell of rows and columns.
  static std::optional<ResultShape> of(const isa::Part& part, const isa::Region& region);

  int64_t rows() const { return tile_ ? tile_->valid_rows : striped_.rows; }
  int64_t cols() const { return tile_ ? tile_->valid_cols : striped_.cols; }
  isa::DType type() const { return type_; }
  // In the region's buffer.
  int64_t address_of(int64_t row, int64_t col) const;

 private:
  std::optional<isa::TileOperand> tile_;
  isa::StripedMatrix striped_;
  int64_t base_ = 0;
  isa::DType type_ = isa::DType::U8;
};

}  // namespace ascsim::sim
