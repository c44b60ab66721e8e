// The launcher of the convolution, and its tiling.
#pragma once

#include <cstdint>

namespace conv2d {

// Channels are stored in groups of so many, which make one block.
constexpr int kGroup = 16;
constexpr int kGroupBytes = 32;

// An output tile is kTilePixels by up to kTileChannels.
constexpr int kTilePixels = 128;
constexpr int kTileChannels = 256;

// x is [batch, in_groups, height, width, 16], w is [in_groups, filter, filter, out_channels, 16], and y is
// [batch, out_channels / 16, out_height, out_width, 16].
struct Geometry {
  int32_t batch;
  int32_t in_groups;
  int32_t height;
  int32_t width;
  int32_t out_channels;
  int32_t filter;
  int32_t stride;
  int32_t dilation;
  int32_t padding;
  int32_t reach;  // of the dilated filter, in pixels
  int32_t out_height;
  int32_t out_width;
};

struct Tiling {
  int32_t tile_channels;
  int32_t chunk_groups;  // of input channels, which come into L1 together
  int32_t map_bytes;     // of one buffer in L1 for a chunk's rows of x
  int32_t weight_bytes;  // and of one for its weights
  int32_t slices;        // blocks that share an image's output channels
  int32_t bands;         // blocks that share a slice's pixels
};

enum class Input : uint8_t { F16, BF16 };

extern "C" void conv2d_launch(Input input, const Geometry& geometry, const Tiling& tiling, void* x, void* w, void* y,
                              void* stream);

}  // namespace conv2d
