// Where a tile points.
#pragma once

#include "ascsim/automatic.hpp"
#include "ascsim/core.hpp"

namespace ascsim::isa {

// Into UB it is a host pointer whose low 32 bits are the offset; elsewhere, the bare offset.
template <typename Element>
Element* pointer_into(Space space, uint32_t offset) {
  return reinterpret_cast<Element*>((space == Space::Ub ? core_registers.ub_base : 0) + offset);
}

// PTO leaves a new tile's address uninitialised, and kernels count on `tile = Tile(rows)` to change the valid shape
// and keep the address. So an address that was never set overwrites nothing.
template <typename Element>
class TileAddress {
 public:
#ifdef __PTO_AUTO__
  TileAddress(Space space, uint32_t bytes) : own_(space, bytes) { set(pointer_into<Element>(space, own_.stand_in())); }
#else
  constexpr TileAddress(Space /*space*/, uint32_t /*bytes*/) {}
#endif
  TileAddress(const TileAddress&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
  TileAddress& operator=(const TileAddress& other) {
    static_assert(!kIsAutoMode || sizeof(Element) == 0,
                  "in auto mode a tile cannot be assigned to; use TRESHAPE or TSUBVIEW");
    if (other.is_set_ || other.pointer != nullptr) set(other.pointer);
    return *this;
  }

  void set(Element* address) {
    pointer = address;
    is_set_ = true;
  }

  Element* pointer = nullptr;

 private:
  bool is_set_ = false;  // outside UB, offset 0 is the null pointer
#ifdef __PTO_AUTO__
  OwnBytes own_;
#endif
};

}  // namespace ascsim::isa
