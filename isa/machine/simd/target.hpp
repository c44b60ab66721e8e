// The choice of the SIMD target on which values are computed.
#pragma once

#include <string>
#include <vector>

namespace ascsim::isa::simd {

// Those that both the build and the host have, in lower case and best first. The last is "scalar".
std::vector<std::string> available_targets();

// Holds for the rest of the process. Throws RequestError unless the name is one of the above.
void choose_target(const std::string& name);

}  // namespace ascsim::isa::simd
