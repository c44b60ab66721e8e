// Convolution on the cube cores: each block computes a band of one image's pixels for a slice of the output channels.
#include "conv2d_kernel.hpp"

#include "tile_pipeline.hpp"

namespace conv2d {

// The first element of one of `shares` even shares of whole tiles.
AICORE inline int start_of(int share, int shares, int elements, int tile) {
  return count_of(elements, tile) * share / shares * tile;
}

template <typename T>
__global__ AICORE void convolve(Geometry geometry, Tiling tiling, __gm__ T* x, __gm__ T* w, __gm__ T* y) {
  const int block = static_cast<int>(get_block_idx());
  const int slice = block % tiling.slices, band = block / tiling.slices % tiling.bands;
  const int64_t image = block / tiling.slices / tiling.bands;
  const int pixels = geometry.out_height * geometry.out_width, channels = geometry.out_channels;
  const int first_pixel = start_of(band, tiling.bands, pixels, kTilePixels);
  const int end_pixel = start_of(band + 1, tiling.bands, pixels, kTilePixels);
  const int first_channel = start_of(slice, tiling.slices, channels, tiling.tile_channels);
  const int end_channel = start_of(slice + 1, tiling.slices, channels, tiling.tile_channels);

  TilePipeline<T> pipeline(geometry, tiling, x + image * geometry.in_groups * geometry.height * geometry.width * kGroup,
                           w, y + image * channels * pixels);
  pipeline.open();
  for (int pixel = first_pixel; pixel < end_pixel; pixel += kTilePixels) {
    pipeline.aim_at(pixel);
    for (int channel = first_channel; channel < end_channel; channel += tiling.tile_channels) pipeline.compute(channel);
  }
  pipeline.close();
}

template <typename T>
void launch(const Geometry& geometry, const Tiling& tiling, void* x, void* w, void* y, void* stream) {
  const int blocks = geometry.batch * tiling.bands * tiling.slices;
  // clang-format off
  convolve<T><<<blocks, nullptr, stream>>>(geometry, tiling, static_cast<T*>(x), static_cast<T*>(w), static_cast<T*>(y));
  // clang-format on
}

void conv2d_launch(Input input, const Geometry& geometry, const Tiling& tiling, void* x, void* w, void* y,
                   void* stream) {
  if (input == Input::BF16) return launch<bfloat16_t>(geometry, tiling, x, w, y, stream);
  launch<half>(geometry, tiling, x, w, y, stream);
}

}  // namespace conv2d
