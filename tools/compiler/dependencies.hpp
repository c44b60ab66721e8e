// Lists of the files that a compile read, in Make's syntax.
#pragma once

#include "tools/compiler/kernel_compiler.hpp"

namespace ascsim::compiler {

FileSet parse_dependencies(std::string_view rule);
std::string format_dependencies(std::string_view target, const FileSet& files);

}  // namespace ascsim::compiler
