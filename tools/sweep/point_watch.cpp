#include "tools/sweep/point_watch.hpp"

#include <algorithm>
#include <sstream>

#include "sim/files/digest.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/sweep/point_keys.hpp"
#include "tools/sweep/sweep_folder.hpp"
#include "tools/witness/variables.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using compiler::operator+;

// A user's program may read any variable, and ascsim reads only its own.
Variables variables_that_count(bool runs_a_program) {
  std::map<std::string, std::string> values = witness::lasting_variables();
  values["PWD"] = fs::current_path();
  Variables variables;
  for (const auto& [name, value] : values) {
    if (runs_a_program || name.starts_with("ASCSIM_")) variables[name] = digest_of(value);
  }
  return variables;
}

}  // namespace

PointWatch::PointWatch(const Grid& grid)
    : runs_a_program_(grid.runs_a_command() || std::ranges::any_of(grid.fixed_words(), compiler::is_source_name)),
      variables_(variables_that_count(runs_a_program_)) {
  // Shards with folders of their own still share the cache.
  if (!runs_a_program_ || compiler::cache_folder().empty()) return;
  std::error_code refused;  // then so is each point, with the reason
  fs::create_directories(compiler::cache_folder(), refused);
  turn_file_ = compiler::cache_folder() / (digest_of((fs::current_path() / grid.kernel()).native()) + ".turn");
}

WatchedRun PointWatch::watch(const PointRun& run, const fs::path& results) {
  WatchedRun watched = watch_once(run, results, takes_turns_);
  if (watched.ran_alone || !runs_a_program_ || !watched.testimony.reads_what_it_writes) return watched;
  take_turns();
  return watch_once(run, results, true);
}

WatchedRun PointWatch::watch_once(const PointRun& run, const fs::path& results, bool alone) const {
  const FileLock turn(turn_file_, alone ? Sharing::Exclusive : Sharing::Shared);
  std::ostringstream no_messages;
  compiler::Workshop scratch(no_messages);
  witness::Witness witness(compiler::installation().witness, scratch.file(".witness"));
  for (const fs::path& part : parts_of_ascsim()) witness.ignore(part);  // the key covers them
  for (const fs::path& folder : {compiler::cache_folder(), results}) {
    if (!folder.empty()) witness.ignore(folder);
  }

  // Each point reads all of a file on standard input. A pipe or a terminal would serve only the first.
  const witness::Observation input = witness::observe("/dev/stdin");
  const fs::path input_file = input.found == witness::Found::File ? input.path : "/dev/null";
  // A point cannot depend on what it is not given, so it holds in the next shell or job too.
  const Command variables = witness.variables() + witness::session_variables();
  Result result = run({{.variables = variables, .input_file = input_file}, scratch});
  // Shards of a built-in kernel may come from machines whose system libraries differ.
  const auto code = runs_a_program_ ? witness::LoadedCode::Counts : witness::LoadedCode::IsLeftOut;
  witness::Testimony testimony = witness.testimony(compiler::installation().program, code);
  if (runs_a_program_) testimony.observations.push_back(input);
  return {std::move(result), std::move(testimony), alone};
}

}  // namespace ascsim::sweep
