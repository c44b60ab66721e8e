// The operations that copy between global memory and UB or L1.
#pragma once

#include "isa/text/instructions/table.hpp"

namespace ascsim::isa::text::tiles {

void add_copies(Table& table);

// pto.tstore of a vec or a mat tile.
Issuer store_plain_tile(const Use& use);

}  // namespace ascsim::isa::text::tiles
