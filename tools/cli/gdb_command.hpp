// `ascsim gdb`.
#pragma once

#include <span>
#include <string>

namespace ascsim::cli {

// Replaces this process by gdb, with ascsim's printers loaded and these arguments. Throws RequestError if it cannot.
[[noreturn]] void become_gdb(std::span<const std::string> arguments);

}  // namespace ascsim::cli
