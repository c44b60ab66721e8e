// How attention is computed, as the options of `ascsim run fa` choose it, and the rules on them.
#pragma once

#include "kernels/fa/cases.hpp"
#include "sim/run/summary.hpp"

namespace ascsim::kernels {

struct AttentionOptions {
  int64_t preload = 4;
  int64_t fifo = 8;
  int64_t sync_period = 4;
  int64_t split_s1 = 1;
  bool causal = false;
  bool intermediate = false;
  bool fifo_per_core = false;
  bool balanced = false;
  bool no_skipping = false;
  bool half_scores = false;
  bool half_partials = false;
  bool unfused = false;
};

int64_t fused_blocks(const AttentionCase& shape, const AttentionOptions& options);

// For the summary. Those beyond the measured schedule's appear only when they are in use.
sim::Params attention_params(const AttentionCase& shape, const AttentionOptions& options);

// Each throws RequestError.
void require_valid(const AttentionOptions& options, const models::ChipSpec& chip);
void require_valid(const AttentionCase& shape, const AttentionOptions& options);

}  // namespace ascsim::kernels
