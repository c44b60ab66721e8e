// Builds one source file. Device code is built as the vendor's compiler does it: once for each kind of core.
#pragma once

#include <set>

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/text_compiler.hpp"

namespace ascsim::compiler {

using FileSet = std::set<std::filesystem::path>;

// Returns every file that was read. Throws RequestError.
FileSet compile_source(const SourceFile& source, const CompileOptions& options, const std::filesystem::path& object,
                       Workshop& workshop, Headers headers = Headers::Parsed);

}  // namespace ascsim::compiler
