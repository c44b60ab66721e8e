// The element types that reductions, expansions and partial operations take on the target chip.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

// The four types of A2/A3's arithmetic, and on A5 those listed.
template <typename T, typename... OnA5>
concept Reducible = OneOf<T, half, float, int16_t, int32_t> || (kTargetIsA5 && OneOf<T, OnA5...>);

template <typename T>
concept Expandable = Reducible<T, bfloat16_t, int8_t, uint8_t, uint16_t, uint32_t>;

template <typename T>
concept Summable = Expandable<T> || Reducible<T, int64_t, uint64_t>;

template <typename T>
concept HasExponential = OneOf<T, half, float>;

template <typename T>
concept HasQuotient = OneOf<T, half, float> || (kTargetIsA5 && Expandable<T>);

// What can be copied without being understood.
template <typename T>
concept Repeatable = sizeof(T) <= (kTargetIsA5 ? 8 : 4);

// SameElements for a pack, which a concept's first parameter cannot take.
template <typename First, typename... Rest>
constexpr bool have_same_elements() {
  return SameElements<First, Rest...>;
}

// Positions have 32 bits, or as many as the values that they go with.
template <typename Position, typename Value>
concept PositionOf = OneOf<Position, int32_t, uint32_t> || (OneOf<Position, int16_t, uint16_t> && sizeof(Value) == 2);

}  // namespace ascsim::isa
