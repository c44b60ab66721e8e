// Flags, signals, mutexes and the unit flag, used against their rules.
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

TEST_CASE_METHOD(FindingBench, "A flag or barrier or signal that the core lacks is flag misuse") {
  const auto [call, problem] = GENERATE(table<Body, std::string>({
      {[] { set_flag(PIPE_V, PIPE_MTE2, 8); }, "no id 8"},
      {[] { wait_flag(PIPE_V, PIPE_MTE2, -1); }, "no id -1"},
      {[] { set_flag(PIPE_V, PIPE_V, 0); }, "no such pair"},
      {[] { set_flag(PIPE_V, PIPE_ALL, 0); }, "no such pair"},
      {[] { set_flag(PIPE_M, PIPE_MTE2, 0); }, "no such pipe"},
      {[] { pipe_barrier(static_cast<pipe_t>(99)); }, "no such pipe"},
      {[] { pipe_barrier(PIPE_S); }, "PIPE_S has no barrier"},
      {[] { signal_cores(PIPE_S, 2); }, "PIPE_S cannot signal"},
      {[] { signal_cores(PIPE_V, 3); }, "no mode 3"},
      {[] { wait_flag_dev(PIPE_V, 0); }, "only A5"},
      {[] { set_intra_block(PIPE_V, 0); }, "only A5"},
  }));
  run_vector(call);
  CHECK_THAT(only_finding(FindingKind::FlagMisuse).message(), Mentions(problem));
}

TEST_CASE_METHOD(FindingBench, "A flag that is set twice names both lines") {
  run_vector([&] {
    line = __LINE__;
    set_flag(PIPE_MTE2, PIPE_V, 3);
    set_flag(PIPE_MTE2, PIPE_V, 3);
    for (int i = 0; i < 2; ++i) wait_flag(PIPE_MTE2, PIPE_V, 3);
    hand_over(PIPE_MTE2, PIPE_V);
    for (int i = 0; i < 5; ++i) set_flag(PIPE_MTE2, PIPE_V, 3), wait_flag(PIPE_MTE2, PIPE_V, 3);
  });
  const sim::Finding& finding = only_finding(FindingKind::FlagMisuse);
  CHECK(lines_of(finding) == std::vector{line + 2, line + 1});
  CHECK(finding.count == 1);
}

TEST_CASE_METHOD(FindingBench, "A flag left set on every core is one finding with a count") {
  run_vector([] { set_flag(PIPE_V, PIPE_MTE3, 5); }, 48);
  const sim::Finding& finding = only_finding(FindingKind::FlagMisuse);
  CHECK(finding.count == 48);
  CHECK(finding.fix == "add wait_flag(PIPE_V, PIPE_MTE3, 5) before the end");
}

TEST_CASE_METHOD(FindingBench, "Signals that nobody takes are a warning and past 15 an error") {
  const int signals = GENERATE(2, 16);
  run(
      [&] {
        for (int i = 0; i < signals; ++i) signal_cores(PIPE_FIX, 2, 7);
      },
      [] {});
  const sim::Finding& finding = only_finding(FindingKind::FlagMisuse);
  CHECK(finding.severity == (signals == 2 ? sim::Severity::Warning : sim::Severity::Error));
  CHECK_THAT(finding.headline, Mentions(signals == 2 ? "leaves 2 untaken signals on core0.veccore0" : "limit of 15"));
}

TEST_CASE("A mutex must be held to be released and released to end") {
  const auto [call, problem] = GENERATE(table<Body, std::string>({
      {[] { rls_buf(PIPE_V, 3, 0); }, "no get_buf holds that id"},
      {[] { get_buf(PIPE_V, 3, 0); }, "still held when the kernel ends"},
  }));
  FindingBench bench(round_chip({}, "950"));
  bench.run_vector(call);
  CHECK_THAT(bench.only_finding(FindingKind::FlagMisuse).headline, Mentions(problem));
}

struct UnitFlagBench : FindingBench {
  void run_products(const Body& body) {
    run_cube([&] { fill_l0(), body(); });
  }

  std::span<float> out = allocate<float>(2 * Result::Numel, "out");
};

TEST_CASE_METHOD(UnitFlagBench, "The unit flag orders products and stores in both directions") {
  run_products([&] {
    for (const size_t at : {0, Result::Numel}) {
      multiply<AccPhase::Partial>();
      multiply<AccPhase::Final>();
      store_result<STPhase::Final, 32>(out.subspan(at));
      store_result<STPhase::Final, 32>(out.subspan(at + Result::Numel / 2), 8192);
    }
  });
  expect_race(false);
}

TEST_CASE_METHOD(UnitFlagBench, "A store that leaves unit flags set does not match its product") {
  const bool is_narrow = GENERATE(true, false);
  run_products([&] {
    multiply<AccPhase::Final>();
    is_narrow ? store_result<STPhase::Final, 32>(out) : store_result<STPhase::Partial>(out);
  });
  const std::string message = only_finding(FindingKind::UnitFlag).message();
  CHECK_THAT(message, Mentions(is_narrow ? "L0C bytes 8192 to 16384 set" : "L0C bytes 0 to 16384 set"));
  CHECK_THAT(message,
             Mentions(is_narrow ? "of 8192 bytes from 0 to 8192; the product wrote 16384" : "STPhase::Partial"));
}

TEST_CASE_METHOD(UnitFlagBench, "A store without the unit flag races with its product") {
  run_products([&] { multiply<AccPhase::Final>(), store_result(out); });
  REQUIRE(session.faults().size() == 2);
  CHECK((session.faults()[0].kind == FindingKind::Race && session.faults()[1].kind == FindingKind::UnitFlag));
}

TEST_CASE_METHOD(UnitFlagBench, "A Final in the middle of K is found though nothing hangs and no flag stays set") {
  run_products([&] {
    auto c = tile_at<Result>();
    auto a = tile_at<TileLeft<half, 64, 64>>();
    auto b = tile_at<TileRight<half, 64, 64>>();
    line = __LINE__ + 1;
    TMATMUL<AccPhase::Final>(c, a, b);
    TMATMUL_ACC<AccPhase::Partial>(c, c, a, b);
    store_result<STPhase::Final>(out);
  });
  CHECK(only_finding(FindingKind::UnitFlag).sites[0].line == line);
}

TEST_CASE_METHOD(UnitFlagBench, "A store that covers more than its product is a deadlock that names the byte") {
  run_products([&] { multiply<AccPhase::Final>(), store_result<STPhase::Final, 128>(out); });
  CHECK_THAT(only_finding(FindingKind::Deadlock).message(),
             Mentions("L0C byte 16384") && Mentions("no product has covered"));
}

TEST_CASE_METHOD(UnitFlagBench, "The unit flag does not protect L0A") {
  run_products([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final>(out);
    auto staged = tile_at<Staged>();
    auto left = tile_at<TileLeft<half, 64, 64>>();
    TMOV(left, staged);
  });
  CHECK_THAT(only_finding(FindingKind::Race).fix, Mentions("set_flag/wait_flag(PIPE_M, PIPE_MTE1)"));
}

}  // namespace
}  // namespace ascsim::test
