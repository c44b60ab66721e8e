// Operations that move elements from Vec tiles to a Vec tile.
#pragma once

#include "isa/text/instructions/table.hpp"

namespace ascsim::isa::text::tiles {

// Of the forms "t>t", "tss>t" and "tt>t".
Issuer move_within_ub(const Use& use);
Issuer move_window_within_ub(const Use& use, bool inserts);
Issuer concatenate(const Use& use);

}  // namespace ascsim::isa::text::tiles
