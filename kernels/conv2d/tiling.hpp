#pragma once

#include "kernels/conv2d/conv2d_kernel.hpp"
#include "models/chips/chip_spec.hpp"

namespace ascsim::kernels {

// The widest tile whose buffers fit in L1, and the blocks' shares. Throws RequestError if none fits.
conv2d::Tiling tile_convolution(const conv2d::Geometry& geometry, const models::ChipSpec& chip);

}  // namespace ascsim::kernels
