// A kernel in the manner of an operator project: a tiling in global memory, a tiling key, and no launch.
#include <kernel_operator.h>

struct ScaleTiling {
  float factor;
};

extern "C" __global__ __aicore__ void scale(GM_ADDR values, GM_ADDR tiling_data, int count) {
  REGISTER_TILING_DEFAULT(ScaleTiling);
  GET_TILING_DATA(tiling, tiling_data);
  __ubuf__ float placed[8];
  AscendC::GlobalTensor<float> global;
  global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(values));
  const AscendC::LocalTensor<float> local = AscendC::LocalMemAllocator<>().Alloc<float>(count);
  placed[0] = tiling.factor;
  AscendC::DataCopy(local, global, count);
  AscendC::PipeBarrier<PIPE_ALL>();
#ifdef TILING_KEY_VAR
  if (TILING_KEY_IS(2)) AscendC::Muls(local, local, placed[0], count);
#endif
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(global, local, count);
}
