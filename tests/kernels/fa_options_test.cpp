#include <fmt/format.h>

#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

using kernels::make_flash_attention;

sim::Json sound_run(const std::string& arguments) {
  CAPTURE(arguments);
  sim::Json summary = summary_of("fa " + arguments);
  CHECK(summary["check"]["status"] == "pass");
  for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
  return summary;
}

int64_t bytes_on(const std::string& path, const sim::Json& summary) {
  return summary["memory"]["path_bytes"][path].get<int64_t>();
}

TEST_CASE("attention's options pass with no finding, alone and together, on both architectures") {
  const std::string arguments =
      GENERATE("--s0 1 --s1 1", "--s0 65 --s1 129 --preload 0", "--s0 17 --s1 897 --head 64 --cube-s0 32 --tile-s1 512",
               "--s0 300 --s1 77 --causal --tile-s1 128", "--s0 1 --s1 1000 --cube-s0 32 --split-s1 3 --heads 2",
               "--s0 333 --s1 700 --causal --split-s1 3 --batch 2 --balanced --fifo-per-core",
               "--s0 200 --s1 600 --causal --no-skipping --split-s1 2",
               "--s0 70 --s1 300 --head 64 --cube-s0 64 --batch 3 --heads 5 --split-s1 2 --fifo-per-core --set cores=3",
               "--s0 256 --s1 512 --causal --balanced --fifo-per-core --intermediate",
               "--s0 200 --s1 601 --unfused --causal --heads 2 --set cores=2", "--s0 3 --s1 5001 --head 64 --unfused");
  sound_run(arguments + GENERATE(" --chip 910b1", " --chip 950"));
}

TEST_CASE("FIFOs of fp16 halve what FixPipe stores") {
  const std::string shape = std::string("--s0 300 --s1 801 --split-s1 2 --chip ") + GENERATE("910b1", "950");
  const int64_t narrow = bytes_on("l0c_to_gm", sound_run(shape + " --half-scores --half-partials"));
  CHECK(2 * narrow == bytes_on("l0c_to_gm", summary_of("fa --timing-only " + shape)));
}

TEST_CASE("splitting S1 more than halves the time of one block of rows") {
  CHECK(2 * time_of("fa --s1 8192 --split-s1 8") < time_of("fa --s1 8192"));
}

TEST_CASE("FIFOs for each core stay in L2 where those for each block do not") {
  const std::string many_blocks = "fa --timing-only --s0 1024 --set cores=2 --set l2.mib=6";
  CHECK(summary_of(many_blocks)["memory"]["hbm_write_bytes"] > 0);
  CHECK(summary_of(many_blocks + " --fifo-per-core")["memory"]["hbm_write_bytes"] == 0);
}

TEST_CASE("the balanced order does the same work sooner") {
  const std::string causal = "fa --timing-only --s0 2048 --s1 2048 --causal --set cores=6";
  const sim::Json rising = summary_of(causal), balanced = summary_of(causal + " --balanced");
  CHECK(balanced["instructions"] == rising["instructions"]);
  CHECK(balanced["time_us"].get<double>() < 0.95 * rising["time_us"].get<double>());
}

TEST_CASE("without skipping, the causal mask leaves out no product") {
  const std::string shape = "fa --timing-only --s0 512 --s1 512";
  CHECK(bytes_on("l1_to_l0b", summary_of(shape + " --causal --no-skipping")) ==
        bytes_on("l1_to_l0b", summary_of(shape)));
}

TEST_CASE("unfused attention is three launches") { CHECK(sound_run("--unfused")["launches"].size() == 3); }

TEST_CASE("the check of attention reaches the last row of the last head") {
  const PlannedRun run(make_flash_attention(), {{"--s0", 5}, {"--s1", 100}, {"--batch", 2}, {"--heads", 3}});
  REQUIRE(run.workload->check().status == sim::CheckStatus::Pass);
  CHECK(run.workload->flops == 6 * 4 * 5 * 100 * 128);
  run.add_to("o", 29, 7, 0.01F);
  CHECK_THAT(run.workload->check().detail, Mentions("o[29, 7] is"));
}

TEST_CASE("attention refuses by name the options that do not go together") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>(
      {{"--balanced", "add --causal"},
       {"--no-skipping", "add --causal"},
       {"--causal --balanced --no-skipping", "--balanced does not go with --no-skipping"},
       {"--split-s1 5", "each split needs a tile, and up to 64 can be combined); the nearest valid value is 4"},
       {"--batch 300 --heads 300", "65535 blocks); the nearest valid value is 218"},
       {"--intermediate --s1 1000", "an --s1 that is no multiple of --tile-s1"},
       {"--intermediate --half-scores", "--intermediate does not go with --half-scores"},
       {"--unfused --split-s1 2", "--unfused does not go with --split-s1"},
       {"--unfused --tile-s1 128", "--unfused does not go with --tile-s1"},
       {"--unfused --s1 9000", "the nearest valid value is 8192"}}));
  const CommandResult result = command("run fa " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions(message));
}

}  // namespace
}  // namespace ascsim::test
