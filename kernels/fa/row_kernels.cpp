#include "row_kernels.hpp"

#include "combine.hpp"
#include "whole_row_softmax.hpp"

namespace fa {

template <int Head>
__global__ AICORE void combine_splits(Params params, int keys, __gm__ float* outputs, __gm__ float* maxima,
                                      __gm__ float* sums, __gm__ float* o) {
  Combiner<Head>(params, keys, outputs, maxima, sums, o).run();
}

template <int Cols>
__global__ AICORE void softmax_of_rows(Softmax softmax, __gm__ float* scores, __gm__ half* probabilities) {
  WholeRowSoftmax<Cols>(softmax, scores, probabilities).run();
}

template <int Head>
void launch_combine_of(int keys, const Params& params, const Buffers& b, void* o, int cores, void* stream) {
  const int bands = params.matrices * ((params.s0 + kBandRows - 1) / kBandRows), blocks = bands < cores ? bands : cores;
  // clang-format off
  combine_splits<Head><<<blocks, nullptr, stream>>>(params, keys, static_cast<float*>(b.o),
      static_cast<float*>(b.maxima), static_cast<float*>(b.sums), static_cast<float*>(o));
  // clang-format on
}

void launch_combine(const Variant& variant, const Params& params, const Buffers& buffers, void* o, int cores,
                    void* stream) {
  if (variant.head == 64) return launch_combine_of<64>(variant.keys, params, buffers, o, cores, stream);
  launch_combine_of<128>(variant.keys, params, buffers, o, cores, stream);
}

// Takes the narrowest tile that holds a row, as that has room for the most rows.
template <int Cols>
void launch_softmax_from(const Softmax& softmax, void* scores, void* probabilities, int cores, void* stream) {
  if constexpr (Cols < kLongestSoftmaxRow) {
    if (softmax.cols > Cols) return launch_softmax_from<2 * Cols>(softmax, scores, probabilities, cores, stream);
  }
  constexpr int kRows = kLongestSoftmaxRow / Cols;
  const int slices = (softmax.rows + kRows - 1) / kRows, blocks = slices < cores ? slices : cores;
  // clang-format off
  softmax_of_rows<Cols><<<blocks, nullptr, stream>>>(softmax, static_cast<float*>(scores),
                                                     static_cast<half*>(probabilities));
  // clang-format on
}

void launch_softmax(const Softmax& softmax, void* scores, void* probabilities, int cores, void* stream) {
  launch_softmax_from<1024>(softmax, scores, probabilities, cores, stream);
}

}  // namespace fa
