// Where a tile points.
#pragma once

namespace ascsim::isa {

// PTO leaves a new tile's address uninitialised, and kernels count on `tile = Tile(rows)` to change the valid shape
// and keep the address. So an address that was never set overwrites nothing.
template <typename Element>
class TileAddress {
 public:
  TileAddress() = default;
  TileAddress(const TileAddress&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
  TileAddress& operator=(const TileAddress& other) {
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
};

}  // namespace ascsim::isa
