// Doubles 64 floats in each block. The faulty form stores them without waiting for the product.
#include <kernel_operator.h>

using namespace AscendC;

__global__ __vector__ void twice(__gm__ float* y, __gm__ float* x, bool waits) {
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x + 64 * GetBlockIdx());
  to.SetGlobalBuffer(y + 64 * GetBlockIdx());
  const LocalTensor<float> values(TPosition::VECCALC, 0, 64);
  DataCopy(values, from, 64);
  SetFlag<HardEvent::MTE2_V>(0);
  WaitFlag<HardEvent::MTE2_V>(0);
  Muls(values, values, 2.0F, 64);
  if (waits) PipeBarrier<PIPE_ALL>();
  DataCopy(to, values, 64);
}

extern "C" void launch(int blocks, float* y, float* x, bool waits) {
  // clang-format off
  twice<<<blocks, nullptr, nullptr>>>(y, x, waits);
  // clang-format on
}
