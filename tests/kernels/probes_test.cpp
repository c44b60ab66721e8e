// The probes are real kernels: the checks find no fault in them, and those that compute get their values right.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

void require_no_error(const sim::Json& summary) {
  for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] != "error");
}

TEST_CASE("The probes that compute match their references") {
  const std::string run =
      GENERATE("probe-add --rows 5 --cores 2 --chunk 4096 --buffers 1",
               "probe-add --rows 9 --cores 2 --chunk 16256 --buffers 2 --bypass-l2 --staggered",
               "probe-add --rows 1 --cores 1 --chunk 4096 --buffers 1 --on-scalar",
               "probe-gemm --tiling 128x256:8:4 --m 256 --k 1024 --n 512 --core-m 128 --core-n 512",
               "probe-gemm --library --tiling 128x256:2:2 --m 256 --k 512 --n 512 --core-m 128 --core-n 171",
               "probe-gemm --chip 950 --tiling 256x256:4:4 --m 512 --k 512 --n 256 --core-m 256 --core-n 256");
  CAPTURE(run);
  const sim::Json summary = summary_of(run);
  CHECK(summary["check"]["status"] == "pass");
  require_no_error(summary);
}

TEST_CASE("A probe refuses options that would do nothing, or that do not fit") {
  const std::string run = GENERATE("probe-read --rotated", "probe-vector --op TADD --b-at 32", "probe-vector --rows 2",
                                   "probe-vector --to-at 196608", "probe-vector --op vadd --chip 950",
                                   "probe-vector --a-repeat-stride 255", "probe-gemm --tiling 256x256:4:4");
  CAPTURE(run);
  const ScratchFolder folder;
  CHECK(command("run " + run + " --out", {folder / "out"}).status == 2);
}

TEST_CASE("The exchange moves its tile once each way in every round") {
  const sim::Json summary = summary_of("probe-exchange --rounds 3 --timing-only");
  require_no_error(summary);
  for (const char* path : {"l0c_to_gm", "gm_to_ub"})
    CHECK(summary["memory"]["path_bytes"][path] == 24 * 3 * 128 * 128 * 2);
  require_no_error(summary_of("probe-exchange --rounds 3 --to-cube --timing-only"));
}

TEST_CASE("The summary counts bytes by path, and hits of L2") {
  const std::string read =
      "probe-read --rows 3072 --cols 1024 --tile-rows 64 --tile-cols 1024 --passes 4 --timing-only";
  const sim::Json cold = summary_of(read + " --l2 cold")["memory"], warm = summary_of(read)["memory"];
  CHECK(cold["path_bytes"]["gm_to_ub"] == 4 * 3072 * 2048);
  CHECK(cold["hbm_read_bytes"] == 3072 * 2048);
  CHECK(cold["l2_hit_rate"] == 0.75);
  CHECK(warm["hbm_read_bytes"] == 0);
  CHECK(warm["l2_hit_rate"] == 1.0);
}

}  // namespace
}  // namespace ascsim::test
