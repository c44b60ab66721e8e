// What a comparison computes for one lane.
#pragma once

#include "ascsim/machine/vector.hpp"

namespace ascsim::isa {

template <typename Lane>
bool holds(Relation relation, Lane a, Lane b) {
  switch (relation) {
    case Relation::Equal: return a == b;
    case Relation::NotEqual: return a != b;
    case Relation::Less: return a < b;
    case Relation::LessOrEqual: return a <= b;
    case Relation::Greater: return a > b;
    default: return a >= b;
  }
}

}  // namespace ascsim::isa
