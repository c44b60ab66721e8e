#include <fmt/format.h>

#include "kernels/comparison.hpp"
#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("conv2d passes with ragged tiles and any filter, with no error or warning") {
  const std::string chip = GENERATE("a3", "950");
  for (const std::string shape : {
           "--batch 1 --in-channels 32 --height 8 --width 48 --out-channels 512",
           "--batch 2 --in-channels 32 --height 9 --width 31 --out-channels 272 --dtype bf16",
           "--batch 7 --in-channels 16 --height 1 --width 1 --out-channels 16",
           "--batch 1 --in-channels 176 --height 13 --width 13 --out-channels 48 --filter 1",
           "--batch 1 --in-channels 48 --height 5 --width 300 --out-channels 32 --filter 2 --padding 1",
           "--batch 1 --in-channels 32 --height 30 --width 29 --out-channels 160 --filter 7 --stride 2",
           "--batch 1 --in-channels 16 --height 40 --width 23 --out-channels 16 --dilation 3 --padding 0",
       }) {
    const std::string arguments = fmt::format("conv2d --set cores=4 --chip {} {}", chip, shape);
    CAPTURE(arguments);
    const sim::Json summary = summary_of(arguments);
    CHECK(summary["check"]["status"] == "pass");
    CHECK_THAT(summary["check"]["detail"].get<std::string>(), Mentions("all "));
    for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
  }
}

TEST_CASE("one weight of conv2d shifts one channel into another") {
  PlannedRun run(kernels::make_conv2d(),
                 {{"--batch", 1}, {"--in-channels", 16}, {"--height", 2}, {"--width", 3}, {"--out-channels", 16}});
  for (const std::string_view name : {"x", "w"}) {
    const kernels::Tensor& input = run.workload->tensor(name);
    std::fill_n(input.data, input.bytes().count(), std::byte{0});
  }
  // Channel 5 of x is 1 2 3 over 4 5 6. The filter's top left tap doubles it into channel 9.
  for (int pixel = 0; pixel < 6; ++pixel) run.add_to("x", pixel, 5, static_cast<float>(pixel + 1));
  run.add_to("w", 9, 5, 2);
  run.workload->launch(run.bench.session);
  for (int pixel = 0; const double expected : {0, 0, 0, 0, 2, 4})
    CHECK(kernels::element_of(run.workload->tensor("y"), pixel++, 9) == expected);

  REQUIRE(run.workload->check().status == sim::CheckStatus::Pass);
  run.add_to("y", 5, 9, 0.01F);
  CHECK_THAT(run.workload->check().detail, Mentions("y[5, 9] is"));
}

TEST_CASE("conv2d loads only the rows that a tile needs, and takes the same cycles without values") {
  const std::string arguments = "conv2d --chip a3 --in-channels 16 --height 8 --width 48 --out-channels 1536";
  const sim::Json summary = summary_of(arguments);
  CHECK(summary["blocks"] == 24);
  // A core's three tiles cover the output rows 0 to 2, 2 to 5 and 5 to 7, and so need 4, 6 and 4 rows.
  CHECK(summary["memory"]["path_bytes"]["gm_to_l1"] == 24 * ((4 + 6 + 4) * 48 * 16 + 3 * 144 * 256) * 2);
  CHECK(summary_of(arguments + " --timing-only")["cycles"] == summary["cycles"]);
}

TEST_CASE("conv2d names the rule that an option breaks") {
  CHECK_THAT(command("run conv2d --in-channels 3").err, Mentions("multiple of 16"));
  CHECK_THAT(command("run conv2d --padding 3").err, Mentions("the filter must reach the image"));
  CHECK_THAT(command("run conv2d --padding 0 --height 2").err, Mentions("the padded image must hold the filter"));
  CHECK_THAT(command("run conv2d --width 4096").err, Mentions("lower --width"));
  CHECK_THAT(command("run conv2d --dtype f32").err, Mentions("must be f16 or bf16"));
}

}  // namespace
}  // namespace ascsim::test
