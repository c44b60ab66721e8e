// The square of a matrix whose elements count up from 0. Comments that start with a colon name lines for the tests.
#include <pto/pto-inst.hpp>

#include "../faults/harness.hpp"

using namespace pto;

constexpr int kSide = 32;

template <typename Element>
using Square = GlobalTensor<Element, Shape<1, 1, 1, kSide, kSide>, Stride<1, 1, 1, kSide, 1>>;

__global__ AICORE void square(__gm__ float* result, __gm__ half* matrix) {
#ifdef __DAV_CUBE__
  Tile<TileType::Mat, half, kSide, kSide, BLayout::ColMajor, kSide, kSide, SLayout::RowMajor> staged;
  TileLeft<half, kSide, kSide> left;
  TileRight<half, kSide, kSide> right;
  TileAcc<float, kSide, kSide> sums;
  TASSIGN(staged, 0);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(sums, 0);
  Square<half> from(matrix);
  Square<float> to(result);
  [[maybe_unused]] const half one = 1.5F;
  TLOAD(staged, from);  // :staged
  pipe_barrier(PIPE_ALL);
  TMOV(left, staged);   // :left
  TMOV(right, staged);  // :right
  pipe_barrier(PIPE_ALL);
  TMATMUL(sums, left, right);  // :sums
  pipe_barrier(PIPE_ALL);
  TSTORE(to, sums);  // :end
#endif
}

int main() {
  harness::Device device;
  std::vector<float> counted(size_t{kSide} * kSide);
  for (size_t i = 1; i < counted.size(); ++i) counted[i] = static_cast<float>(i);
  std::vector<uint16_t> halves = harness::to_half({counted.begin() + 1, counted.end()});
  halves.insert(halves.begin(), 0);
  auto* matrix = reinterpret_cast<half*>(device.upload(halves));
  auto* result = device.output<float>(counted.size());
  // clang-format off
  square<<<1, nullptr, device.stream>>>(result, matrix);
  // clang-format on
  aclrtSynchronizeStream(device.stream);
  return 0;
}
