#include "tools/cli/gdb_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <vector>

#include "isa/errors.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::cli {

void become_gdb(std::span<const std::string> arguments) {
  std::vector<std::string> words = {"gdb", "--init-command", compiler::installation().toolkit / "gdb/printers.py"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  execvp(pointers.front(), pointers.data());
  throw RequestError(fmt::format("cannot start gdb: {}; install it, or put it on PATH", std::strerror(errno)));
}

}  // namespace ascsim::cli
