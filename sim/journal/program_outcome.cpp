#include "sim/journal/program_outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/simd/simd.hpp"
#include "sim/options/trace_choice.hpp"
#include "sim/run/interruption.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

bool has_launched(const ProcessAccount& process) { return !process.record.launches.empty(); }

// A command that never used the device also gets a result, or its folder would go on showing an earlier run's.
ProcessAccount idle_process(const EndedProgram& program) {
  RunRecord record{program.options.load_chip(), program.options};
  if (program.options.draws())
    record.recording = std::make_shared<traces::Recording>(choose_trace(program.options, record.chip));
  return {program.name, std::move(record), std::string(isa::simd::target_name())};
}

// The kernel's, if the process launched only one; else the program's.
std::string kernel_name(const ProcessAccount& process) {
  const auto& launches = process.record.launches;
  const auto is_first = [&](const traces::LaunchRecord& launch) { return launch.kernel == launches.front().kernel; };
  return has_launched(process) && std::ranges::all_of(launches, is_first) ? launches.front().kernel : process.program;
}

// What all the processes did together.
struct Conduct {
  bool has_launched = false;
  bool has_seen_results = false;
  bool has_failed = false;
};

// A program checks its own values, and says so by its exit status. That is the whole command's, as a process may be
// only a part of a script.
CheckResult check_of(const ProcessAccount& process, const ProgramEnding& ending, const Conduct& conduct) {
  constexpr CheckStatus kFail = CheckStatus::Fail;
  if (is_interrupted()) return {.detail = "the run was interrupted"};
  if (conduct.has_failed) return {.detail = "the program was stopped"};
  // A pool ends its idle workers by SIGTERM, and a closed pipe is no fault of the values.
  const bool has_crashed =
      process.fatal_signal != 0 && !is_stopping_signal(process.fatal_signal) && process.fatal_signal != SIGPIPE;
  if (ending.signal != 0) {
    return {.status = ending.signal == SIGINT ? CheckStatus::Skipped : kFail,
            .detail = "the program was killed by " + describe_signal(ending.signal)};
  }
  if (has_crashed)
    return {.status = kFail, .detail = "this process was killed by " + describe_signal(process.fatal_signal)};
  if (!ending.status) return {.detail = "the program ended without its exit handlers, so its status is not known"};
  const bool has_succeeded = *ending.status == 0;
  // A failure is then the program's own, also under --timing-only, and a success proves nothing.
  if (!conduct.has_launched) {
    return {.status = has_succeeded ? CheckStatus::Skipped : kFail,
            .detail = "the command launched no kernel that `ascsim cc` built"};
  }
  if (process.record.options.timing_only) return {.detail = "--timing-only computes no values"};
  const auto has_hung = [](const traces::LaunchRecord& launch) {
    return launch.outcome == traces::LaunchOutcome::Hung;
  };
  if (has_succeeded && std::ranges::any_of(process.record.launches, has_hung))
    return {.detail = "the kernel did not finish"};
  if (has_succeeded && !conduct.has_seen_results)
    return {.detail = "the program read no result back, so no values were compared"};
  return {.status = has_succeeded ? CheckStatus::Pass : kFail,
          .detail = fmt::format("by the program's exit status of {}; ascsim compared no values", *ending.status)};
}

// A process prints errors and warnings as they come. Advice holds only once all launches are known.
std::vector<Finding> unshown_findings(const ProcessAccount& process, FileIdentity users_stderr) {
  const bool were_seen = std::ranges::all_of(process.faults_shown_on, [&](auto file) { return file == users_stderr; });
  std::vector<Finding> findings = process.record.findings;
  std::erase_if(findings, [&](const Finding& finding) { return were_seen && finding.severity != Severity::Advice; });
  return findings;
}

}  // namespace

Outcome conclude_program(const EndedProgram& program, std::vector<ProcessAccount> processes) {
  Outcome outcome;
  Conduct conduct;
  for (const ProcessAccount& process : processes) {
    if (!outcome.failure) outcome.failure = process.failure;
    conduct = {conduct.has_launched || has_launched(process), conduct.has_seen_results || process.has_seen_results,
               outcome.failure.has_value()};
  }
  // Such as a parent that only allocates for its children.
  const auto has_nothing = [](const ProcessAccount& process) {
    return !has_launched(process) && process.record.findings.empty();
  };
  std::erase_if(processes, has_nothing);
  if (processes.empty() && !outcome.failure) processes.push_back(idle_process(program));

  const bool was_stopped = is_interrupted() || is_stopping_signal(program.ending.signal);
  // The launches of a program that something else has killed, such as a lack of memory, are its result.
  const bool is_set_aside =
      was_stopped && (is_interrupted() || program.ending.signal == SIGINT || !conduct.has_launched);
  std::map<fs::path, size_t> processes_in;
  for (ProcessAccount& process : processes) {
    // A script may give a process a folder of its own.
    const std::string& named = process.record.options.out;
    const bool is_elsewhere = !named.empty() && named != fs::absolute(program.options.out);
    const fs::path folder = folder_of_run(is_elsewhere ? named : program.options.out, is_set_aside);
    Summary summary = summarise(process.record, {.kernel = kernel_name(process),
                                                 .check = check_of(process, program.ending, conduct),
                                                 .host_seconds = process.host_seconds,
                                                 .simd = process.simd,
                                                 .is_program = true,
                                                 .was_interrupted = was_stopped || process.was_cut_short});
    std::vector<Finding> unshown = unshown_findings(process, program.users_stderr);
    outcome.parts.push_back({std::move(process.record), std::move(summary),
                             folder_of_process(folder, ++processes_in[folder]), std::move(unshown)});
  }
  // Whoever reads only the first summary must not think that it is all.
  for (const Outcome::Part& part : outcome.parts) {
    if (outcome.parts.size() == 1) break;
    Outcome::Part& first = outcome.parts.front();
    first.summary.processes.push_back({fs::absolute(part.folder).lexically_proximate(fs::absolute(first.folder)),
                                       std::ssize(part.summary.launches), part.summary.is_at_fault()});
  }
  return outcome;
}

}  // namespace ascsim::sim
