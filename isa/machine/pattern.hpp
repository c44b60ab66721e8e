// Finds the strides in a series of footprints, so that a loop of instructions has as few regions as one of them.
#pragma once

#include "isa/machine/plan.hpp"

namespace ascsim::isa {

// The footprint of `members` things that follow each other, from the one numbered `first`.
struct Pattern {
  Footprint footprint;
  size_t first = 0;
  size_t members = 1;
};

// Joins neighbours that differ only by a steady step in their addresses, again and again.
void fold(std::vector<Pattern>& patterns,
          const std::function<bool(const Pattern&, const Pattern&)>& may_join = nullptr);

}  // namespace ascsim::isa
