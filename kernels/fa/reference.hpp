// Checks FlashAttention against plain attention in double precision.
#pragma once

#include "kernels/builtin.hpp"
#include "kernels/fa/options.hpp"

namespace ascsim::kernels {

// With `options.intermediate`, each tile's scores, probabilities, partial output and rescale factor are checked too.
sim::CheckResult check_attention(const Workload& run, const AttentionCase& shape, const AttentionOptions& options);

}  // namespace ascsim::kernels
