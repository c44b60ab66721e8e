// Files that ascsim 0.2.0 wrote must keep opening. They are never written again: a new release adds a folder.
#include "models/chips/chip_catalog.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

using sim::Json;

std::string released(const std::string& name) { return source_folder() + "/tests/released/0.2.0/" + name; }

// From `ascsim chips 950 --json`, and from `ascsim fit --out` on one row of probe-exchange.
TEST_CASE("A chip file of 0.2.0 keeps every figure, and runs") {
  const std::string path = released(GENERATE("chips/950.json", "chips/fitted.json"));
  const Json stored = Json::parse(std::ifstream(path));
  const models::ChipSpec chip = models::load_chip(path);
  REQUIRE(stored["figures"].size() > 50);
  for (const auto& [key, figure] : stored["figures"].items()) {
    INFO(key);
    CHECK(chip.figures.at(key).value == figure["value"].get<double>());
  }
  const ScratchFolder folder;
  CHECK(command("run softmax --rows 8 --cols 64 --no-trace --out", {folder / "out", "--chip", path}).status == 0);
}

// Of the example in docs/pto-text.md, with one row and, under --trace-gzip, with two.
TEST_CASE("Results of 0.2.0 can be compared") {
  const ScratchFolder folder;
  const auto compare = [&](const std::string& a, const std::string& b) {
    const CommandResult result = command("compare --json --out", {folder / "out", a, b});
    INFO(result.err);
    REQUIRE(result.status == 0);
    return Json::parse(result.out);
  };
  const std::string one_row = released("results/one-row");
  const Json runs = compare(one_row, released("results/two-rows"));
  CHECK(runs["speedup"].get<double>() == Approx(0.736757 / 0.975676));
  CHECK_THAT(runs["lines"].dump(), Mentions("pto.tmuls ins(%t, %factor"));
  CHECK_THAT(folder.read("out/compare.svg"), Mentions("A: ") && Mentions("B: "));

  CHECK(compare(one_row, one_row + "/op_summary.csv")["speedup"].get<double>() == Approx(0.736757 / 0.737));
  const Json times = compare(one_row, one_row + "/PipeUtilization.csv")["times"];
  const auto loads = std::find_if(times.begin(), times.end(),
                                  [](const Json& time) { return time["section"] == "busy" && time["name"] == "mte2"; });
  REQUIRE(loads != times.end());
  CHECK((*loads)["a_us"].get<double>() == Approx(0.124865));
  CHECK((*loads)["b_us"] == 0.124865);

  REQUIRE(command("run softmax --rows 8 --cols 64 --out", {folder / "today"}).status == 0);
  CHECK(compare(one_row, folder / "today")["a"]["description"] == "scale on 910b1");
}

}  // namespace
}  // namespace ascsim::test
