#include <fmt/format.h>

#include "kernels/comparison.hpp"
#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

constexpr std::array kStyles = {"buffer", "buffer-flags", "tile", "tile-double"};

TEST_CASE("every style of softmax passes at every tile width with no error or warning") {
  const std::string chip = GENERATE("910b1", "950"), style = GENERATE(from_range(kStyles));
  // Two vector cores take up to five tiles each, the last of them ragged.
  for (const auto& [rows, cols] :
       {std::pair{1, 1}, {300, 77}, {270, 129}, {130, 512}, {67, 1000}, {35, 1025}, {17, 4095}, {9, 8192}}) {
    const std::string arguments =
        fmt::format("softmax --set cores=1 --chip {} --style {} --rows {} --cols {}", chip, style, rows, cols);
    CAPTURE(arguments);
    const sim::Json summary = summary_of(arguments);
    CHECK(summary["check"]["status"] == "pass");
    for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
    CHECK(summary.contains("automatic") == style.starts_with("tile"));
  }
}

TEST_CASE("softmax survives inputs whose exponentials overflow or vanish") {
  const std::string style = GENERATE(from_range(kStyles));
  const std::array<float, 6> x = {1000, 999, -1000, -500, -501, -502};
  const ScratchFolder folder;
  const std::string file = folder.write("x.bin", std::string(reinterpret_cast<const char*>(x.data()), sizeof x));
  CHECK(summary_of("softmax --rows 2 --cols 3 --style " + style + " --in x=" + file)["check"]["status"] == "pass");
}

TEST_CASE("the second pair of tiles lets softmax overlap its transfers") {
  const auto time = [](const std::string& style) {
    return summary_of("softmax --set cores=1 --rows 256 --style " + style)["time_us"].get<double>();
  };
  CHECK(time("tile-double") < time("tile"));
  CHECK(time("tile") < time("buffer"));
}

TEST_CASE("the check of softmax is relative, so it sees an error in a tiny probability") {
  const PlannedRun run(kernels::make_softmax(), {{"--rows", 9}, {"--cols", 100}});
  REQUIRE(run.workload->check().status == sim::CheckStatus::Pass);
  run.add_to("y", 8, 99, static_cast<float>(kernels::element_of(run.workload->tensor("y"), 8, 99) * 1e-4));
  CHECK_THAT(run.workload->check().detail, Mentions("y[8, 99] is"));
}

TEST_CASE("softmax names the rule that an option breaks") {
  CHECK_THAT(command("run softmax --cols 8193").err, Mentions("a row must fit in one tile"));
  CHECK_THAT(command("run softmax --style tiles").err, Mentions("tile, tile-double, buffer, buffer-flags"));
  CHECK(command("run softmax --rows 0").status == 2);
}

}  // namespace
}  // namespace ascsim::test
