// What the vector calls share: which elements take part, and where an operand keeps them.
#pragma once

#include "ascendc/vector_params.hpp"
#include "ascsim/machine/vector.hpp"

namespace ascsim::ascendc {

struct Lanes {
  enum class Form : uint8_t { Count, FirstOfRepeat, Bits };

  Form form = Form::Count;
  bool sets_mask = true;  // or else the core's mask applies as it is
  uint64_t low = 0;
  uint64_t high = 0;
  int64_t repeats = 1;
};

constexpr Lanes counted(int64_t count, bool sets_mask = true) {
  return {Lanes::Form::Count, sets_mask, static_cast<uint32_t>(count)};
}

// A call's `mask`: a number of lanes, or two words of bits.
class Mask {
 public:
  template <typename Number>
    requires std::is_convertible_v<Number, uint64_t>
  Mask(Number lanes) : form_(Lanes::Form::FirstOfRepeat), low_(static_cast<uint64_t>(lanes)) {}
  template <size_t Words>
  Mask(const uint64_t (&bits)[Words]) : low_(bits[0]), high_(Words > 1 ? bits[Words > 1 ? 1 : 0] : 0) {}
  template <typename Pointer>
    requires std::is_pointer_v<Pointer>
  Mask(const Pointer& bits) : low_(bits[0]), high_(bits[1]) {}

  Lanes times(int64_t repeats, bool sets_mask) const { return {form_, sets_mask, low_, high_, repeats}; }

 private:
  Lanes::Form form_ = Lanes::Form::Bits;
  uint64_t low_;
  uint64_t high_ = 0;
};

// Strides count blocks. In a count form they are worked out from the types.
struct Strided {
  Tensor tensor = {};
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;
};

// A source may be a tensor, a number, or on the 950 a tensor's first element.
struct Source {
  enum class Kind : uint8_t { Absent, Tensor, Scalar, FirstElement };

  Kind kind = Kind::Absent;
  Strided operand = {};
};

template <typename T>
Source source_of(const AscendC::LocalTensor<T>& tensor, int64_t block_stride = 1, int64_t repeat_stride = 8) {
  return {Source::Kind::Tensor, {tensor, block_stride, repeat_stride}};
}

// For the calls that take a tensor and a scalar, in either order.
struct MixedSources {
  Source a;
  Source b;
  ScalarOperand scalar;
};

template <typename Left, typename Right>
MixedSources mixed_sources(const Left& left, const Right& right, int scalar_tensor, int64_t block_stride = 1,
                           int64_t repeat_stride = 8) {
  constexpr bool kLeftIsTensor = std::is_convertible_v<Left, Tensor>,
                 kRightIsTensor = std::is_convertible_v<Right, Tensor>;
  static_assert(kOn950 || (kLeftIsTensor && !kRightIsTensor), "on A2/A3 this call takes a tensor and then a scalar");
  if constexpr (kLeftIsTensor && kRightIsTensor) {
    MixedSources both{source_of(left, block_stride, repeat_stride), source_of(right, block_stride, repeat_stride), {}};
    (scalar_tensor == 0 ? both.a : both.b).kind = Source::Kind::FirstElement;
    return both;
  } else if constexpr (kLeftIsTensor) {
    return {source_of(left, block_stride, repeat_stride),
            {Source::Kind::Scalar},
            scalar_of(static_cast<typename Left::PrimType>(right))};
  } else {
    return {{Source::Kind::Scalar},
            source_of(right, block_stride, repeat_stride),
            scalar_of(static_cast<typename Right::PrimType>(left))};
  }
}

// The element types that a call takes. The 950 has more of each.
template <typename T>
concept Reals = OneOf<AscendC::PrimT<T>, half, float> || (kOn950 && OneOf<AscendC::PrimT<T>, bfloat16_t>);
template <typename T>
concept Integers = std::is_integral_v<AscendC::PrimT<T>> &&
                   (kOn950 || sizeof(AscendC::PrimT<T>) == 2 || sizeof(AscendC::PrimT<T>) == 4);
template <typename T>
concept Numbers = Reals<T> || (Integers<T> && (kOn950 || std::is_signed_v<AscendC::PrimT<T>>));
template <typename T>
concept Bits = kOn950 || sizeof(AscendC::PrimT<T>) == 2 || sizeof(AscendC::PrimT<T>) == 4;
template <typename T>
concept Quotients = Reals<T> || (kOn950 && Integers<T>);

}  // namespace ascsim::ascendc

#define ASCSIM_TAKES_ELEMENTS(name, Kind, T) \
  static_assert(::ascsim::ascendc::Kind<T>, #name " does not take elements of this type on this chip")
#define ASCSIM_MASK_AND_REPEATS const ascsim_c::Mask &mask, ascsim_c::Field repeats
#define ASCSIM_MASKED mask.times(repeats, isSetMask)
