// Links objects with the simulator, into a program or a shared library.
#pragma once

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

// Throws RequestError, after the linker's own messages have been shown.
void link(const Command& objects, const CompileOptions& options, const std::filesystem::path& output,
          Workshop& workshop);

// The same, but a link of objects alone tries a faster linker first. Any message is still the usual linker's.
void link_quickly(const Command& objects, const CompileOptions& options, const std::filesystem::path& output,
                  Workshop& workshop);

}  // namespace ascsim::compiler
