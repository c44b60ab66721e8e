// How a call reaches the simulator: as a definition, which says what it means, and a record of its operands.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

struct Definition;

// A record is a plain struct of values, captured at the call. The simulator finds three things in it by itself: the
// TileOperands that it begins with, a member `global` that has a pointer `data`, and a ScalarOperand named `scalar`.
template <typename Record>
struct DefinitionOf {
  const Definition* untyped;
};

// A number that the scalar unit hands to an instruction, in the element type of the operand that it goes with.
struct ScalarOperand {
  uint64_t bits = 0;
  bool is_present = false;
};

// A call that gives the kernel a value puts it at `result`.
void issue_record(const Definition& definition, const void* record, Site site, void* result);

template <typename Record>
void issue(DefinitionOf<Record> definition, const std::type_identity_t<Record>& record, Site site,
           void* result = nullptr) {
  issue_record(*definition.untyped, &record, site, result);
}

}  // namespace ascsim::isa

// As a function's last parameter, gives it the line of its caller.
#define ASCSIM_SITE ::ascsim::isa::Site site = ::ascsim::isa::Site::here()
