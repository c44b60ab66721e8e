// A run that a test opens and reads by itself, from C++ or from Python.
#pragma once

#include <optional>

#include "sim/run/session.hpp"
#include "sim/run/summary.hpp"

namespace ascsim::sim {

// --NAME or --NAME=VALUE. Throws RequestError.
void apply_word(RunOptions& options, const std::string& word);

struct EmbeddedRun {
  explicit EmbeddedRun(const RunOptions& options);

  Summary summary();
  void write_files(const std::filesystem::path& folder);

  Session session;
  std::optional<std::string> refusal;  // kept for Python, into which nothing can be thrown
};

// The one that Python has open, or null.
EmbeddedRun* run_of_python();

}  // namespace ascsim::sim
