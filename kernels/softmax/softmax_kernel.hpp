// The launchers of softmax, and the shapes of its tiles.
#pragma once

#include <cstdint>

namespace softmax {

// A tile is as wide as the least power of two that holds a row, and has as many rows as make up these elements.
constexpr int kTileElements = 8192;
constexpr int kLeastWidth = 128;

constexpr int tile_width(int cols) { return cols <= kLeastWidth ? kLeastWidth : 2 * tile_width((cols + 1) / 2); }

// y = softmax(x) along each row, both fp32 and row-major. A row has up to kTileElements columns.
struct Params {
  int32_t rows;
  int32_t cols;
};

// Row by row. Each step ends with pipe_barrier(PIPE_ALL), or else with only the flag that the next step needs.
extern "C" void softmax_buffer_launch(const Params& params, bool full_barriers, int blocks, void* x, void* y,
                                      void* stream);

// Row by row in Ascend C, where a queue and the compiler supply the flags.
extern "C" void softmax_ascendc_launch(const Params& params, int blocks, void* x, void* y, void* stream);

// Row by row in the 950's registers.
extern "C" void softmax_register_launch(const Params& params, int blocks, void* x, void* y, void* stream);

// Tile by tile, in auto mode.
extern "C" void softmax_tile_launch(const Params& params, bool double_buffered, int blocks, void* x, void* y,
                                    void* stream);

}  // namespace softmax
