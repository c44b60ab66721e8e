// The ways in which a rectangle gets from one tile in UB to another.
#pragma once

#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa {

struct RectangleCopy {
  TileOperand to;
  TileOperand from;
  Rectangle target;
  Rectangle window;
};

inline int64_t elements_per_block(const TileOperand& tile) { return kBlockBytes / size_of(tile.type); }

// vcopy with a repeat for each row, where count mode is on and the mask has the length of a row.
void copy_rows_counted(Lowering& out, DType type, Rows to, Rows from, int64_t rows, int64_t source_block_stride = 1);

// The scalar unit loads and stores each element of ND or NZ tiles. Flags around it are the caller's.
void copy_by_scalar_unit(Lowering& out, const RectangleCopy& copy);

// The same, in its turn among the vector instructions.
void copy_between_vector_work(Lowering& out, const RectangleCopy& copy);

// A5's vector stores space NZ strips by the valid rows, whatever the tile's capacity.
TileOperand as_scattered(const TileOperand& tile);

// A vector function of A5, which throws if a rectangle leaves its tile.
void copy_by_function(Lowering& out, const RectangleCopy& copy);

}  // namespace ascsim::isa
