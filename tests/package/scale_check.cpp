#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

#include <ascsim/simulation.hpp>

void launch_scale(float* values, int address);

TEST_CASE("the kernel scales its values in time") {
  ascsim::Simulation simulation({"910b2", {"launch.fixed_us=0"}});
  auto* values = simulation.allocate<float>(64);
  values[63] = 5;
  launch_scale(values, 0);
  CHECK(values[63] == 15);
  CHECK(simulation.findings().empty());
  CHECK(simulation.cycles() > 0);
  CHECK(simulation.busy_us("vector") < simulation.time_us());
}

TEST_CASE("a tile past the end of UB is found") {
  ascsim::Simulation simulation;
  launch_scale(simulation.allocate<float>(64), 192 * 1024);
  REQUIRE_FALSE(simulation.findings().empty());
  CHECK(simulation.findings()[0].kind == "out-of-bounds");
  CHECK(simulation.findings()[0].sites[0].line == 9);
}
