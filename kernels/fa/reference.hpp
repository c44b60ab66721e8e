// Checks FlashAttention against plain attention in double precision.
#pragma once

#include "kernels/builtin.hpp"
#include "kernels/fa/cases.hpp"

namespace ascsim::kernels {

// With `intermediate`, each tile's scores, probabilities, partial output and rescale factor are checked too.
sim::CheckResult check_attention(const Workload& run, const AttentionCase& shape, bool causal, bool intermediate);

}  // namespace ascsim::kernels
