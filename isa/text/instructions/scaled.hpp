// The MX operations, and the forms of loads and moves that carry scales.
#pragma once

#include "isa/text/instructions/table.hpp"

namespace ascsim::isa::text::tiles {

Issuer load_scales(const Use& use);
// By pto.tmov or pto.textract.
Issuer move_scales(const Use& use);

void add_scaled(Table& table);

}  // namespace ascsim::isa::text::tiles
