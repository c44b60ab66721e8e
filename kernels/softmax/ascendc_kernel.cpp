// The buffer style of softmax in Ascend C. It has no flag of its own: the queues order the copies, and the compiler
// orders the vector pipe with itself and with the scalar unit.
#include <kernel_operator.h>

#include "softmax_kernel.hpp"

namespace softmax {

using namespace AscendC;

__global__ __vector__ void softmax_in_ascend_c(Params params, __gm__ float* x, __gm__ float* y) {
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x);
  to.SetGlobalBuffer(y);

  const uint32_t row_bytes = params.cols * sizeof(float);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  TBuf<TPosition::VECCALC> scratch_buffer, result_buffer;
  pipe.InitBuffer(inputs, 1, row_bytes);
  pipe.InitBuffer(outputs, 1, row_bytes);
  pipe.InitBuffer(scratch_buffer, row_bytes);
  pipe.InitBuffer(result_buffer, ONE_BLK_SIZE);
  const LocalTensor<float> scratch = scratch_buffer.Get<float>(), result = result_buffer.Get<float>();

  const DataCopyExtParams one_row(1, row_bytes, 0, 0, 0);
  for (int64_t row = GetBlockIdx(); row < params.rows; row += GetBlockNum()) {
    LocalTensor<float> input = inputs.AllocTensor<float>();
    DataCopyPad(input, from[row * params.cols], one_row, DataCopyPadExtParams<float>());
    inputs.EnQue(input);

    input = inputs.DeQue<float>();
    LocalTensor<float> output = outputs.AllocTensor<float>();
    ReduceMax(result, input, scratch, params.cols);
    Adds(output, input, -result.GetValue(0), params.cols);
    inputs.FreeTensor(input);
    Exp(output, output, params.cols);
    ReduceSum(result, output, scratch, params.cols);
    Muls(output, output, 1.0F / result.GetValue(0), params.cols);
    outputs.EnQue(output);

    output = outputs.DeQue<float>();
    DataCopyPad(to[row * params.cols], output, one_row);
    outputs.FreeTensor(output);
  }
}

void softmax_ascendc_launch(const Params& params, int blocks, void* x, void* y, void* stream) {
  // clang-format off
  softmax_in_ascend_c<<<blocks, nullptr, stream>>>(params, static_cast<float*>(x), static_cast<float*>(y));
  // clang-format on
}

}  // namespace softmax
