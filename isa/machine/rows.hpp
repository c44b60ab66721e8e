// The region of rows that lie evenly apart.
#pragma once

#include "isa/machine/plan.hpp"

namespace ascsim::isa {

// Rows without gaps are one burst, which is cheaper to check.
inline Region rows_at(const Address& first, Access access, int64_t bytes, Repetition rows) {
  if (bytes == rows.stride) return run_at(first, access, rows.count * bytes);
  Region region = run_at(first, access, bytes);
  region.repetitions[0] = rows;
  return region;
}

}  // namespace ascsim::isa
