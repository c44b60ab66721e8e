// What an object's settings amount to.
#pragma once

#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

// Fields that the declaration fixes take the place of those that are given.
TCubeTiling merged_tiling(const MatmulKind& kind, const TCubeTiling* given);
Product product_of(const MatmulKind& kind, const MatmulSettings& settings);
// The pitch of a result that is not written densely.
int64_t result_pitch(const MatmulKind& kind, const MatmulSettings& settings, Space space);
// From the operand's first byte to its last.
int64_t span_of(const Operand& operand, int64_t side, int64_t k);

}  // namespace ascsim::ascendc
