#include "kernels/conv2d/tiling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/errors.hpp"

namespace ascsim::kernels {
namespace {

using conv2d::Geometry, conv2d::kGroupBytes, conv2d::kTilePixels;

constexpr int kBuffers = 2;
// A smaller filter takes several groups of channels at once, so that its chunks are as deep as those of 3 x 3.
constexpr int kChunkTaps = 9;

// A tile may begin with the last pixel of an output row.
int64_t most_rows_of_tile(const Geometry& geometry) {
  const int64_t further_out_rows = isa::ceil_div(kTilePixels - 1, geometry.out_width);
  return std::min<int64_t>(further_out_rows * geometry.stride + geometry.reach, geometry.height);
}

}  // namespace

conv2d::Tiling tile_convolution(const Geometry& geometry, const models::ChipSpec& chip) {
  const int64_t room = chip.capacity[isa::index_of(isa::Space::L1)].count() / kBuffers;
  const int taps = geometry.filter * geometry.filter;
  int groups = std::clamp(kChunkTaps / taps, 1, geometry.in_groups), channels = conv2d::kTileChannels;
  const auto map_bytes = [&] {
    return isa::round_up(groups * most_rows_of_tile(geometry) * geometry.width * kGroupBytes, isa::kFractalBytes);
  };
  const auto weight_bytes = [&] { return groups * taps * channels * kGroupBytes; };
  while (map_bytes() + weight_bytes() > room) {
    if (groups > 1) {
      --groups;
    } else if (channels > conv2d::kGroup) {
      channels /= 2;
    } else {
      throw RequestError(fmt::format(
          "{} rows of x and their weights take {} KiB, but half of L1 on {} is {} KiB; lower --width, --filter, "
          "--dilation or --stride",
          most_rows_of_tile(geometry), isa::ceil_div(map_bytes() + weight_bytes(), 1024), chip.name, room / 1024));
    }
  }

  const int64_t per_image = std::max(chip.cores / geometry.batch, 1);
  const int64_t slices = std::min(per_image, isa::ceil_div(geometry.out_channels, channels));
  const int64_t pixel_tiles = isa::ceil_div(int64_t{geometry.out_height} * geometry.out_width, kTilePixels);
  return {.tile_channels = channels,
          .chunk_groups = groups,
          .map_bytes = static_cast<int32_t>(map_bytes()),
          .weight_bytes = weight_bytes(),
          .slices = static_cast<int32_t>(slices),
          .bands = static_cast<int32_t>(std::min(per_image / slices, pixel_tiles))};
}

}  // namespace ascsim::kernels
