// Where a machine instruction finds an operand.
#pragma once

#include <cstdint>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

struct Address {
  int64_t offset = 0;  // in bytes; in global memory, from the call's `global`
  Space space = Space::Ub;
  Owner owner = Owner::Issuer;
  uint8_t tile = 0;  // the TileOperand::number that it was derived from, if any

  constexpr Address operator+(int64_t bytes) const { return {offset + bytes, space, owner, tile}; }
};

// The low 32 bits of a pointer into a buffer are its offset there.
inline Address address_in(Space space, const volatile void* pointer) {
  return {static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer)), space};
}

// As a record's member `global`, the pointer that its addresses in global memory count from.
struct GlobalPointer {
  const void* data = nullptr;
};

inline GlobalPointer global_pointer(const volatile void* pointer) { return {const_cast<const void*>(pointer)}; }

}  // namespace ascsim::isa
