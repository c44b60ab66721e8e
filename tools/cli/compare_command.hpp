// `ascsim compare A B`.
#pragma once

#include <span>

#include "tools/cli/runner.hpp"

namespace ascsim::cli {

// `words` follow "compare". Throws RequestError.
ExitStatus run_compare(std::span<const std::string> words, const Console& console);

}  // namespace ascsim::cli
