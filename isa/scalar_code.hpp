// The scalar operations that the running core has done since its last call.
#pragma once

#include <cstdint>

#include "ascsim/core.hpp"

namespace ascsim::isa {

struct ScalarCode {
  int64_t operations = 0;
  Site site;  // the line that has most of them
};

// Within a vector function it adds nothing, as the vector unit runs that code.
void add_operations(int operations, Site site);

// Leaves none. All cores share the tally, so a core must take its own before it lets another run.
ScalarCode take_scalar_code();

}  // namespace ascsim::isa
