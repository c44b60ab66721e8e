// What the built-in kernels' checks must not pass.
#include <cmath>

#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using sim::CheckStatus;

struct Case {
  std::string kernel;
  std::map<std::string, int64_t> settings;
  std::string output;
};

std::unique_ptr<kernels::Builtin> builtin(const std::string& name) {
  auto all = kernels::make_builtins();
  return std::move(*std::ranges::find(all, name, [](const auto& one) { return one->name; }));
}

void scale_row(const kernels::Tensor& tensor, int64_t row, float factor) {
  std::vector<float> values(static_cast<size_t>(tensor.cols));
  tensor.read_row(row, values);
  for (float& value : values) value *= factor;
  tensor.write_row(row, values);
}

const Case kSampledAttention{"fa", {{"--s0", 2048}, {"--s1", 1024}}, "o"};
const Case kSampledProduct{"matmul", {{"--m", 640}, {"--k", 512}, {"--n", 512}}, "c"};
const Case kSampledConvolution{"conv2d", {{"--batch", 1}, {"--height", 10}}, "y"};

TEST_CASE("a sampled check fails a NaN, an infinity or an unwritten element wherever it is") {
  const Case& test = GENERATE(kSampledAttention, kSampledProduct, kSampledConvolution);
  const PlannedRun run(builtin(test.kernel), test.settings);
  REQUIRE_THAT(run.workload->check().detail, !Mentions("all "));
  const kernels::Tensor& output = run.workload->tensor(test.output);
  // No sample takes all of three neighbouring rows.
  for (const int64_t row : {33, 34, 35}) {
    const std::vector<std::byte> sound(output.row(row), output.row(row + 1));
    for (const float spoiler : {NAN, INFINITY, 0.0F}) {
      run.add_to(test.output, row, 5, spoiler);
      if (spoiler == 0) std::fill_n(output.row(row) + 5 * size_of(output.type), size_of(output.type), std::byte{0xff});
      const sim::CheckResult result = run.workload->check();
      CHECK(result.status == CheckStatus::Fail);
      CHECK_THAT(result.detail, Mentions("[" + std::to_string(row) + ", 5]"));
      std::ranges::copy(sound, output.row(row));
    }
  }
}

TEST_CASE("a sampled check passes the NaN that its inputs ask for") {
  const Case& test = GENERATE(kSampledAttention, kSampledProduct, kSampledConvolution);
  PlannedRun run(builtin(test.kernel), test.settings);
  for (const int64_t row : {33, 34}) run.add_to(run.workload->tensors.front().name, row, 0, NAN);
  run.workload->launch(run.bench.session);
  CHECK(run.workload->check().status == CheckStatus::Pass);
}

TEST_CASE("with small inputs each check passes the kernel's result and fails zeros") {
  const Case test = GENERATE(
      Case{"fa", {{"--s1", 512}}, "o"}, Case{"fa", {{"--s1", 512}, {"--intermediate", 1}}, "qk"},
      Case{"fa", {{"--s1", 512}, {"--intermediate", 1}}, "pv"},
      Case{"matmul", {{"--m", 64}, {"--k", 64}, {"--n", 64}}, "c"},
      Case{"softmax", {{"--rows", 64}, {"--cols", 1024}}, "y"}, Case{"topk", {{"--rows", 4}}, "values"},
      Case{"conv2d", {{"--batch", 1}, {"--height", 2}}, "y"}, Case{"probe-add", {{"--rows", 2}, {"--cores", 2}}, "z"},
      Case{"probe-gemm", {{"--m", 128}, {"--k", 512}, {"--n", 256}}, "c"});
  CAPTURE(test.kernel, test.output);
  PlannedRun run(builtin(test.kernel), test.settings);
  // fp16 cannot hold the products of two inputs as small as the others.
  const float factor = test.kernel == "probe-gemm" || test.kernel == "conv2d" ? 3e-3F : 1e-5F;
  for (const kernels::Tensor& tensor : run.workload->tensors) {
    for (int64_t row = 0; row < tensor.rows && tensor.role == kernels::Tensor::Role::Input; ++row)
      scale_row(tensor, row, factor);
  }
  run.workload->launch(run.bench.session);
  REQUIRE(run.workload->check().status == CheckStatus::Pass);
  const kernels::Tensor& output = run.workload->tensor(test.output);
  std::fill_n(output.data, output.bytes().count(), std::byte{0});
  CHECK(run.workload->check().status == CheckStatus::Fail);
}

}  // namespace
}  // namespace ascsim::test
