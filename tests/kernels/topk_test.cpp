#include <fmt/format.h>

#include <cmath>

#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

std::span<uint32_t> indices_of(const PlannedRun& run) {
  const kernels::Tensor& indices = run.workload->tensor("indices");
  return {reinterpret_cast<uint32_t*>(indices.data), static_cast<size_t>(indices.rows * indices.cols)};
}

TEST_CASE("top-k passes with every buffering and every kind of leftover run, with no error or warning") {
  const std::string chip = GENERATE("a3", "950"), type = GENERATE("f32", "f16");
  // Two vector cores take 9 and 10 rows. 2016 columns leave three runs each of 512, 128 and 32.
  for (const std::string shape :
       {"--cols 1 --k 1", "--cols 33 --k 33", "--cols 512 --k 7", "--cols 1024 --k 1000 --row-stride 1280",
        "--cols 1025 --k 130", "--cols 2016 --k 50 --row-stride 2019", "--cols 4095 --k 4095", "--cols 4096 --k 1"}) {
    const std::string arguments =
        fmt::format("topk --set cores=1 --chip {} --dtype {} --rows 19 {}", chip, type, shape);
    CAPTURE(arguments);
    const sim::Json summary = summary_of(arguments);
    CHECK(summary["check"]["status"] == "pass");
    for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
  }
}

TEST_CASE("top-k puts NaN first, keeps equal values in their order, and ignores what lies between rows") {
  PlannedRun run(kernels::make_top_k(), {{"--rows", 1}, {"--cols", 6}, {"--row-stride", 7}, {"--k", 6}});
  run.workload->tensor("x").write_row(0, std::array<float, 7>{-INFINITY, 2, -1, NAN, 2, 5, 9});
  run.workload->launch(run.bench.session);
  CHECK(std::ranges::equal(indices_of(run), std::array<uint32_t, 6>{3, 5, 1, 4, 2, 0}));
  CHECK(run.workload->check().status == sim::CheckStatus::Pass);
}

TEST_CASE("the check of top-k takes equal values in any order, and fails any other change") {
  PlannedRun run(kernels::make_top_k(), {{"--rows", 1}, {"--cols", 4}, {"--k", 3}});
  run.workload->tensor("x").write_row(0, std::array<float, 4>{7, 1, 7, 3});
  run.workload->launch(run.bench.session);
  const auto check_with = [&](const std::array<uint32_t, 3>& indices) {
    std::ranges::copy(indices, indices_of(run).begin());
    return run.workload->check();
  };
  CHECK(check_with({2, 0, 3}).status == sim::CheckStatus::Pass);
  CHECK(check_with({0, 0, 3}).status == sim::CheckStatus::Fail);
  CHECK_THAT(check_with({0, 0, 3}).detail, Mentions("indices[0, 1] is 0, which the row has named before"));
  CHECK_THAT(check_with({0, 2, 4}).detail, Mentions("indices[0, 2] is 4, but a row has 4 values"));
  CHECK_THAT(check_with({0, 2, 1}).detail, Mentions("indices[0, 2] is 1, where x holds 1 and not 3"));
  run.add_to("values", 0, 2, -2);
  CHECK_THAT(check_with({0, 2, 1}).detail, Mentions("values[0, 2] is 1, and should be 3"));
}

TEST_CASE("top-k moves each row once, and takes the same cycles without values") {
  const std::string arguments = "topk --set cores=1 --rows 8 --cols 1024 --row-stride 1280 --k 1000";
  const sim::Json summary = summary_of(arguments);
  CHECK(summary["memory"]["path_bytes"]["gm_to_ub"] == (8 + 2) * 1024 * 4);  // each core also loads the columns
  CHECK(summary["memory"]["path_bytes"]["ub_to_gm"] == 8 * 1000 * (4 + 4));
  CHECK(summary_of(arguments + " --timing-only")["cycles"] == summary["cycles"]);
}

TEST_CASE("top-k names the rule that an option breaks") {
  CHECK_THAT(command("run topk --cols 4097").err, Mentions("a row is sorted in UB"));
  CHECK_THAT(command("run topk --cols 20 --k 21").err, Mentions("--k is 21, but must be from 1 to 20"));
  CHECK_THAT(command("run topk --row-stride 1000").err, Mentions("the nearest valid value is 1024"));
  CHECK_THAT(command("run topk --dtype bf16").err, Mentions("must be f32 or f16"));
}

}  // namespace
}  // namespace ascsim::test
