// Links objects with the simulator, into a program or a shared library.
#pragma once

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

// Throws RequestError, after the linker's own messages have been shown.
void link(const Command& objects, const CompileOptions& options, const std::filesystem::path& output,
          Workshop& workshop);

// For the build cache: a link that takes a fraction of the time, where it can be had. Any message is still link()'s.
class QuickLink {
 public:
  // Throws RequestError, or filesystem_error for the cache.
  explicit QuickLink(const CompileOptions& options);

  // With stand-ins for the files. Empty if there is no quicker way.
  const Command& command() const { return command_; }

  void run(const Command& objects, const std::filesystem::path& output, Workshop& workshop) const;

 private:
  const CompileOptions& options_;
  Command command_;
};

}  // namespace ascsim::compiler
