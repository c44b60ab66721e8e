// For the benchmark: one pass of loop_kernel.cpp, in Ascend C.
#include <acl/acl.h>
#include <kernel_operator.h>

using namespace AscendC;

constexpr int kCount = 32 * 64;

__global__ __vector__ void double_once(__gm__ float* data) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, kCount * sizeof(float));
  pipe.InitBuffer(outputs, 1, kCount * sizeof(float));

  LocalTensor<float> x = inputs.AllocTensor<float>(), y = outputs.AllocTensor<float>();
  DataCopy(x, global, kCount);
  inputs.EnQue(x);
  x = inputs.DeQue<float>();
  Add(y, x, x, kCount);
  outputs.EnQue(y);
  inputs.FreeTensor(x);
  y = outputs.DeQue<float>();
  DataCopy(global, y, kCount);
  outputs.FreeTensor(y);
}

int main() {
  constexpr size_t kBytes = sizeof(float) * kCount;
  void* data = nullptr;
  aclrtMalloc(&data, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, kBytes, 0, kBytes);
  // clang-format off
  double_once<<<1, nullptr, nullptr>>>(static_cast<float*>(data));
  // clang-format on
  return aclrtSynchronizeStream(nullptr);
}
