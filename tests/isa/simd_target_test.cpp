#include <cstdlib>

#include "isa/machine/simd/simd.hpp"
#include "isa/machine/simd/target.hpp"
#include "isa/spelling.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

namespace simd = isa::simd;

TEST_CASE("ASCSIM_SIMD chooses among the host's targets, and refuses any other") {
  const std::vector<std::string> names = simd::available_targets();
  REQUIRE(names.back() == "scalar");

  setenv("ASCSIM_SIMD", "mmx", 1);
  CHECK_THROWS_WITH(Bench(), Mentions("ASCSIM_SIMD is 'mmx', but this host has: " + names.front()));

  // The best comes last, and so stays chosen.
  for (const std::string& name : std::vector<std::string>(names.rbegin(), names.rend())) {
    setenv("ASCSIM_SIMD", name.c_str(), 1);
    const Bench bench;
    const std::string used = lower_case(simd::target_name());
    CHECK((used == "emu128" ? "scalar" : used) == name);
  }
  unsetenv("ASCSIM_SIMD");
}

}  // namespace
}  // namespace ascsim::test
