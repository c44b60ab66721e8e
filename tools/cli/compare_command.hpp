// `ascsim compare A B`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/console.hpp"

namespace ascsim::cli {

// `words` follow "compare". Throws RequestError.
ExitStatus run_compare(std::span<const std::string> words, const Console& console);

}  // namespace ascsim::cli
