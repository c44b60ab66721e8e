// GlobalTensor: a five-dimensional view of global memory.
#pragma once

#include "ascsim/operands.hpp"
#include "pto/common/constants.hpp"

namespace ascsim::isa {

// Fills five extents from their static values and from either all five, or only the dynamic ones, of `given`.
template <int64_t... Static, typename... Given>
constexpr void fill_extents(int64_t (&extents)[5], Given... given) {
  constexpr size_t kDynamic = (size_t{Static == pto::DYNAMIC} + ...);
  constexpr size_t kGiven = sizeof...(Given);
  static_assert(kGiven == 0 || kGiven == 5 || kGiven == kDynamic, "give all five values, or one for each DYNAMIC");
  const int64_t fixed[] = {Static...};
  const int64_t values[] = {static_cast<int64_t>(given)..., 1, 1, 1, 1, 1};
  for (size_t dim = 0, next = 0; dim < 5; ++dim) {
    extents[dim] = fixed[dim] != pto::DYNAMIC ? fixed[dim] : values[kGiven == 5 ? dim : next++];
  }
}

template <typename T>
concept Extent = std::is_convertible_v<T, int64_t>;

// The five dimensions under which a rows x cols matrix appears in each layout.
struct MatrixView {
  int64_t shape[5];
  int64_t stride[5];
};

constexpr MatrixView matrix_view(pto::Layout layout, int64_t rows, int64_t cols, int64_t element_bytes) {
  const auto times = [](int64_t a, int64_t b) { return a == pto::DYNAMIC || b == pto::DYNAMIC ? pto::DYNAMIC : a * b; };
  const auto over = [](int64_t a, int64_t b) { return a == pto::DYNAMIC ? pto::DYNAMIC : a / b; };
  const int64_t all = times(rows, cols);
  if (layout == pto::Layout::NZ) {
    const int64_t c0 = pto::C0_SIZE_BYTE / element_bytes;
    return {{1, over(cols, c0), over(rows, 16), 16, c0}, {all, times(rows, c0), 16 * c0, c0, 1}};
  }
  if (is_of_scales(layout)) {
    using enum pto::Layout;
    const int64_t lines = layout <= MX_A_ZZ ? rows : cols, groups = layout <= MX_A_ZZ ? cols : rows;
    if (layout == MX_A_ZZ || layout == MX_B_NN)
      return {{1, over(lines, 16), over(groups, 2), 16, 2}, {all, times(groups, 16), 32, 2, 1}};
    if (layout == MX_A_ND || layout == MX_B_DN) return {{1, 1, lines, over(groups, 2), 2}, {all, all, groups, 2, 1}};
    return {{1, 1, over(groups, 2), lines, 2}, {all, all, times(lines, 2), 2, 1}};
  }
  const bool by_rows = layout == pto::Layout::ND;
  return {{1, 1, 1, rows, cols}, {all, all, all, by_rows ? cols : 1, by_rows ? 1 : rows}};
}

template <template <int64_t...> typename Five, const int64_t (MatrixView::*Part)[5], typename T, int64_t Rows,
          int64_t Cols, pto::Layout Order, MatrixView Static = matrix_view(Order, Rows, Cols, sizeof(T))>
struct MatrixExtents
    : Five<(Static.*Part)[0], (Static.*Part)[1], (Static.*Part)[2], (Static.*Part)[3], (Static.*Part)[4]> {
  static_assert(Order <= pto::Layout::NZ || is_of_scales(Order),
                "ascsim supports the ND, DN, NZ and MX layouts of a matrix in global memory");
  using Base = Five<(Static.*Part)[0], (Static.*Part)[1], (Static.*Part)[2], (Static.*Part)[3], (Static.*Part)[4]>;

  constexpr MatrixExtents() = default;
  constexpr MatrixExtents(int64_t rows, int64_t cols) : MatrixExtents(matrix_view(Order, rows, cols, sizeof(T))) {}

 private:
  explicit constexpr MatrixExtents(const MatrixView& view)
      : Base((view.*Part)[0], (view.*Part)[1], (view.*Part)[2], (view.*Part)[3], (view.*Part)[4]) {}
};

}  // namespace ascsim::isa

namespace pto {

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
}  // namespace GlobalTensorDim

template <int64_t A = DYNAMIC, int64_t B = DYNAMIC, int64_t C = DYNAMIC, int64_t D = DYNAMIC, int64_t E = DYNAMIC>
struct Shape {
  static constexpr int64_t staticShape[5] = {A, B, C, D, E};
  int64_t shape[5] = {};

  constexpr Shape(ascsim::isa::Extent auto... given) { ascsim::isa::fill_extents<A, B, C, D, E>(shape, given...); }
};

// Strides count elements.
template <int64_t A = DYNAMIC, int64_t B = DYNAMIC, int64_t C = DYNAMIC, int64_t D = DYNAMIC, int64_t E = DYNAMIC>
struct Stride {
  static constexpr int64_t staticStride[5] = {A, B, C, D, E};
  int64_t stride[5] = {};

  constexpr Stride(ascsim::isa::Extent auto... given) { ascsim::isa::fill_extents<A, B, C, D, E>(stride, given...); }
};

template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
using TileShape2D = ascsim::isa::MatrixExtents<Shape, &ascsim::isa::MatrixView::shape, T, Rows, Cols, Order>;

template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
using BaseShape2D = ascsim::isa::MatrixExtents<Stride, &ascsim::isa::MatrixView::stride, T, Rows, Cols, Order>;

template <typename Element, typename ShapeType, typename StrideType, Layout Order = Layout::ND>
struct GlobalTensor {
  using DType = Element;
  using RawDType = Element;
  using Shape = ShapeType;
  using Stride = StrideType;

  static constexpr Layout layout = Order;
  static constexpr const int64_t (&staticShape)[5] = ShapeType::staticShape;
  static constexpr const int64_t (&staticStride)[5] = StrideType::staticStride;

  GlobalTensor() = default;
  GlobalTensor(Element* data, const ShapeType& shape = {}, const StrideType& stride = {})
      : data_(data), shape_(shape), stride_(stride) {}

  Element* data() const { return data_; }
  void SetAddr(Element* data) { data_ = data; }

  int64_t GetShape(int dim) const { return shape_.shape[dim]; }
  int64_t GetStride(int dim) const { return stride_.stride[dim]; }

  template <int Dim>
  static constexpr int64_t GetShape() {
    static_assert(staticShape[Dim] != DYNAMIC, "this extent is DYNAMIC: call GetShape(dim)");
    return staticShape[Dim];
  }

  template <int Dim>
  static constexpr int64_t GetStride() {
    static_assert(staticStride[Dim] != DYNAMIC, "this stride is DYNAMIC: call GetStride(dim)");
    return staticStride[Dim];
  }

  template <int... Dims>
  void SetShape(auto... values) {
    static_assert(((staticShape[Dims] == DYNAMIC) && ...), "only a DYNAMIC extent can be set");
    ((shape_.shape[Dims] = values), ...);
  }

  template <int... Dims>
  void SetStride(auto... values) {
    static_assert(((staticStride[Dims] == DYNAMIC) && ...), "only a DYNAMIC stride can be set");
    ((stride_.stride[Dims] = values), ...);
  }

 private:
  Element* data_ = nullptr;
  ShapeType shape_;
  StrideType stride_;
};

template <typename T>
inline constexpr bool is_global_data_v = ascsim::isa::AnyGlobal<T>;

}  // namespace pto
