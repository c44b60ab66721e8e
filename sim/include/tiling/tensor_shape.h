// How host code describes a tensor to the tiling functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace ge {

// clang-format off
enum DataType : uint8_t {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
  DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_BF16 = 27, DT_UNDEFINED = 28, DT_INT4 = 29,
  DT_BFLOAT16 = 33, DT_HIFLOAT8 = 34, DT_FLOAT8_E4M3FN = 35, DT_FLOAT8_E5M2 = 36, DT_FLOAT4_E2M1 = 37,
  DT_FLOAT8_E8M0 = 38, DT_FLOAT4_E1M2 = 39,
};
// clang-format on

class Shape {
 public:
  Shape() = default;
  Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}
  Shape(std::initializer_list<int64_t> dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }
  int64_t GetShapeSize() const { return dims_.empty() ? 0 : ascsim_rows() * dims_.back(); }

  // As a matrix whose rows run along the last axis.
  int64_t ascsim_cols() const { return dims_.empty() ? 0 : dims_.back(); }
  int64_t ascsim_rows() const {
    int64_t rows = 1;
    for (size_t axis = 0; axis + 1 < dims_.size(); ++axis) rows *= dims_[axis];
    return rows;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC
