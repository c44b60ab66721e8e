// Builds sources into a program or a shared library. The result is kept for as long as each path that the tools tried
// holds what it held, or is still absent.
#pragma once

#include <ostream>

#include "tools/compiler/compile_options.hpp"

namespace ascsim::compiler {

// It is in ASCSIM_CACHE, or else in ascsim under the user's cache folder; empty if there is neither.
// Several processes may use it at once.
std::filesystem::path cache_folder();

// Returns the product, which is named `name`. Throws RequestError.
std::filesystem::path build_cached(const CompileOptions& options, const std::string& name, std::ostream& messages);

}  // namespace ascsim::compiler
