// A vector core's tensors in UB, on their way to and from its cube through global memory.
#pragma once

#include "isa/matmul/issuer.hpp"
#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

// Stores an operand of so many bytes that lies in UB, and has it name the copy.
void stage(const Issuer& issuer, Operand& operand, int64_t bytes);

// Lines of a result, in bytes. They lie `pitch` apart at both ends.
struct Lines {
  int64_t offset, count, bytes, pitch;
};

// The lines of a tile, or of a whole part of C.
Lines lines_of(const Product& product, const Tile& tile, int64_t pitch);
void bring_into_ub(const Issuer& issuer, uint64_t from, const MatrixPlace& to, const Lines& lines, bool is_awaited);

}  // namespace ascsim::ascendc
