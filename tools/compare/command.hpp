// `ascsim compare A B`.
#pragma once

#include <span>

#include "tools/cli/runner.hpp"

namespace ascsim::compare {

// `words` follow "compare". Throws RequestError.
cli::ExitStatus run_compare(std::span<const std::string> words, const cli::Console& console);

}  // namespace ascsim::compare
