// Instructions that become a chain of hardware passes over one rectangle, and the scratch that they leave behind.
#pragma once

#include "isa/instructions/vector_work.hpp"

namespace ascsim::isa {

struct Chain {
  VectorWork work;
  boost::container::static_vector<Region, 3> scratch = {};
};

struct Passes {
  VectorClass operation;
  int64_t count = 1;
};

// Passes over the whole of `part`, with barriers between them.
VectorWork chain(const Instruction& instruction, const Rectangle& part, std::initializer_list<Passes> passes,
                 int64_t barriers = 0);

// The same chain, run to its end for one row after the other.
VectorWork chain_per_row(DType type, const Rectangle& part, std::initializer_list<Passes> passes, int64_t barriers = 0);

// The work, with the last of its barriers at its end.
VectorWork closed(VectorWork work);

// The bytes of `part` of an operand, after checking that it fits.
Region checked_region(const TileOperand& tile, Access access, const Rectangle& part, std::string_view role);

// The first bytes of a tmp tile, after checking that it has so many.
Region scratch_run(const TileOperand& tmp, int64_t bytes);

Plan lowered_plan(Architecture architecture, const Chain& lowering, std::initializer_list<Region> operands);

// Overwrites the scratch, except where it is the result, so that a tile which shares its bytes is spoilt as on a board.
void spoil_scratch(const Chain& lowering, const Region& result, const CoreMemory& memory);

}  // namespace ascsim::isa
