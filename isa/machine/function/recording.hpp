// Recorded vector functions, which a call names by a digest, so that equal ones are lowered once.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "ascsim/machine/function.hpp"

namespace ascsim::isa {

// In it, an operand is the number of the instruction that made it, counted from 1.
using Listing = std::vector<RegisterInstruction>;

inline constexpr size_t kMostRegisterInstructions = size_t{1} << 21;

struct FunctionCall {
  enum class Flaw : uint8_t { None, NoScope, TooLong };

  std::array<uint64_t, 2> digest = {};
  ScalarOperand scalar = {0, true};  // it may carry what the scalar unit has read
  Flaw flaw = Flaw::None;
  bool is_ascend_c = false;
};

namespace ops {
extern const DefinitionOf<FunctionCall> vector_function;
}  // namespace ops

// Null if so many others have been recorded since that it was dropped.
std::shared_ptr<const Listing> listing_of(const FunctionCall& call);

// Before the kernel's own code reaches UB. Within a vector function, a board does that in the vector pipe's turn.
void wait_if_in_vector_function();

}  // namespace ascsim::isa
