#include "tools/compiler/waiting_clang.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <iomanip>
#include <sstream>

#include "isa/errors.hpp"

namespace ascsim::compiler {

// clang reads its arguments from a file that is named after an @. Here that is a pipe, on its standard input.
WaitingClang::WaitingClang(const std::string& program, Workshop& workshop) {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw RequestError(fmt::format("cannot make a pipe for '{}': {}", program, std::strerror(errno)));
  ending_ = std::async(std::launch::async, [program, &workshop, input = pipe_[0]] {
    return workshop.attempt({program, "@/proc/self/fd/0"}, fmt::format("/proc/self/fd/{}", input));
  });
}

WaitingClang::~WaitingClang() {
  if (ending_.valid()) {
    send("-dumpversion");
    ending_.wait();
  }
  close(pipe_[0]);
}

Attempt WaitingClang::attempt(const Command& command) {
  std::ostringstream arguments;
  for (size_t at = 1; at < command.size(); ++at) arguments << std::quoted(command[at]) << '\n';
  send(arguments.str());
  return ending_.get();
}

void WaitingClang::send(std::string_view arguments) {
  while (!arguments.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(pipe_[1], arguments.data(), arguments.size()));
    if (written < 0) break;
    arguments.remove_prefix(static_cast<size_t>(written));
  }
  close(pipe_[1]);
}

}  // namespace ascsim::compiler
