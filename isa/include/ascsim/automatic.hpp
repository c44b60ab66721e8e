// How kernel code leaves the placement of its tiles, and its flags, to ascsim. Auto mode and `.pto` text both use it.
#pragma once

#include <cstdint>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

#ifdef __PTO_AUTO__
inline constexpr bool kIsAutoMode = true;
#else
inline constexpr bool kIsAutoMode = false;
#endif

// From here to the end of the block, the flags and barriers that the data needs are inserted. The kernel's own still
// act.
void insert_flags();

// Returns a stand-in for the address of a tile of so many bytes, to which offsets may be added. The tile gets its real
// address at its first use, and gives it up after its last. An empty site is found from the call stack.
uint32_t new_tile(Space space, uint32_t bytes, Site declared);
// These take any address within the tile. Once it is released as often as it was made and retained, it is not used
// again.
void retain_tile(uint32_t stand_in);
void release_tile(uint32_t stand_in);

// Keeps placed tiles out of bytes that the kernel, or another core, will address by itself.
void reserve_bytes(Space space, uint32_t first, uint32_t bytes, Site declared);

// The bytes that a tile variable owns in auto mode. Copies of the tile share them.
class OwnBytes {
 public:
  OwnBytes(Space space, uint32_t bytes) : stand_in_((insert_flags(), new_tile(space, bytes, {}))) {}
  OwnBytes(const OwnBytes& other) : stand_in_(other.stand_in_) { retain_tile(stand_in_); }
  OwnBytes& operator=(const OwnBytes&) = delete;
  ~OwnBytes() { release_tile(stand_in_); }

  uint32_t stand_in() const { return stand_in_; }

 private:
  uint32_t stand_in_;
};

}  // namespace ascsim::isa
