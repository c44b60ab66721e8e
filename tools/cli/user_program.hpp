// `ascsim exec`, and `ascsim run` of source files: programs that have their own main().
#pragma once

#include "sim/host/run_settings.hpp"
#include "tools/cli/runner.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::cli {

struct ProgramRun {
  sim::RunSettings settings;
  bool what_if = false;
  bool json = false;
};

// Both throw RequestError.
ExitStatus exec_program(const compiler::Command& command, ProgramRun run, const Console& console);
ExitStatus compile_and_exec(const compiler::Command& compile_words, const compiler::Command& arguments, ProgramRun run,
                            const Console& console);

}  // namespace ascsim::cli
