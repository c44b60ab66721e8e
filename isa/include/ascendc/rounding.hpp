// Helpers of the vendor's library that kernels borrow, and often define again. Theirs win a tie with these.
#pragma once

#include "ascendc/types.hpp"

namespace AscendC {

template <typename T, typename... None>
constexpr T CeilAlign(T value, T step, None... /*none*/) {
  return step == 0 ? 0 : static_cast<T>(Std::ceil_align(value, step));
}

// Arguments of two types come to these, and are cut to 16 bits as on a board.
template <int = 0>
constexpr uint16_t CeilDiv(ascsim_c::Field value, ascsim_c::Field step) {
  return static_cast<uint16_t>(CeilDivision(static_cast<uint16_t>(value), static_cast<uint16_t>(step)));
}
template <int = 0>
constexpr uint16_t CeilAlign(ascsim_c::Field value, ascsim_c::Field step) {
  return static_cast<uint16_t>(CeilDiv(value, step) * static_cast<uint16_t>(step));
}

}  // namespace AscendC
