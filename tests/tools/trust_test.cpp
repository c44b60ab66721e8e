// What a run says of how far it can be trusted.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

// Nearly all of its time is one rate of the vector unit.
const std::string kExponentials = "probe-vector --op vexp --calls 1000 --timing-only";

std::string chip_with_origin(const ScratchFolder& folder, const std::string& origin) {
  return folder.write(origin + ".json", R"({"format": 1, "base": "910b1", "unseen_error": 0.25, "figures": {
      "vector.exp.cycles_per_repeat_32bit": {"value": 2, "origin": ")" +
                                            origin + R"("}}})");
}

TEST_CASE("The summary gives the share of the critical path that rests on assumed figures, and the verdict says so") {
  const ScratchFolder folder;
  const sim::Json assumed = summary_of(kExponentials + " --chip " + chip_with_origin(folder, "assumed"));
  CHECK(assumed["model"]["unseen_error"] == 0.25);
  CHECK(assumed["model"]["assumed_share"] > 0.99);
  CHECK_THAT(assumed["model"]["notes"].dump(), Mentions("rests on vector.exp.cycles_per_repeat_32bit = 2"));
  CHECK_THAT(assumed["verdict"]["lines"].dump(), Mentions("rests on assumed figures"));

  const sim::Json measured = summary_of(kExponentials + " --chip " + chip_with_origin(folder, "measured"));
  CHECK(measured["model"]["assumed_share"] < 0.01);
  CHECK_THAT(measured["verdict"]["lines"].dump(), !Mentions("assumed"));
}

TEST_CASE("A figure whose mechanism is gone can still be set, and the run names its successor") {
  const std::string key =
      GENERATE("hbm.turnaround_bytes", "hbm.fractalising_cost", "l2.crowding_cycles", "vector.rewrite_cycles");
  const sim::Json summary = summary_of(kExponentials + " --set " + key + "=2");
  CHECK(summary["time_us"] == time_of(kExponentials));
  CHECK_THAT(summary["model"]["notes"].dump(), Mentions(key + " is set, but no longer has an effect"));
}

}  // namespace
}  // namespace ascsim::test
