// The rules that hold for the tiles of every call, judged by the bytes that its machine instructions touch.
#pragma once

#include <span>
#include <vector>

#include "ascsim/tile_operand.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/region.hpp"

namespace ascsim::isa {

// The number of the fixed part of UB that some calls overwrite without being given it.
inline constexpr uint8_t kHiddenTile = 255;

// These take a TileOperand::number. What is no tile has no end.
int64_t end_of_tile(std::span<const TileOperand> tiles, uint8_t number);
bool is_scratch(std::span<const TileOperand> tiles, uint8_t number);
uint8_t tile_holding(std::span<const TileOperand> tiles, int64_t ub_address);

// Writes that leave their tile, and operands that overwrite each other too early. `accesses` are in program order.
void check_tiles(std::span<const TileOperand> tiles, std::span<const Region> accesses, std::vector<Problem>& problems);

}  // namespace ascsim::isa
