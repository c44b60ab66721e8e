#pragma once

#include <cstdint>

namespace ascsim::sim {

// In rising order of precedence.
enum class ExitStatus : uint8_t { Success = 0, KernelFault = 1, BadRequest = 2, InternalFault = 3 };

}  // namespace ascsim::sim
