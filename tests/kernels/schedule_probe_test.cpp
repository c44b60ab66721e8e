#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

// The shapes have a narrow last strip, a tall last window and an incomplete last round. A wrong order leaves a tile
// out.
TEST_CASE("Every schedule computes the product, without a finding") {
  const std::string options = GENERATE(
      "--m 384 --n 1408 --a-depth 128 --flags inserted --order strips",
      "--m 384 --n 1408 --a-depth 128 --flags inserted --buffers 1",
      "--m 320 --n 768 --a-depth 128 --flags separate --unit-flag --split-tail --dtype bf16",
      "--chip 950 --m 576 --n 512 --a-depth 64 --order windows --split-tail --preload --b-layout kn --l1-halves",
      "--chip 950 --m 576 --n 512 --a-depth 64 --order columns --b-layout nz",
      "--chip 950 --m 576 --n 512 --a-depth 64 --dtype mxfp4 --unit-flag --split-tail",
      "--chip 950 --m 576 --n 512 --a-depth 64 --dtype mxfp4 --scale-depth 128 --preload --l1-halves");
  CAPTURE(options);
  const sim::Json summary = summary_of("probe-schedule --k 256 --tile-m 64 --tile-n 128 --b-depth 64 " + options);
  CHECK(summary["check"]["status"] == "pass");
  CHECK(summary["findings"].empty());
}

TEST_CASE("A split tail loads a once more for each halved tile") {
  // 25 tiles on 24 cores leave one for the last round.
  const std::string run = "probe-schedule --m 640 --k 256 --n 1280 --timing-only";
  constexpr int kBytesOfA = 128 * 256 * 2, kBytesOfB = 256 * 256 * 2;
  CHECK(summary_of(run)["memory"]["path_bytes"]["gm_to_l1"] == 25 * (kBytesOfA + kBytesOfB));
  CHECK(summary_of(run + " --split-tail")["memory"]["path_bytes"]["gm_to_l1"] == 26 * kBytesOfA + 25 * kBytesOfB);
}

TEST_CASE("A second buffer gains time, and so do flags that are placed by hand") {
  const std::string run = "probe-schedule --m 128 --k 4096 --n 256 --a-depth 512";
  const double inserted = time_of(run + " --flags inserted");
  CHECK(inserted < time_of(run + " --flags inserted --buffers 1"));
  CHECK(time_of(run + " --flags separate") < inserted);
}

TEST_CASE("probe-schedule refuses a schedule that it cannot run, and names the reason") {
  const auto [options, reason] = GENERATE(table<std::string, std::string>({
      {"--order spiral", "rows columns windows strips"},
      {"--m 1000", "--tile-m"},
      {"--a-depth 512", "--flags separate"},
      {"--dtype mxfp4", "--chip 950"},
      {"--b-layout kn", "--chip 950"},
      {"--chip 950 --dtype mxfp4 --b-layout nz", "--b-layout nk"},
      {"--scale-depth 512", "--dtype mxfp4"},
      {"--preload --flags separate", "--flags paired"},
      {"--l1-halves --buffers 1", "--buffers 2"},
      {"--tile-k 128", "L0B"},
      {"--tile-m 256", "L0C"},
      {"--a-depth 512 --b-depth 512", "L1"},
  }));
  CAPTURE(options);
  const ScratchFolder folder;
  const CommandResult result = command("run probe-schedule " + options + " --out", {folder / "out"});
  CHECK(result.status == 2);
  CHECK(result.err.find(reason) != std::string::npos);
}

}  // namespace
}  // namespace ascsim::test
