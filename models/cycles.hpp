#pragma once

#include <cmath>

#include "isa/machine/units.hpp"

namespace ascsim::models {

using Cycles = isa::Quantity<struct CycleUnit>;
using isa::Bytes;

// A part of a cycle costs a whole one.
inline Cycles whole_cycles(double cycles) { return Cycles(static_cast<int64_t>(std::ceil(cycles - 1e-9))); }

}  // namespace ascsim::models
