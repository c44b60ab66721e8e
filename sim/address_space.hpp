// Gives allocations their addresses, and keeps host code out of those that stand for a board's memory.
#pragma once

#include <array>
#include <vector>

#include "models/buffers/mapping.hpp"
#include "sim/extent_set.hpp"

namespace ascsim::sim {

// Host code cannot touch guarded memory, except where it is open.
enum class Guard : uint8_t { None, Guarded };

// The host's pages that hold the extent.
Extent pages_of(Extent extent);
void set_protection(Extent pages, int protection);

class AddressSpace {
 public:
  // A slot of zeroed memory: `size` bytes, and the unused ones that keep an overrun out of the next slot. Throws
  // MappingRefused.
  Extent take(isa::Bytes size, Guard guard);
  void give_back(Extent slot);

  // Whether the address is never used again once it is given back. It is so unless the system overrules our choice.
  static bool is_unique(int64_t address);
  // False for nearly all that no AddressSpace ever gave out. A signal handler may call it.
  static bool may_hold(int64_t address);

  bool has_guarded() const { return has_guarded_; }

  // Each makes bytes of one slot accessible until close(). This one opens no byte of another slot.
  void open_pages(Extent extent);
  // This one opens more, and so asks the system seldom.
  void open_widely(Extent extent) {
    if (has_guarded_) open_around(extent);
  }
  // This one also puts zeroes where the slot has been given back. It says whether that worked.
  bool open_or_refill(Extent extent);
  void close();

 private:
  // One mapping, for a single slot or for many small ones.
  struct Block {
    models::Mapping mapping;
    int64_t end;
    Guard guard;
    int64_t slots = 0;
  };
  using Blocks = std::map<int64_t, Block>;  // by address

  Blocks::iterator add_block(int64_t length, Guard guard);
  Blocks::iterator block_at(int64_t address);
  void open_around(Extent extent);

  Blocks blocks_;
  std::array<Extent, 2> shared_room_ = {};  // what is left of the newest shared block, by Guard
  int64_t slots_ = 0;
  bool has_guarded_ = false;
  ExtentSet opened_;
  int64_t openings_ = 0;
  std::vector<models::Mapping> refilled_;
};

}  // namespace ascsim::sim
