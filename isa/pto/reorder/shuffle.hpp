// What the instructions that reorder share: loops over single elements, and their view of a tile.
#pragma once

#include <optional>

#include "isa/machine/reorder/instructions.hpp"
#include "isa/pto/vector/loops.hpp"

namespace ascsim::isa {

// Nested loops that copy elements within UB, or without a source write zeros.
struct Shuffle {
  struct Loop {
    int64_t count = 1;
    int64_t dst_stride = 0;  // in elements
    int64_t source_stride = 0;
  };

  int64_t element_bytes;
  Address dst;
  std::optional<Address> source;
  std::array<Loop, 4> loops;     // innermost first
  bool starts_at_blocks = true;  // as a vector function demands, unless a pattern or padding has moved its start

  int64_t elements() const;
};

// As a loop of the scalar unit, without any flag.
void emit_scalar_loop(Lowering& out, const Shuffle& shuffle);
// The same, after the vector work so far and before what follows.
void emit_between_vector_work(Lowering& out, const Shuffle& shuffle);
// As one vector function of A5.
void emit_function(Lowering& out, const std::vector<Shuffle>& shuffles, VectorSteps steps);

// The whole blocks that hold so many bytes, by the vector pipe of either generation.
void copy_blocks(Lowering& out, const Address& dst, const Address& source, int64_t bytes);

inline int64_t capacity_in_bytes(const TileOperand& tile) {
  return int64_t{tile.rows} * tile.cols * size_of(tile.type);
}

// For an instruction that takes any tile as row-major. Reports one that this misreads.
TileOperand as_rows(Lowering& out, TileOperand tile);

// Reports rows of a result that are wider than its tile's.
void require_room(Lowering& out, const TileOperand& dst, const Rectangle& result);

}  // namespace ascsim::isa
