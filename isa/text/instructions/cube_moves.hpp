// Operations that move tiles between buffers, and the store of an accumulator.
#pragma once

#include "isa/text/instructions/table.hpp"

namespace ascsim::isa::text::tiles {

// pto.tmov, pto.textract and pto.tinsert, with their _fp forms.
void add_moves(Table& table);

// Of the forms "t>g", "ts>g" and "tt>g".
Issuer store_accumulator(const Use& use);

}  // namespace ascsim::isa::text::tiles
