// What can be known of a vector function before it runs: its constants, and which bytes of each value matter.
#pragma once

#include <deque>

#include "isa/machine/function/evaluation.hpp"
#include "isa/machine/function/recording.hpp"

namespace ascsim::isa {

struct ValueFacts {
  static constexpr int32_t kNotConstant = -1;

  int32_t constant = kNotConstant;
  bool is_used = false;    // a compiler would keep its instruction
  bool is_repeat = false;  // a compiler would reuse an equal constant from earlier
  ByteSet may_be_set = ByteSet::all();
  ByteSet needed;  // bytes that reach UB, in whatever form

  bool is_constant() const { return constant != kNotConstant; }
};

class Analysis {
 public:
  explicit Analysis(const Listing& instructions);

  // Values count from 1, and 0 is the constant zero.
  const RegisterInstruction& maker_of(ValueId value) const { return listing[value - 1]; }
  ValueId last() const { return static_cast<ValueId>(listing.size()); }

  // Whole lanes. Where data decide the predicate, these are all that may be active.
  ByteSet active_bytes(const RegisterInstruction& instruction) const;
  bool has_constant_mask(const RegisterInstruction& instruction) const { return facts[instruction.mask].is_constant(); }
  // The bytes of the register that an access to UB moves, as far as they matter.
  ByteSet moved_bytes(ValueId access) const;

  const Listing& listing;
  std::vector<ValueFacts> facts;
  std::deque<VectorValue> constants;

 private:
  void find_constants();
  void pass_need_back(ValueId value);
};

constexpr bool reaches_memory(const RegisterInstruction& instruction) {
  return instruction.kind >= RegisterInstruction::Kind::Load;
}
constexpr bool has_side_effect(const RegisterInstruction& instruction) {
  return instruction.kind >= RegisterInstruction::Kind::Store;
}

}  // namespace ascsim::isa
