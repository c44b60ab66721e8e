// The findings that a user has asked not to see.
#pragma once

#include <optional>
#include <vector>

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

// A kernel that did not finish has no result to trust.
constexpr bool can_be_silenced(FindingKind kind) {
  return kind != FindingKind::Deadlock && kind != FindingKind::Runaway;
}

}  // namespace ascsim::sim
