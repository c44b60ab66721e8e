#include <pto/pto-inst.hpp>

using namespace pto;

__global__ AICORE void scale(__gm__ float* values, int address) {
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> view(values);
  Tile<TileType::Vec, float, 1, 64> tile;
  TASSIGN(tile, address);
  Event<Op::TLOAD, Op::TMULS> loaded = TLOAD(tile, view);
  Event<Op::TMULS, Op::TSTORE_VEC> scaled = TMULS(tile, tile, 3.0F, loaded);
  TSTORE(view, tile, scaled);
}

// clang-format off
void launch_scale(float* values, int address) { scale<<<1, nullptr, nullptr>>>(values, address); }
// clang-format on
