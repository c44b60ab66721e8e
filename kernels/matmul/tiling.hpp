// Chooses MatMul's tiling from what the user gave and what the chip's buffers hold.
#pragma once

#include <optional>

#include "kernels/matmul/matmul_kernel.hpp"
#include "models/chips/chip_spec.hpp"

namespace ascsim::kernels {

// An MX product takes K in pairs of groups of 32.
inline constexpr int64_t kScaledDepth = 64;

struct TilingRequest {
  std::optional<int64_t> m;
  std::optional<int64_t> k;
  std::optional<int64_t> n;
  std::optional<int64_t> k_l1;
  int64_t buffers = 2;
  std::optional<int64_t> l1_buffers;
  int64_t l0c_buffers = 1;
  bool l1_reuse = false;
  int element_bits = 16;  // narrower ones have MX scales

  bool is_scaled() const { return element_bits < 16; }
  int64_t buffers_in_l1() const { return l1_buffers.value_or(buffers); }
};

bool is_built_ahead(const matmul::Tiling& tiling);

// Sizes that are left out come from the nearest default with which the rest fits. Throws RequestError with the rule
// that is broken and the nearest tiling that runs.
matmul::Tiling choose_tiling(const TilingRequest& request, const models::ChipSpec& chip);

// How many chunks of A fit in what the buffers leave of L1.
int64_t spare_chunks(const TilingRequest& request, const matmul::Tiling& tiling, const models::ChipSpec& chip);

}  // namespace ascsim::kernels
