// AscendC::Te's tensors: a pointer that knows its buffer, and a layout.
#pragma once

#include "ascendc/te/patterns.hpp"
#include "ascsim/placed_array.hpp"

namespace AscendC::Te {

namespace Location {
template <ascsim_c::Space In>
using Buffer = std::integral_constant<ascsim_c::Space, In>;
using GM = Buffer<ascsim_c::Space::Gm>;
using UB = Buffer<ascsim_c::Space::Ub>;
using L1 = Buffer<ascsim_c::Space::L1>;
using L0A = Buffer<ascsim_c::Space::L0a>;
using L0B = Buffer<ascsim_c::Space::L0b>;
using L0ScaleA = Buffer<ascsim_c::Space::LeftScales>;
using L0ScaleB = Buffer<ascsim_c::Space::RightScales>;
using L0C = Buffer<ascsim_c::Space::L0c>;
using BIAS = Buffer<ascsim_c::Space::Bias>;
using FIXBUF = Buffer<ascsim_c::Space::Scaling>;
}  // namespace Location

enum class CacheMode : uint8_t { CACHE_MODE_NORMAL, CACHE_MODE_DISABLE = 4, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };

// It is the tensor's engine too.
template <typename T>
struct MemPtr {
  T* Get() const {
    return space == ascsim_c::Space::Gm ? reinterpret_cast<T*>(address)
                                        : ascsim_c::pointer_into<T>(space, static_cast<uint32_t>(address));
  }
  MemPtr Begin() const { return *this; }
  uint8_t GetCacheMode() const { return static_cast<uint8_t>(cache_mode); }
  MemPtr operator+(int64_t elements) const {
    return {space, address + ascsim_c::bytes_of<T>(static_cast<uint64_t>(elements)), cache_mode};
  }
  T& operator[](int64_t index) const { return Get()[index]; }
  T& operator*() const { return *Get(); }

  ascsim_c::Space space = ascsim_c::Space::Gm;
  uint64_t address = 0;
  CacheMode cache_mode = CacheMode::CACHE_MODE_NORMAL;
};

template <typename Where, typename T>
MemPtr<T> MakeMemPtr(T* pointer) {
  return {Where::value, reinterpret_cast<uintptr_t>(pointer)};
}
template <typename Where, typename T, std::convertible_to<uint64_t> Offset>
MemPtr<T> MakeMemPtr(Offset bytes) {
  return {Where::value, static_cast<uint64_t>(bytes)};
}
template <int = 0, typename T>
MemPtr<T> MakeMemPtr(T* pointer) {
  return {ascsim_c::space_of_pointer(pointer), reinterpret_cast<uintptr_t>(pointer)};
}

template <typename T, AnyLayout Order>
class Tensor {
 public:
  using elementType = T;
  using valueType = std::remove_cv_t<T>;
  using layoutType = Order;
  static constexpr size_t rank = Order::rank;

  Tensor() = default;
  Tensor(MemPtr<T> first, const Order& layout) : first_(first), layout_(layout) {}

  MemPtr<T> Data() const { return first_; }
  MemPtr<T> Engine() const { return first_; }
  const Order& Layout() const { return layout_; }
  auto Shape() const { return layout_.Shape(); }
  auto Stride() const { return layout_.Stride(); }
  int64_t Size() const { return layout_.Size(); }
  int64_t Capacity() const { return layout_.Capacity(); }
  T& operator[](const auto& coord) const { return first_[layout_(coord)]; }

  template <typename Place, typename Window>
  auto Slice(const Place& coord, const Window& window) const {
    if constexpr (AnyLayout<Window>) {
      return Slice(coord, window.Shape());
    } else {
      const auto cut = MakeLayout<typename Order::InfoType>(ascsim_c::cut_to(Shape(), coord, window), Stride());
      return Tensor<T, std::remove_const_t<decltype(cut)>>(first_ + layout_(coord), cut);
    }
  }
  auto operator()(const auto& coord, const auto& window) const { return Slice(coord, window); }
  auto operator()(const auto& coord) const { return Slice(coord, Shape()); }

  // Of the hints, only the one that goes past L2 changes anything here.
  template <typename Mode>
  void SetL2CacheHint(Mode mode) {
    first_.cache_mode = mode == Mode::CACHE_MODE_DISABLE ? CacheMode::CACHE_MODE_DISABLE : CacheMode::CACHE_MODE_NORMAL;
  }

  ascsim_c::Matrix ascsim_matrix() const {
    static_assert(!std::is_void_v<typename Order::InfoType>,
                  "this call needs a layout with a pattern; make it with MakeFrameLayout or MakePatternLayout");
    using Pattern = GetLayoutPattern<Order>;
    const bool is_uncached = first_.cache_mode == CacheMode::CACHE_MODE_DISABLE;
    return {first_.space, Pattern::kHasScales ? ascsim_c::DType::U16 : ascsim_c::stored_type<valueType>(),
            first_.address | (is_uncached ? ascsim_c::kUncachedOffset : 0),
            ascsim_c::frame_of<Pattern, valueType>(Shape(), Stride())};
  }

 private:
  MemPtr<T> first_;
  Order layout_;
};

template <typename T, AnyLayout Order>
Tensor<T, Order> MakeTensor(MemPtr<T> first, const Order& layout) {
  return {first, layout};
}
template <typename T, ascsim_c::Nested... Parts>
auto MakeTensor(MemPtr<T> first, const Parts&... shape_and_stride) {
  return MakeTensor(first, MakeLayout(shape_and_stride...));
}

template <typename T, typename Order>
auto Slice(const Tensor<T, Order>& tensor, const auto& coord, const auto& window) {
  return tensor.Slice(coord, window);
}

template <size_t... Dimensions, typename T, typename Order>
auto Squeeze(const Tensor<T, Order>& tensor) {
  return MakeTensor(tensor.Data(), Squeeze<Dimensions...>(tensor.Layout()));
}
template <typename Given, ascsim_c::Nested Marks>
void Squeeze(const Given& /*given*/, const Marks& /*marks*/) {
  static_assert(sizeof(Given) == 0, "ascsim does not support Squeeze by a pattern; name the dimensions, as Squeeze<0>");
}

}  // namespace AscendC::Te
