// Builds sources into a program or a shared library, and keeps each object and the product in the cache.
#pragma once

#include <ostream>

#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/compile_options.hpp"

namespace ascsim::compiler {

// Returns the product, which is named `name`. Throws RequestError.
std::filesystem::path build_cached(const CompileOptions& options, const std::string& name, std::ostream& messages);

}  // namespace ascsim::compiler
