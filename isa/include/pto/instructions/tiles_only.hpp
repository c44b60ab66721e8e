// The wrapper of an instruction whose record is nothing but its tiles, in their order.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

template <const Signature& Row, typename Record, typename... Tiles>
pto::RecordEvent issue_on_tiles(DefinitionOf<Record> definition, const Call& call, const Tiles&... tiles) {
  ASCSIM_ENFORCE(Row, Record{static_operand<Tiles>()...});
  return issue(definition, {operand(tiles)...}, call);
}

// Positions have 32 bits or, beside values of 16 bits, may have as many.
constexpr void require_positions(Rules& rules, const TileOperand& positions, const TileOperand& values) {
  using namespace types;
  const bool may_be_narrow = !values.is_absent() && (set_of(values.type) & (kInt16 | kF16 | kBF16)) != 0;
  rules.require_elements(positions, {may_be_narrow ? kInt16 | kInt32 : kInt32});
}

}  // namespace ascsim::isa

// In a wrapper that ends in ASCSIM_EVENTS. The rest are the tiles.
#define ASCSIM_ON_TILES(id, ...) \
  ::ascsim::isa::issue_on_tiles<::ascsim::isa::signatures::id>(::ascsim::isa::ops::id, ASCSIM_CALL, __VA_ARGS__)
