// What a RoundMode means to the machine.
#pragma once

#include "ascendc/vector_params.hpp"

namespace ascsim::ascendc {

// Throws OperandError for one that ascsim lacks.
Rounding rounding_of(AscendC::RoundMode mode);

}  // namespace ascsim::ascendc
