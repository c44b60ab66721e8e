// The C API on either generation: each row of the result is one call's, and the host repeats it on plain numbers.
#include <c_api/asc_simd.h>

#include <cmath>

#include "../faults/harness.hpp"

constexpr int kCount = 48, kRows = 10;

#if __NPU_ARCH__ == 2201
__aicore__ inline void compute(__ubuf__ float (*y)[kCount], __ubuf__ float* a, __ubuf__ float* b) {
  __ubuf__ int32_t whole[kCount];
  asc_add(y[0], a, b, kCount);
  asc_sub(y[1], a, b, kCount);
  asc_max(y[2], a, b, kCount);
  asc_mul_scalar(y[3], a, 3, kCount);
  asc_duplicate(y[4], 7, kCount);
  asc_sqrt(y[5], a, kCount);
  asc_sub_scalar_sync(y[6], a, 5.0F, kCount);
  asc_mul_add(y[3], b, a, kCount);
  asc_float2int32_rd_sync(whole, y[5], kCount);
  asc_int322float(y[7], whole, kCount);
  asc_set_vector_mask(0, (uint64_t{1} << kCount) - 1);
  asc_min(y[8], a, b, 1, 1, 1, 1, 8, 8, 8);
  asc_gt(a, b, 1, 1, 1, 1, 8, 8, 8);
  asc_sync_pipe(PIPE_V);
  asc_select(y[9], b, a, 1, 1, 1, 1, 8, 8, 8);
  asc_set_vector_mask(~uint64_t{0}, ~uint64_t{0});
}
#else
__simd_vf__ inline void compute(__ubuf__ float (*y)[kCount], __ubuf__ float* first, __ubuf__ float* second) {
  uint32_t left = kCount;
  vector_bool mask = asc_update_mask_b32(left), is_greater;
  vector_float a, b, rows[kRows];
  vector_int32_t whole;
  asc_loadalign(a, first);
  asc_loadalign_postupdate(b, second, kCount);
  asc_add(rows[0], a, b, mask);
  asc_sub(rows[1], a, b, mask);
  asc_max(rows[2], a, b, mask);
  asc_mul_scalar(rows[3], a, 3, mask);
  asc_madd(rows[3], b, a, mask);
  asc_duplicate_scalar(rows[4], 7);
  asc_sqrt(rows[5], a, mask);
  asc_add_scalar(rows[6], a, -5, mask);
  asc_float2int32_rd(whole, rows[5], mask);
  asc_int322float(rows[7], whole, mask);
  asc_min(rows[8], a, b, mask);
  asc_gt(is_greater, a, b, mask);
  asc_select(rows[9], b, a, is_greater);
  for (int row = 0; row < kRows; ++row) asc_storealign(y[0], rows[row], row * kCount, mask);
}
#endif

__global__ __vector__ void each_call(__gm__ float* result, __gm__ float* first, __gm__ float* second) {
  asc_init();
  __ubuf__ float a[kCount];
  __ubuf__ float b[kCount];
  __ubuf__ float y[kRows][kCount];
  asc_copy_gm2ub(a, first, sizeof a);
  asc_copy_gm2ub_align(b, second, sizeof b);
  asc_copy_l12fb(a, b, sizeof b);  // a call for the cube does nothing here
  asc_sync_mte2(0);
  compute(y, a, b);
  asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
  asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
  asc_copy_ub2gm_sync(result, y[0], sizeof y);
}

#if __NPU_ARCH__ == 3510
// Its padding mode is a plain number here, and an enumeration in the intrinsic.
__global__ __cube__ void stage(__gm__ float* first) {
  __cbuf__ float staged[kCount];
  asc_copy_gm2l1(staged, first, 1, sizeof staged / 32, 0, 0, 0);
}
#endif

int main() {
  harness::Device device;
  const std::vector<float> first = harness::numbers(kCount, 1), second = harness::numbers(kCount, 2);
  std::vector<float> wanted(size_t{kRows} * kCount);
  for (size_t at = 0; at < kCount; ++at) {
    const float a = first[at], b = second[at], root = std::sqrt(a), least = std::fmin(a, b);
    const float rows[kRows] = {a + b, a - b, std::fmax(a, b),  3 * a * b + a, 7,
                               root,  a - 5, std::floor(root), least,         least};
    for (size_t row = 0; row < kRows; ++row) wanted[row * kCount + at] = rows[row];
  }
  float* result = device.output<float>(wanted.size());
  // clang-format off
  each_call<<<1, nullptr, device.stream>>>(result, device.upload(first), device.upload(second));
#if __NPU_ARCH__ == 3510
  stage<<<1, nullptr, device.stream>>>(device.upload(first));
#endif
  // clang-format on
  return device.verdict(result, wanted);
}
