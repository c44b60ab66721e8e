// The arithmetic between a matrix and values that are spread over its rows or columns.
#pragma once

#include "ascsim/machine/vector.hpp"
#include "ascsim/tile_operand.hpp"

namespace ascsim::isa::reductions {

struct Combining {
  VectorOpcode opcode;
  bool exponentiates = false;  // the result, as in the EXPDIF forms
};

// A call whose sources have been told apart.
struct Spreading {
  TileOperand dst;
  TileOperand matrix;
  TileOperand values;
  bool matrix_first;
  Combining combining;

  VectorOperation operation(const VectorOperand& to, const VectorOperand& of_matrix, const VectorOperand& of_values,
                            int64_t repeats) const {
    // Where the order does not matter, the library puts the matrix first.
    const bool swaps =
        !matrix_first && (combining.opcode == VectorOpcode::Subtract || combining.opcode == VectorOpcode::Divide);
    return {.opcode = combining.opcode,
            .type = dst.type,
            .dst = to,
            .a = swaps ? of_values : of_matrix,
            .b = swaps ? of_matrix : of_values,
            .repeats = repeats};
  }
};

}  // namespace ascsim::isa::reductions
