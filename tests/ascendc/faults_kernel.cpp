// One broken rule for each argument. A culprit's line ends with `<- NUMBER KIND: words of the finding`.
#include <kernel_operator.h>

#include "../faults/harness.hpp"

using namespace AscendC;

constexpr int kCount = 256;

__global__ __vector__ void break_rule(int fault, __gm__ float* data) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue, crowded;
  TBuf<TPosition::VECCALC> buffer, next;
  pipe.InitBuffer(queue, 2, kCount * sizeof(float));
  pipe.InitBuffer(buffer, kCount * sizeof(float));
  pipe.InitBuffer(next, kCount * sizeof(float));
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data);
  const LocalTensor<float> y = buffer.Get<float>();
  const LocalTensor<uint8_t> bits = next.Get<uint8_t>();
  LocalTensor<float> x = queue.AllocTensor<float>();
  DataCopy(x, global, kCount);
  if (fault != 1) {
    queue.EnQue(x);
    x = queue.DeQue<float>();
  }

  // clang-format off
  Abs(y, x, kCount);  // <- 1 race: `x` is used before its `DeQue`
  if (fault == 2) Abs(y[4], x, 8);  // <- 2 misaligned: 32
  if (fault == 3) DataCopy(global, x, 12);  // <- 3 operand: the last 4 are left out
  if (fault == 4) Compare(bits, x, x, CMPMODE::EQ, 100);  // <- 4 operand: the last 36 are left out
  if (fault == 5) Abs(y, x, 64, 1, UnaryRepeatParams(1, 1, 70000, 8));  // <- 5 operand: bits for it
  if (fault == 6) Abs(y[64], y, 64, 3, UnaryRepeatParams());  // <- 6 operand: overlaps a source
  if (fault == 7) pipe.InitBuffer(crowded, 61, 32);  // <- 7 operand: room for 64
  if (fault == 8) Duplicate(y, 0.0F, kCount + 8);  // <- 8 out-of-bounds: 32 bytes past the end of its LocalTensor
  if (fault == 9) queue.DeQue<float>();  // <- 9 deadlock: its queue is empty
  for (int turn = 0; fault == 10 && turn < 2; ++turn) queue.AllocTensor<float>();  // <- 10 deadlock: a free buffer
  if (fault == 11) queue.EnQue(x), queue.EnQue(queue.AllocTensor<float>());  // <- 11 operand: queue of depth 1
  for (int id = 0; fault == 12 && id < 9; ++id) pipe.AllocEventID<HardEvent::V_S>();  // <- 12 operand: ninth event id
  if (fault == 13) WaitFlag<HardEvent::MTE3_V>(2);  // <- 13 deadlock: WaitFlag<HardEvent::MTE3_V>
  ascendc_assert(fault != 14, "told %d", fault);  // <- 14 operand: is false
  if (fault == 15) global.SetValue(kCount + GetBlockIdx(), 1);  // <- 15 race: DataCacheCleanAndInvalid
  if (fault == 0) DumpTensor(y, 7, 2), printf("block %d of %d\n", static_cast<int>(GetBlockIdx()), 1);
  // clang-format on
  if (fault != 11) queue.FreeTensor(x);
}

int main(int /*count*/, char** arguments) {
  harness::Device device;
  const int fault = static_cast<int>(std::strtol(arguments[1], nullptr, 10));
  float* data = device.upload(std::vector<float>(2 * kCount, -1.5F));
  // clang-format off
  break_rule<<<fault == 15 ? 2 : 1, nullptr, device.stream>>>(fault, data);
  // clang-format on
  return aclrtSynchronizeStream(device.stream) == ACL_SUCCESS ? 0 : 1;
}
