// How the bursts of a global tensor pair up with those of a tile in the same layout.
#pragma once

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

struct GlobalTransfer {
  Region global;
  Region local;  // as many bursts, one line of the tile apart

  // A DMA instruction covers the innermost repetition.
  int64_t instructions() const {
    return global.repetitions[1].count * global.repetitions[2].count * global.repetitions[3].count;
  }

  template <typename Visit>
  void for_each_burst(const CoreMemory& memory, Visit&& visit) const {
    int64_t local_address = local.base;
    global.for_each_burst([&](int64_t address) {
      visit(memory.at(Space::Gm, address), memory.at(local.space, local_address));
      local_address += local.repetitions[0].stride;
    });
  }
};

// Both regions are marked as read; the caller marks the one that it writes.
GlobalTransfer same_layout_transfer(const TileOperand& tile, const GlobalOperand& global, Architecture architecture);

// The instruction with 4-bit floats, which shapes and strides count singly, restated as the bytes that move.
Instruction in_whole_bytes(const Instruction& instruction);

// `count` steps of `elements` each. Throws unless the count is sane.
Repetition global_steps(const GlobalOperand& global, int64_t count, int64_t elements);

// Throws if the shape is negative, or larger than any buffer.
void require_sane(const GlobalOperand& global);

// Rows of global memory. Throws unless the counts and the pitch are sane.
Region global_rows(const GlobalOperand& global, Access access, int64_t rows, int64_t cols, int64_t pitch);

// The same memory, seen with the last two dimensions exchanged.
GlobalOperand transposed(const GlobalOperand& global);

}  // namespace ascsim::isa
