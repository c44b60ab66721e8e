#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/probe_kernel.hpp"

int probe::count_construction() {
  static int count = 0;
  return count++;
}

namespace ascsim::test {
namespace {

TEST_CASE("each core runs its own pass of a kernel with its own statics") {
  const bool on_950 = GENERATE(false, true);
  Bench bench(chip(on_950 ? "950" : "910b1", {"cores=2"}));
  const auto sightings = bench.allocate<probe::Sighting>(3 * 5);
  for (const bool twice : {true, false}) {
    probe::launch(5, twice, sightings.data());
    for (size_t i = 0; i < sightings.size(); ++i) {
      CAPTURE(i);
      CHECK(sightings[i].core_macro == (i % 3 == 0 ? 1 : 2));
      CHECK(sightings[i].architecture == (on_950 ? 310 : 220));
      CHECK(sightings[i].last_ticket == (twice ? 101 : 104));
    }
  }
  CHECK(bench.session.launches().front().kernel == "look_around");
}

TEST_CASE("a global in a kernel's file is constructed once") { CHECK(probe::count_construction() == 1); }

}  // namespace
}  // namespace ascsim::test
