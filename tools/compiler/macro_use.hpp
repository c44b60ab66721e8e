// Which of the macros that differ between passes a compile may have asked for. If none, one preprocessing serves all.
#pragma once

#include <string_view>

#include "tools/compiler/kernel_compiler.hpp"

namespace ascsim::compiler {

struct MacroUse {
  bool tells_cores_apart = false;
  bool tells_host_from_device = false;

  void note(std::string_view text);
};

MacroUse macro_use_in(const FileSet& files, const Command& flags);

}  // namespace ascsim::compiler
