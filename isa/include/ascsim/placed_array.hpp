// What `__ubuf__ T name[count];` is rewritten to, and likewise for the cube core's buffers.
#pragma once

#include "ascsim/core.hpp"

namespace ascsim::isa {

// A pointer into UB can be followed. One into another buffer names that in its top bits.
inline constexpr int kSpaceShift = 60;

// The arrays of a buffer lie end to end, in the order in which the kernel first reaches them.
void* place_array(Space space, uint32_t bytes);
// Global memory, unless the pointer comes from such an array or leads into this core's UB.
Space space_of_pointer(const volatile void* pointer);

// Each declaration passes a lambda of its own, and so keeps its place.
template <Space In, typename Array, typename Declaration>
Array& placed_array(Declaration /*unique*/) {
  static void* first = nullptr;
  if (first == nullptr) first = place_array(In, sizeof(Array));
  return *static_cast<Array*>(first);
}

}  // namespace ascsim::isa
