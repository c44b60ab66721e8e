// Runs the `ascsim` command within the test's process, with its results in a scratch folder.
#pragma once

#include <sstream>

#include "sim/files/json.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/cli/command_line.hpp"

namespace ascsim::test {

struct CommandResult {
  int status;
  std::string out;
  std::string err;
};

// `line` is split at spaces; the words of `more` are passed as they are.
inline CommandResult command(const std::string& line, const std::vector<std::string>& more = {}) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  words.insert(words.end(), more.begin(), more.end());
  std::ostringstream out, err;
  const cli::ExitStatus status = cli::run_command_line(words, {out, err});
  return {static_cast<int>(status), out.str(), err.str()};
}

// The summary of `ascsim run ARGUMENTS`, which must succeed.
inline sim::Json summary_of(const std::string& arguments) {
  const ScratchFolder folder;
  const CommandResult result = command("run " + arguments + " --json --no-trace --out", {folder / "out"});
  if (result.status != 0) throw std::runtime_error(arguments + ": " + result.err + result.out);
  return sim::Json::parse(result.out);
}

inline double time_of(const std::string& arguments) {
  return summary_of(arguments + " --timing-only")["time_us"].get<double>();
}

}  // namespace ascsim::test
