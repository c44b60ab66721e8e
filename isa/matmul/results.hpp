// The way of a tile's sums out of L0C.
#pragma once

#include "isa/matmul/moves.hpp"

namespace ascsim::ascendc {

struct Sums {
  int64_t address = 0;
  int64_t rows = 0, cols = 0;  // with their padding
  bool has_unit_flag = false;
};

// Whether FixPipe reads every block of L0C that the cube writes for the tile.
bool is_stored_whole(const Product& product, const Tile& tile, const Sums& sums);
int64_t dense_bytes(const Product& product, const Tile& tile, Space space);

// Some columns of the bias or of the scales, into L1.
void load_row(const Issuer& issuer, const Operand& row, const Interval& cols, int64_t address);
void store_sums(const Issuer& issuer, const Product& product, const Tile& tile, const Sums& sums, const Result& result,
                int64_t scales_in_l1);

}  // namespace ascsim::ascendc
