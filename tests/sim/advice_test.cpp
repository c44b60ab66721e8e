// Advice on flags and barriers that a kernel could do without.
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

TEST_CASE_METHOD(FindingBench, "A flag that repeats a longer path is redundant and those on the path are not") {
  run_vector([&] {
    load_slab(data);
    set_flag(PIPE_MTE2, PIPE_V, 0), wait_flag(PIPE_MTE2, PIPE_V, 0);
    line = __LINE__;
    set_flag(PIPE_MTE2, PIPE_MTE3, 0);
    wait_flag(PIPE_MTE2, PIPE_MTE3, 0);
    double_slab();
    set_flag(PIPE_V, PIPE_MTE3, 0), wait_flag(PIPE_V, PIPE_MTE3, 0);
    store_slab(data);
  });
  const std::vector<sim::Finding> findings = session.record().findings;
  REQUIRE(findings.size() == 1);
  CHECK((findings[0].kind == FindingKind::RedundantSync && findings[0].severity == sim::Severity::Advice));
  CHECK(lines_of(findings[0]) == std::vector{line + 2, line + 1});
}

TEST_CASE_METHOD(FindingBench, "PIPE_ALL is replaced by the flags that it is needed for") {
  run_vector([&] {
    load_slab(data);
    pipe_barrier(PIPE_ALL);
    double_slab();
    pipe_barrier(PIPE_ALL);
  });
  const std::vector<sim::Finding> findings = session.record().findings;
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].fix == "replace it by set_flag/wait_flag(PIPE_MTE2, PIPE_V)");
  CHECK_THAT(findings[1].fix, Mentions("remove it"));
}

TEST_CASE_METHOD(FindingBench, "A sync that any launch needs gets no advice and nor does its drain") {
  const auto rounds = [&](int count) {
    set_flag(PIPE_V, PIPE_MTE2, 0);
    for (int i = 0; i < count; ++i) {
      wait_flag(PIPE_V, PIPE_MTE2, 0);
      load_slab(data);
      set_flag(PIPE_MTE2, PIPE_V, 0), wait_flag(PIPE_MTE2, PIPE_V, 0);
      double_slab();
      set_flag(PIPE_V, PIPE_MTE2, 0);
    }
    wait_flag(PIPE_V, PIPE_MTE2, 0);
  };
  // From one line: with debug information, another caller makes another place.
  const auto launch = [&](int count) { run_vector([&] { rounds(count); }); };
  launch(1);
  CHECK(session.record().findings.size() == 2);
  launch(2);
  CHECK(session.record().findings.empty());
}

TEST_CASE_METHOD(FindingBench, "The syncs inside a library call get no advice") {
  run_vector([] { SYNCALL(); }, 2);
  CHECK(session.record().findings.empty());
}

}  // namespace
}  // namespace ascsim::test
