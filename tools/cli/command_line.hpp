#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/console.hpp"

namespace ascsim::cli {

// The whole `ascsim` command. `arguments` are without the program's name.
ExitStatus run_command_line(const std::vector<std::string>& arguments, const Console& console);

}  // namespace ascsim::cli
