// What a user can ask of the checks.
#pragma once

#include <optional>
#include <vector>

#include "models/launch.hpp"
#include "sim/checks/finding.hpp"

namespace ascsim::sim {

// Findings of one kind that name a line.
struct Silence {
  FindingKind kind;
  std::string file;  // the end of a path; empty for any
  int line = 0;      // 0 for any

  // KIND, KIND:LINE or KIND:FILE:LINE. Throws RequestError.
  static Silence parse(std::string_view text);

  bool covers(const SourceLine& where) const;
};

struct CheckOptions {
  // Hangs, and operands that the simulator cannot run, are reported either way.
  bool enabled = true;
  bool warnings_are_errors = false;
  std::vector<Silence> silences;
  std::optional<uint64_t> jitter_seed;
  int64_t runaway_limit = models::kDefaultRunawayLimit;
  int host_threads = 0;         // for the default
  bool replaces_flags = false;  // the kernel's own, by those that the data needs
};

// A kernel that did not finish has no result to trust.
constexpr bool can_be_silenced(FindingKind kind) {
  return kind != FindingKind::Deadlock && kind != FindingKind::Runaway;
}

}  // namespace ascsim::sim
