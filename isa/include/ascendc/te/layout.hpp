// AscendC::Te's layouts: a shape and a stride, which are tuples of numbers nested in the same way.
#pragma once

#include "ascendc/types.hpp"

namespace ascsim::ascendc {

template <typename T>
concept Nested = requires { std::tuple_size<T>::value; };

template <size_t... Path, typename T>
  requires(sizeof...(Path) == 0)
constexpr T part_at(const T& whole) {
  return whole;
}
template <size_t First, size_t... Rest, typename T>
constexpr auto part_at(const T& whole) {
  return part_at<Rest...>(std::get<First>(whole));
}

// Calls `use` with an integral_constant for each place of the tuple.
template <Nested T, typename Use>
constexpr auto with_places(const Use& use) {
  return [&]<size_t... Place>(std::index_sequence<Place...>) {
    return use(std::integral_constant<size_t, Place>{}...);
  }(std::make_index_sequence<std::tuple_size_v<T>>{});
}

template <typename T>
constexpr int64_t elements_in(const T& shape) {
  if constexpr (Nested<T>) {
    return std::apply([](const auto&... parts) { return (elements_in(parts) * ... * int64_t{1}); }, shape);
  } else {
    return static_cast<int64_t>(shape);
  }
}

template <typename T>
constexpr size_t nesting_of() {
  if constexpr (Nested<T>) {
    size_t deepest = 0;
    const auto take = [&](size_t depth) { deepest = depth > deepest ? depth : deepest; };
    with_places<T>([&](auto... place) { (take(nesting_of<std::tuple_element_t<decltype(place)::value, T>>()), ...); });
    return deepest + 1;
  } else {
    return 0;
  }
}

// Calls `use(extent, stride)` for each number of the shape, in order.
template <typename T, typename U, typename Use>
constexpr void for_each_extent(const T& shape, const U& stride, const Use& use) {
  if constexpr (Nested<T>) {
    with_places<T>([&](auto... place) { (for_each_extent(get<place>(shape), get<place>(stride), use), ...); });
  } else {
    use(static_cast<int64_t>(shape), static_cast<int64_t>(stride));
  }
}

// One number for several extents counts through the first of them fastest, and may run past the last.
template <typename Place, typename T, typename U>
constexpr int64_t offset_at(const Place& coord, const T& shape, const U& stride) {
  if constexpr (Nested<Place>) {
    return with_places<Place>(
        [&](auto... place) { return (offset_at(get<place>(coord), get<place>(shape), get<place>(stride)) + ...); });
  } else {
    int64_t offset = 0, rest = static_cast<int64_t>(coord), last_extent = 1, last_step = 0;
    for_each_extent(shape, stride, [&](int64_t extent, int64_t step) {
      offset += rest % last_extent * last_step;
      rest /= last_extent;
      last_extent = extent > 0 ? extent : 1;
      last_step = step;
    });
    return offset + rest * last_step;
  }
}

// A window ends where the shape does. Where one number stands for (inner, outer), the window has whole inner extents.
template <typename T, typename Place, typename Window>
constexpr auto cut_to(const T& shape, const Place& coord, const Window& window) {
  if constexpr (Nested<Place>) {
    return with_places<Place>([&](auto... place) {
      return std::make_tuple(cut_to(get<place>(shape), get<place>(coord), get<place>(window))...);
    });
  } else {
    const int64_t left = elements_in(shape) - static_cast<int64_t>(coord), wanted = elements_in(window);
    const int64_t size = wanted < left ? wanted : left;
    if constexpr (Nested<T>) {
      const int64_t inner = elements_in(get<0>(shape));
      return std::make_tuple(get<0>(shape), (size + inner - 1) / inner);
    } else {
      return size;
    }
  }
}

// The strides of a shape without gaps, whose last extent runs fastest. `span` is that of the whole.
template <typename T>
constexpr auto dense_strides(const T& shape, int64_t& span) {
  if constexpr (Nested<T>) {
    return with_places<T>([&](auto... place) {
      return std::tuple<decltype(dense_strides(get<place>(shape), span))...>{dense_strides(get<place>(shape), span)...};
    });
  } else {
    return span /= shape > 0 ? static_cast<int64_t>(shape) : 1;
  }
}

// A tuple that is left with one tuple becomes that.
template <size_t... Dropped, typename T>
constexpr auto without(const T& whole) {
  const auto kept = [&](auto place) {
    if constexpr (((place == Dropped) || ...)) {
      return std::tuple<>{};
    } else {
      return std::make_tuple(get<place>(whole));
    }
  };
  const auto rest = with_places<T>([&](auto... place) { return std::tuple_cat(kept(place)...); });
  using Rest = std::remove_const_t<decltype(rest)>;
  if constexpr (std::tuple_size_v<Rest> == 1 && nesting_of<Rest>() > 1) {
    return get<0>(rest);
  } else {
    return rest;
  }
}

}  // namespace ascsim::ascendc

namespace AscendC {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_TUPLE(name)                    \
  template <typename... Parts>                \
  using name = std::tuple<Parts...>;          \
  template <typename... Parts>                \
  constexpr auto Make##name(Parts... parts) { \
    return name<Parts...>(parts...);          \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_TUPLE(Coord)
ASCSIM_TUPLE(Shape)
ASCSIM_TUPLE(Stride)
#undef ASCSIM_TUPLE

}  // namespace AscendC

namespace AscendC::Te {

using AscendC::Coord, AscendC::Shape, AscendC::Stride;
using AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride;

#define ASCSIM_NUMBER(value) using _##value = Std::Int<value>;
// clang-format off
ASCSIM_NUMBER(0) ASCSIM_NUMBER(1) ASCSIM_NUMBER(2) ASCSIM_NUMBER(3) ASCSIM_NUMBER(4) ASCSIM_NUMBER(5) ASCSIM_NUMBER(6)
ASCSIM_NUMBER(7) ASCSIM_NUMBER(8) ASCSIM_NUMBER(9) ASCSIM_NUMBER(10) ASCSIM_NUMBER(16) ASCSIM_NUMBER(24) ASCSIM_NUMBER(32)
ASCSIM_NUMBER(64) ASCSIM_NUMBER(128) ASCSIM_NUMBER(256) ASCSIM_NUMBER(512) ASCSIM_NUMBER(1024) ASCSIM_NUMBER(2048)
ASCSIM_NUMBER(4096)
#undef ASCSIM_NUMBER

// `Info` is void, or a tuple of the pattern and the trait that made it.
template <typename T, typename U, typename Info = void>
class Layout {
  // clang-format on
 public:
  using InfoType = Info;
  static constexpr size_t depth = ascsim_c::nesting_of<T>(), rank = std::tuple_size_v<T>;

  constexpr Layout(const T& shape = {}, const U& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  template <size_t... Path>
  constexpr auto Shape() const {
    return ascsim_c::part_at<Path...>(shape_);
  }
  template <size_t... Path>
  constexpr auto Stride() const {
    return ascsim_c::part_at<Path...>(stride_);
  }
  template <size_t... Path>
  constexpr auto Get() const {
    return ascsim_c::part_at<Path...>(std::tuple<T, U>(shape_, stride_));
  }
  template <size_t... Path>
  constexpr size_t Rank() const {
    using Part = decltype(Shape<Path...>());
    return std::tuple_size_v<std::conditional_t<ascsim_c::Nested<Part>, Part, std::tuple<Part>>>;
  }
  template <size_t... Path>
  constexpr int64_t Size() const {
    return ascsim_c::elements_in(Shape<Path...>());
  }
  template <size_t... Path>
  constexpr int64_t Capacity() const {
    int64_t most = 0;
    ascsim_c::for_each_extent(Shape<Path...>(), Stride<Path...>(),
                              [&](int64_t extent, int64_t step) { most = Std::max(most, extent * step); });
    return most;
  }
  template <typename Place>
  constexpr int64_t operator()(const Place& coord) const {
    return ascsim_c::offset_at(coord, shape_, stride_);
  }

 private:
  T shape_;
  U stride_;
};

template <typename T>
concept AnyLayout = requires { typename T::InfoType; };

template <typename Info = void, typename T, typename U>
constexpr auto MakeLayout(const T& shape, const U& stride) {
  return Layout<T, U, Info>(shape, stride);
}
template <typename T>
constexpr auto MakeLayout(const T& shape) {
  int64_t span = ascsim_c::elements_in(shape);
  return MakeLayout(shape, ascsim_c::dense_strides(shape, span));
}

template <typename Place, typename T, typename U>
constexpr int64_t Crd2Idx(const Place& coord, const T& shape, const U& stride) {
  return ascsim_c::offset_at(coord, shape, stride);
}
constexpr int64_t Crd2Idx(const auto& coord, const AnyLayout auto& layout) { return layout(coord); }

template <size_t... Path, ascsim_c::Nested T>
constexpr auto Get(const T& tuple) {
  return ascsim_c::part_at<Path...>(tuple);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_OF_LAYOUT(name, ...)          \
  template <size_t... Path, AnyLayout Given> \
  constexpr auto name(const Given& layout) { \
    return __VA_ARGS__;                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_OF_LAYOUT(GetShape, layout.template Shape<Path...>())
ASCSIM_OF_LAYOUT(GetStride, layout.template Stride<Path...>())
ASCSIM_OF_LAYOUT(Rank, layout.template Rank<Path...>())
ASCSIM_OF_LAYOUT(Size, layout.template Size<Path...>())
ASCSIM_OF_LAYOUT(Capacity, layout.template Capacity<Path...>())
ASCSIM_OF_LAYOUT(Get, MakeLayout(GetShape<Path...>(layout), GetStride<Path...>(layout)))
ASCSIM_OF_LAYOUT(Select, MakeLayout(MakeShape(GetShape<Path>(layout)...), MakeStride(GetStride<Path>(layout)...)))
ASCSIM_OF_LAYOUT(Cosize, Crd2Idx(Size<Path...>(layout) - 1, GetShape<Path...>(layout), GetStride<Path...>(layout)) + 1)
ASCSIM_OF_LAYOUT(Coshape, Cosize<Path...>(layout))
ASCSIM_OF_LAYOUT(Squeeze, MakeLayout<typename Given::InfoType>(ascsim_c::without<Path...>(layout.Shape()),
                                                               ascsim_c::without<Path...>(layout.Stride())))
#undef ASCSIM_OF_LAYOUT

}  // namespace AscendC::Te
