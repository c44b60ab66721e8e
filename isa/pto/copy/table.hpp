// A table in global memory and the indices into it, as MGATHER and MSCATTER address them.
#pragma once

#include <optional>

#include "isa/pto/copy/lines.hpp"
#include "pto/instructions/gather_global.hpp"

namespace ascsim::isa::copies {

inline constexpr int64_t kIndexBytes = 4;

class Table {
 public:
  // Throws if the table has no sane shape, and reports operands that do not go together.
  Table(Lowering& out, const TableAccess& call);

  const TableAccess& call() const { return call_; }
  // The rows, or the elements, that an index can name.
  int64_t slots() const { return slots_; }
  // The part of the tile that takes part.
  const Rectangle& part() const { return part_; }

  // Everything that an index can reach.
  Region region(Access access) const;
  Region index_region() const;

  // `col` counts along a slot that is a row.
  Address address(int64_t slot, int64_t col = 0) const;
  Address index_address(int64_t row, int64_t col) const;
  // An element of the tile; for a Mat tile that is filled by elements, its place in the staging area.
  Address element_address(int64_t row, int64_t col) const;

  // Nothing if the index is dropped. One that is to be reported stays beyond the table.
  std::optional<int64_t> slot_of(uint32_t index) const;
  std::string describe_stray(int64_t index) const;

 private:
  void report_few_indices(Lowering& out) const;

  TableAccess call_;
  Rectangle part_;
  int64_t slots_ = 0;
  int64_t width_ = 1;  // of a slot in an ND table, and of a row in an NZ table
  int64_t pitch_ = 1;  // between the slots of an ND table
};

// Puts `from` into `to` as a scatter does.
void update_element(pto::ScatterAtomicOp update, DType type, const std::byte* from, std::byte* to);

// A5's threads, which are one vector function.
void gather_by_threads(Lowering& out, const Table& table);
void scatter_by_threads(Lowering& out, const Table& table);

}  // namespace ascsim::isa::copies
