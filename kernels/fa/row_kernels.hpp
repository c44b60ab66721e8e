// The launchers of attention's two kernels that run on the vector cores alone. Each uses up to `cores` of those.
#pragma once

#include "fa_kernel.hpp"

namespace fa {

constexpr int kMaxSplits = 64;
constexpr int kLongestSoftmaxRow = kStepBytes / 4;

// Joins what the splits of a launch with these arguments left in `buffers`, into `o`.
void launch_combine(const Variant& variant, const Params& params, const Buffers& buffers, void* o, int cores,
                    void* stream);

struct Softmax {
  int32_t rows;
  int32_t cols;  // up to kLongestSoftmaxRow
  int32_t causal;
  float scale;
};

// From fp32 scores to fp16 probabilities.
void launch_softmax(const Softmax& softmax, void* scores, void* probabilities, int cores, void* stream);

}  // namespace fa
