// C++ element types and values, as the records name them.
#pragma once

#include "ascsim/definition.hpp"
#include "ascsim/scalar_types.hpp"

namespace ascsim::isa {

template <typename T, typename... Choices>
concept OneOf = (std::is_same_v<std::remove_cv_t<T>, Choices> || ...);

template <typename T>
concept Real = OneOf<T, float, half, bfloat16_t>;

template <typename T>
consteval DType dtype_of() {
  if constexpr (Real<T>) {
    return OneOf<T, float> ? DType::F32 : OneOf<T, half> ? DType::F16 : DType::BF16;
  } else if constexpr (requires { T::kFormat; }) {
    return T::kFormat;
  } else {
    static_assert(std::is_integral_v<T>, "ascsim supports integer, half, bfloat16_t and float elements");
    // The integer types are listed by width, signed first.
    return static_cast<DType>(2 * __builtin_ctz(sizeof(T)) + int{std::is_unsigned_v<T>});
  }
}

template <typename T>
constexpr uint64_t bits_of(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else if constexpr (sizeof(T) == 1) {
    return value.storage;
  } else if constexpr (sizeof(T) == 2) {
    return value.bits();
  } else {
    return __builtin_bit_cast(uint32_t, value);
  }
}

template <typename T>
constexpr ScalarOperand scalar_operand(T value) {
  return {bits_of(value), true};
}

}  // namespace ascsim::isa
