// What the lowerings of reductions, expansions and partial operations have in common.
#pragma once

#include "isa/machine/vector/reduction.hpp"
#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa::reductions {

constexpr int64_t lanes_per_block(DType type) { return kBlockBytes / size_of(type); }

constexpr bool has_valid_shape_of(const TileOperand& tile, const TileOperand& other) {
  return tile.valid_rows == other.valid_rows && tile.valid_cols == other.valid_cols;
}

// Whether the type says so, which is all that a library can go by while it is compiled.
constexpr bool has_full_rows(const TileOperand& tile) { return tile.static_cols && tile.valid_cols == tile.cols; }
constexpr bool is_full(const TileOperand& tile) {
  return has_full_rows(tile) && tile.static_rows && tile.valid_rows == tile.rows;
}

// In a column-major tile, the rows start one element apart.
Rows rows_of(const TileOperand& tile);
// The same rows, from some bytes further right.
inline Rows shifted(const Rows& rows, int64_t bytes) { return {rows.first + bytes, rows.pitch}; }
inline Address start_of(const Rows& rows, int64_t row) { return rows.first + row * rows.pitch; }
// With a repeat for each row, from `row` on.
inline VectorOperand going_down(const Rows& rows, int64_t row = 0) {
  return {start_of(rows, row), 1, rows.pitch / kBlockBytes};
}

// So many bytes of each row, which need no more alignment than an element of `type`.
Region elements_of(const Rows& rows, Access access, int64_t count, int64_t bytes, DType type);

// Calls visit(first, count) for each 255 rows, and then for the rest even if there is none.
template <typename Visit>
void for_each_group_of_rows(int64_t rows, Visit visit) {
  for (int64_t first = 0; first <= rows; first += kMostRepeats) visit(first, std::min(kMostRepeats, rows - first));
}

void begin_counting(Lowering& out, int64_t elements);
void end_counting(Lowering& out);

// One burst, to the end of the last block.
void copy_blocks(Lowering& out, const Address& dst, const Address& source, int64_t bytes);

// Reduces rows of at most one repeat, each by one repeat, and ends with a barrier. `whole` is the instruction for all
// of them. A mask that is not counted stays set.
void reduce_short_rows(Lowering& out, VectorReduction whole, int64_t cols, int64_t result_pitch);

// Warns if the valid shape of a result promises more rows, or columns, than the source gives it.
void require_filled(Lowering& out, int64_t valid, int64_t written, std::string_view lines);

// Where each row of the source has its own row in `tmp`, which must hold so many bytes.
void require_scratch_rows(Lowering& out, const Rows& tmp, int64_t rows, int64_t bytes, DType type);

// For the sources of an expansion: the library takes the second for the matrix unless the first has the result's shape.
void report_mistaken_matrix(Lowering& out, const TileOperand& dst, const TileOperand& matrix);

}  // namespace ascsim::isa::reductions
