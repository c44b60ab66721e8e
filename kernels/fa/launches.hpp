// The host's part of attention's two forms. Each adds what it needs beyond q, k, v and o to a run, and later launches
// it.
#pragma once

#include "kernels/builtin.hpp"
#include "kernels/fa/options.hpp"

namespace ascsim::kernels {

void prepare_fused(Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                   const models::ChipSpec& chip);
void launch_fused(const Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                  const models::ChipSpec& chip);

void prepare_unfused(Workload& run, const AttentionCase& shape);
void launch_unfused(const Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                    sim::Session& session);

}  // namespace ascsim::kernels
