#include "sim/checks/stopped_code.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "isa/plain_access.hpp"

namespace ascsim::sim {

Finding explain_crash(const Crash& crash, std::string_view kernel) {
  const bool has_line = crash.last_call.line != 0;
  Finding finding{
      FindingKind::OutOfBounds,
      fmt::format(
          "{} crashed ({}) in block {} on {}, {}", kernel, strsignal(crash.signal), crash.block, crash.core.name(),
          has_line ? fmt::format("after its last instruction at {}:{}", crash.last_call.file, crash.last_call.line)
                   : "before its first instruction"),
      crash.signal == SIGSEGV || crash.signal == SIGBUS
          ? "check the pointers that the scalar code follows there, and its stack (1 MiB); a pointer into UB must come "
            "from a tile's data() or get_imm(), not from a bare offset"
          : "look there for a division by zero, a failed assertion or a trap"};
  if (has_line) finding.sites.push_back({{crash.last_call.file, crash.last_call.line}});
  return finding;
}

Finding explain_runaway(const Runaway& runaway, int64_t limit, Places& places, const Findings& findings) {
  const models::Event& call = runaway.last_call;
  Finding finding{.kind = FindingKind::Runaway,
                  .headline = fmt::format("{} (block {}) was stopped, ", call.id.core.name(), call.block),
                  .fix = "check the loop's condition",
                  .marks = {{call.id, call.begin}}};
  switch (runaway.kind) {
    case Runaway::Kind::Polls:
      finding.headline += fmt::format(
          "as it polls a word that no core will change: none did anything else during {} polls", limit / kCallsPerPoll);
      finding.fix = "make sure that some core writes the awaited value to that address, and that its block is running";
      break;
    case Runaway::Kind::Calls:
      finding.headline += fmt::format(
          "as during {} calls no block ended and no new global memory was reached, and its code would not end within "
          "{} times as many",
          limit, kLookAhead);
      break;
    case Runaway::Kind::CallsOnValues:
      finding.headline +=
          fmt::format("as during {} calls of that core no block ends and no new global memory is reached",
                      limit * kPatienceWithValues);
      break;
    case Runaway::Kind::Spins:
      finding.headline += "as its scalar code loops without making any call";
      finding.fix += "; a loop that polls must read through a volatile pointer, after a dcci";
      for (const uintptr_t address : {runaway.address, isa::kernel_code_at(runaway.address)}) {
        if (FindingSite loop = places.site(places.locate(address), {}); loop.line != 0 && finding.sites.empty())
          finding.sites.push_back(std::move(loop));
      }
      break;
  }
  finding.fix += fmt::format("; if it does end, raise --runaway-limit from {}", limit);
  if (call.site.line != 0) finding.sites.push_back(findings.site_of(call, "its last call was here"));
  return finding;
}

}  // namespace ascsim::sim
