// The scalar code of the vendor's Matmul<>, which works out every address and extent as it goes.
#pragma once

#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

// In scalar operations, beside the instructions and flags themselves.
struct LibraryCode {
  int of_step;  // along k
  int of_load;  // into L1
};

// Fitted to the scalar unit's busy time in asc-devkit's matmul_high_performance. A step that loads both tiles takes
// about 450 cycles, one with deep loads 250, and one with a static tiling too 165.
inline LibraryCode library_code_of(const Product& product) {
  const bool has_static_tiling = product.kind->constants.baseK > 0;
  return has_static_tiling ? LibraryCode{380, 260} : LibraryCode{620, 420};
}

}  // namespace ascsim::ascendc
