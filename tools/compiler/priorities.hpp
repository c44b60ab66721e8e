// g++ forgets the priorities of constructors that it precompiles, and a launch is announced by one.
#pragma once

#include "tools/compiler/split_text.hpp"

namespace ascsim::compiler {

// Moves the code of ascsim/launch.hpp from the headers to the rest. Nothing if another header has a priority.
std::optional<SplitText> with_priorities_in_rest(SplitText split);

}  // namespace ascsim::compiler
