// A table in global memory, as MGATHER and MSCATTER address it.
#pragma once

#include "isa/pto/tile_geometry.hpp"
#include "pto/instructions/gather_global.hpp"

namespace ascsim::isa {

class Table {
 public:
  // Throws OperandError if the table has no sane shape, or if its rows and those of the tile do not go together.
  explicit Table(const Instruction& instruction);

  // The rows, or the elements, that an index can name.
  int64_t slots() const { return slots_; }
  // The part of the tile that takes part.
  const Rectangle& part() const { return part_; }
  // Everything that an index can reach.
  Region region(Access access) const;

  // The address of a slot's element; `col` counts along a row, and is 0 where the slots are elements.
  int64_t address(int64_t slot, int64_t col) const;

 private:
  GlobalOperand global_;
  bool by_rows_;
  Rectangle part_;
  int64_t slots_ = 0;
  int64_t width_ = 0;  // of a slot in an ND table, and of a row in an NZ table
  int64_t pitch_ = 1;  // between the slots of an ND table
};

}  // namespace ascsim::isa
