// Builds sources into a program or a shared library, and keeps the result for as long as all that was read is the same.
#pragma once

#include <ostream>

#include "tools/compiler/compile_options.hpp"

namespace ascsim::compiler {

// Sixteen hexadecimal digits. It tells changed files apart, and is no defence against forged ones.
std::string digest_of(std::string_view bytes);

// The cache is ASCSIM_CACHE, or else ascsim under the user's cache folder. Several processes may use it at once.
// Returns the product, which is named `name`. Throws RequestError.
std::filesystem::path build_cached(const CompileOptions& options, const std::string& name, std::ostream& messages);

}  // namespace ascsim::compiler
