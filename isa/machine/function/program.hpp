// A vector function, made ready to compute its values: without its constants' instructions, or any that nothing needs.
#pragma once

#include "isa/machine/function/analysis.hpp"
#include "isa/machine/plan.hpp"

namespace ascsim::isa {

// Whether data decide its addresses.
bool is_steered_by_data(const Analysis& analysis, const RegisterInstruction& access);

// Throws OperandError, for the line of the access, if these bytes leave UB.
void require_in_ub(const RegisterInstruction& access, int64_t first, int64_t bytes);

class Program {
 public:
  explicit Program(const Analysis& analysis);

  void run(const CoreMemory& memory) const;
  // Runs it on a copy of UB, to list what the accesses of one kind reach whose addresses come from data.
  void list_steered(const CoreMemory& memory, Access access, std::vector<Region::Extent>& runs) const;

 private:
  // A constant if it is not negative, and else the complement of a variable's number.
  using Slot = int32_t;

  struct Step {
    RegisterInstruction instruction;
    Slot result, a, b, c, mask;
    bool is_masked;  // by a predicate that may leave a lane out
    bool is_steered;
    ByteSet moved;  // by an access
  };

  template <typename Notice>
  void run(std::byte* ub, std::byte* count, Notice notice) const;

  std::vector<Step> steps_;
  std::vector<VectorValue> constants_;
  size_t variables_ = 0;
};

}  // namespace ascsim::isa
