// One core's end of the pipe between a cube core and its vector cores. It is TPipe with its figures given at run time.
#pragma once

#include <array>

#include "ascsim/tile_operand.hpp"

namespace ascsim::isa::text {

// Signals to the other kind of core: FFTS on A2/A3, and the intra-block flags on A5.
struct OtherCores {
  Architecture architecture = Architecture::A2A3;
  bool both = true;  // only A5 can leave out the second vector core

  void signal(int pipe, int id, Site site) const;
  void wait(int pipe, int id, Site site) const;
};

enum class Split : uint8_t { None, UpDown, LeftRight };

struct Ring {
  static constexpr int kToVector = 1, kToCube = 2, kBothWays = 3;

  Architecture architecture = Architecture::A2A3;
  int directions = 0;  // none until the pipe is initialised
  uint32_t slot_bytes = 0;
  int id = 0;
  uint32_t slots = 0;
  uint32_t local_slots = 0;            // in the receiver's buffer
  const void* global_slots = nullptr;  // on A2/A3, and for a pipe of views
  GlobalOperand entry_view = {};
  uint32_t ub_slots = 0;
  uint32_t l1_slots = 0;
  Site declared;
  bool inserts_barriers = false;  // the kernel has no flags of its own

  uint32_t pushed = 0;
  uint32_t popped = 0;
  uint32_t freed = 0;
  uint32_t returns_taken = 0;
  Split push_split = Split::None;
  bool is_used_off_pipe = false;

  int64_t global_bytes() const { return int64_t{slots} * slot_bytes * (directions == kBothWays ? 2 : 1); }

  // A pipe of views moves nothing itself: the kernel stores to an entry and loads from it.
  GlobalOperand allocate_view(GlobalOperand view, Split split, Site site);
  void push_view(Split split, Site site);
  GlobalOperand pop_view(GlobalOperand view, Split split, Site site);
  void free_view(Split split, Site site);

  // A window has its parent's pitch, and `own` its own shape.
  void push(const TileOperand& tile, const TileOperand& own, Split split, Site site);
  // Aims the tile at its slot.
  void pop(TileOperand& tile, Split split, Site site);
  void free(Split split, Site site);
  // A5's handshake holds the vector pipe alone. This orders another pipe's use of a tile, if that lies in a slot.
  void admit_other_pipe(const TileOperand& tile, Site site);
  // Takes the returns of space that no push has waited for, so that no signal outlives the block.
  void close();
};

// Each takes four of the signals between the cores.
struct Rings {
  static constexpr int kCount = 4;

  std::array<Ring, kCount> by_id;

  void admit_other_pipe(const TileOperand& tile, Site site) {
    for (Ring& ring : by_id) ring.admit_other_pipe(tile, site);
  }
  void close() {
    for (Ring& ring : by_id) ring.close();
  }
};

}  // namespace ascsim::isa::text
