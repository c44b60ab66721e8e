// Chooses MatMul's tiling from what the user gave and what the chip's buffers hold.
#pragma once

#include <optional>

#include "kernels/matmul/matmul_kernel.hpp"
#include "models/chip_spec.hpp"

namespace ascsim::kernels {

struct TilingRequest {
  std::optional<int64_t> m;
  std::optional<int64_t> k;
  std::optional<int64_t> n;
  std::optional<int64_t> k_l1;
  int64_t buffers = 2;
};

bool is_built_ahead(const matmul::Tiling& tiling);

// Sizes that are left out come from the nearest default with which the rest fits. Throws RequestError with the rule
// that is broken and the nearest tiling that runs.
matmul::Tiling choose_tiling(const TilingRequest& request, const models::ChipSpec& chip);

}  // namespace ascsim::kernels
