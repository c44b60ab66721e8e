// Runs the advanced calls on seeded shapes with ragged rows, and prints those that differ from their references.
// The argument "scratch" gives them too little of it, and "overlap" lays it over a source.
#include <tiling/tiling_api.h>

#include <random>

#include "../faults/harness.hpp"
#include "library_calls.hpp"

constexpr uint32_t kResults = 3 * kMost;
constexpr float kKept = -1;

__global__ __vector__ void run_call(int chosen, Size shape, uint32_t scratch_bytes, bool overlaps, __gm__ float* output,
                                    __gm__ float* input) {
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(input);
  to.SetGlobalBuffer(output);
  TPipe pipe;
  TBuf<> results, sources, work, scratch;
  pipe.InitBuffer(results, kResults * sizeof(float));
  pipe.InitBuffer(sources, sizeof(float) * 2 * kMost);
  pipe.InitBuffer(work, sizeof(float) * 4 * kMost);
  pipe.InitBuffer(scratch, scratch_bytes);
  const LocalTensor<float> y = results.Get<float>(), a = sources.Get<float>();
  DataCopy(a, from, 2 * kMost);
  Duplicate(y, kKept, kResults);
  PipeBarrier<PIPE_ALL>();
  const Tensors tensors{shape, y,        y[kMost],          y[kResults - kMost],
                        a,     a[kMost], work.Get<float>(), (overlaps ? sources : scratch).Get<uint8_t>()};
  visit_calls([&](const char*, auto call, auto) {
    if (chosen-- == 0) call(tensors);
  });
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, y, kResults);
}

int main(int count, char** arguments) {
  const std::string fault = count > 1 ? arguments[1] : "";
  harness::Device device;
  std::vector<float> x = harness::numbers(size_t{2} * kMost, 1, 255), got(kResults);
  for (size_t i = 0; i < x.size(); ++i) x[i] = i < kMost ? x[i] / 256 : 1 + x[i] / 128;
  float *input = device.upload(x), *output = device.output<float>(kResults);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int failures = 0;
  for (int round = 0; round < (fault.empty() ? 4 : 1); ++round) {
    int number = 0;
    visit_calls([&](const char* text, auto, auto expect) {
      const auto rows = static_cast<uint32_t>(random() % 9 + 1), cols = static_cast<uint32_t>(random() % 200 + 1);
      const Size shape{rows, cols, (cols + 7) / 8 * 8, rows * cols};
      const TensorShape dims({rows, cols});
      const uint32_t least = std::max({GetSoftMaxMinTmpSize(dims, 4, false), GetGeluMinTmpSize(dims, 4), 32U});
      // clang-format off
      run_call<<<1, nullptr, device.stream>>>(number++, shape, fault == "scratch" ? 32 : least, fault == "overlap", output, input);
      // clang-format on
      aclrtSynchronizeStream(device.stream);
      aclrtMemcpy(got.data(), kResults * sizeof(float), output, kResults * sizeof(float), ACL_MEMCPY_DEVICE_TO_HOST);
      std::vector<double> want(kResults, kKept);
      expect(Reference{shape, x.data(), &x[kMost], want.data(), &want[kMost], &want[kResults - kMost]});
      const auto [found, wanted] = std::ranges::mismatch(
          got, want, [](double a, double b) { return std::abs(a - b) <= 1e-5 * (1 + std::abs(b)); });
      if (found == got.end()) return;
      ++failures;
      std::fprintf(stderr, "%s on %u x %u: element %td is %g, and not %g\n", text, rows, cols, found - got.begin(),
                   *found, *wanted);
    });
  }
  return failures == 0 ? 0 : 1;
}
