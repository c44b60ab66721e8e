// Pairs the lines of two versions of a source, which may have been moved, edited, added and removed.
#pragma once

#include <span>

#include "tools/compare/result.hpp"

namespace ascsim::compare {

// Either is null for a line that only the other side has.
struct LinePair {
  const Line* a = nullptr;
  const Line* b = nullptr;
};

// Each line is in exactly one pair.
std::vector<LinePair> match_lines(std::span<const Line> a, std::span<const Line> b);

}  // namespace ascsim::compare
