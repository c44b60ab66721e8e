// The launcher of top-k, and how rows share UB.
#pragma once

#include <cstdint>

namespace topk {

// The vector unit sorts so many values at once.
constexpr int kRun = 32;

// A core takes `rows` rows at a time, of up to `width` columns, and goes round `sets` sets of buffers.
struct Buffering {
  int width;
  int rows;
  int sets;
};

// As many rows and sets as UB holds, narrowest first.
constexpr Buffering kBufferings[] = {{1024, 2, 2}, {2048, 1, 2}, {4096, 1, 1}};
constexpr int kMostCols = kBufferings[2].width;

constexpr int buffering_for(int cols) {
  return cols <= kBufferings[0].width ? 0 : cols <= kBufferings[1].width ? 1 : 2;
}

struct Params {
  int32_t rows;
  int32_t cols;
  int32_t row_stride;  // of x, in elements
  int32_t k;
};

struct Tensors {
  void* x;
  void* columns;  // uint32: 0, 1, 2 and so on, up to the end of the last run
  void* values;   // [rows, k], largest first
  void* indices;  // [rows, k], uint32
};

enum class Input : uint8_t { F32, F16 };

extern "C" void topk_launch(Input input, const Params& params, int blocks, const Tensors& tensors, void* stream);

}  // namespace topk
