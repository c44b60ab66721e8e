#pragma once

#include "isa/text/module.hpp"

namespace ascsim::isa::text {

// Ties calls and imports to what they name, and gives reserved buffers their addresses. Throws TextError.
void link(Module& module);

}  // namespace ascsim::isa::text
