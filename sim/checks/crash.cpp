#include "sim/checks/crash.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace ascsim::sim {

Finding explain_crash(const models::Crash& crash, std::string_view kernel) {
  const bool has_line = crash.last_call.line != 0;
  Finding finding{
      FindingKind::OutOfBounds,
      fmt::format(
          "{} crashed ({}) in block {} on {}, {}", kernel, strsignal(crash.signal), crash.block, crash.core.name(),
          has_line ? fmt::format("after its last instruction at {}:{}", crash.last_call.file, crash.last_call.line)
                   : "before its first instruction"),
      crash.signal == SIGSEGV || crash.signal == SIGBUS
          ? "check the pointers that the scalar code follows there, and its stack (1 MiB); a pointer into UB must come "
            "from a tile's data(), not from a bare offset"
          : "look there for a division by zero, a failed assertion or a trap"};
  if (has_line) finding.sites.emplace_back(crash.last_call);
  return finding;
}

}  // namespace ascsim::sim
