#pragma once

#include "ascsim/vocabulary.hpp"

namespace ascsim::sim {

// Whether the process has loaded kernels, and all of them are for this architecture.
bool has_only_kernels_for(isa::Architecture architecture);

}  // namespace ascsim::sim
