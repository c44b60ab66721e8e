#include <fmt/format.h>

#include <set>

#include "ascsim/float16.hpp"
#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

using kernels::make_flash_attention;
using sim::CheckStatus;

TEST_CASE("attention passes its check on the six default cases") {
  const sim::Json summaries = summary_of("fa --cases default");
  std::set<std::pair<int, int>> shapes;
  for (const sim::Json& summary : summaries) {
    CHECK(summary["check"]["status"] == "pass");
    shapes.emplace(summary["params"]["s0"].get<int>(), summary["params"]["s1"].get<int>());
  }
  CHECK(shapes ==
        std::set<std::pair<int, int>>{{128, 1024}, {128, 2048}, {128, 8192}, {512, 1024}, {512, 2048}, {512, 8192}});
}

TEST_CASE("every built shape of attention passes with its intermediate results on both architectures") {
  const std::string arguments =
      fmt::format("fa --s0 256 --s1 1024 --intermediate --head {} --cube-s0 {} --tile-s1 {} {}", GENERATE(64, 128),
                  GENERATE(32, 64, 128), GENERATE(128, 256, 512), GENERATE("--chip 910b1", "--chip 950 --causal"));
  CAPTURE(arguments);
  CHECK(summary_of(arguments)["check"]["status"] == "pass");
}

TEST_CASE("attention passes at the edges of its schedule") {
  const std::string arguments =
      GENERATE("--s1 256", "--s1 512 --preload 7", "--preload 0 --s1 4096", "--preload 1 --fifo 2 --sync-period 2",
               "--preload 0 --fifo 1 --sync-period 1", "--s1 8192 --preload 14 --fifo 15 --sync-period 1",
               "--s0 1024 --s1 1024 --causal", "--s0 1024 --s1 256 --causal", "--s0 2048 --s1 2048");
  CAPTURE(arguments);
  CHECK(summary_of("fa " + arguments)["check"]["status"] == "pass");
}

TEST_CASE("no choice of preload and FIFO deadlocks or leaves a signal behind") {
  const std::string_view chip_name = GENERATE("910b1", "950");
  for (const int64_t fifo : {1, 2, 3, 4, 6, 8, 15}) {
    for (int64_t period = 1; period <= fifo; ++period) {
      for (int64_t preload = 0; preload < fifo && fifo % period == 0; ++preload) {
        const int64_t tiles = 2 * fifo + 1 + preload;
        const PlannedRun run(
            make_flash_attention(),
            {{"--s1", 256 * tiles}, {"--fifo", fifo}, {"--sync-period", period}, {"--preload", preload}}, chip_name,
            Values::Skipped);
        CAPTURE(chip_name, fifo, period, preload);
        CHECK(run.bench.session.faults().empty());
        CHECK(run.signals_left() == 0);
      }
    }
  }
}

TEST_CASE("attention stays right when one resource is far slower or faster") {
  const std::string setting =
      GENERATE("path.gm_to_ub.bytes_per_cycle=2", "path.ub_to_gm.bytes_per_cycle=2", "path.gm_to_l1.bytes_per_cycle=2",
               "path.l0c_to_gm.bytes_per_cycle=2", "path.l1_to_l0b.bytes_per_cycle=2",
               "cube.cycles_per_fractal_16bit=40", "vector.exp.cycles_per_repeat_32bit=100", "l2.latency_cycles=20000",
               "sync.cross_core_cycles=1", "queue.vector=1");
  const std::string chip_name = GENERATE("910b1", "950");
  CAPTURE(setting, chip_name);
  CHECK(summary_of("fa --s1 2560 --preload 2 --fifo 4 --sync-period 2 --chip " + chip_name + " --set " +
                   setting)["check"]["status"] == "pass");
}

TEST_CASE("32 blocks of attention run on 24 cores in two waves") {
  const sim::Json summary = summary_of("fa --s0 4096 --s1 512");
  CHECK(summary["check"]["status"] == "pass");
  CHECK(summary["blocks"] == 32);
  CHECK(summary["cores"]["cube"]["count"] == 24);
  CHECK(summary["cores"]["vector"]["count"] == 48);
  const std::string uncrowded =
      " --s1 512 --set l2.gb_per_s=100000 --set l2.crowding_cycles=0 --set launch.core_interval_cycles=0";
  CHECK(time_of("fa --s0 4096" + uncrowded) > 1.5 * time_of("fa --s0 3072" + uncrowded));
}

TEST_CASE("running QK ahead shortens attention") {
  const double in_turn = time_of("fa --preload 0"), ahead = time_of("fa --preload 4");
  CHECK(ahead < 0.75 * in_turn);
  CHECK(time_of("fa --preload 2") < in_turn);
}

TEST_CASE("the causal mask skips the tiles above the diagonal") {
  const PlannedRun run(make_flash_attention(), {{"--s0", 2048}, {"--s1", 2048}, {"--tile-s1", 128}, {"--causal", 1}},
                       "910b1", Values::Skipped);
  CHECK(run.bench.named("TMATMUL").size() == 2 * 136);  // QK and PV on 16 * 17 / 2 tiles
  CHECK(run.bench.named("TTRI").size() == 2 * 16);      // both vector cores on each diagonal tile
}

TEST_CASE("the check of attention sees a fault in each tensor") {
  const std::string name = GENERATE("o", "qk", "p", "pv", "factor");
  const PlannedRun run(make_flash_attention(), {{"--s1", 512}, {"--intermediate", 1}});
  REQUIRE(run.workload->check().status == CheckStatus::Pass);
  run.add_to(name, 1, 5, name == "qk" ? 0.5F : 0.02F);
  const sim::CheckResult result = run.workload->check();
  CHECK(result.status == CheckStatus::Fail);
  CHECK_THAT(result.detail, Mentions(name + "[1, 5] is"));
}

TEST_CASE("the sampled check of attention covers both halves of every block") {
  const PlannedRun run(make_flash_attention(), {{"--s0", 2048}, {"--s1", 1024}});
  REQUIRE_THAT(run.workload->check().detail, Mentions("of 2048 rows"));
  const int64_t first = GENERATE(0, 64, 1984);
  for (int64_t row = first; row < first + 64; ++row) run.add_to("o", row, 0, 0.01F);
  CHECK(run.workload->check().status == CheckStatus::Fail);
}

TEST_CASE("large values of V do not fail a sound run") {
  const ScratchFolder folder;
  std::vector<isa::Half> values(256 * 128);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * 7919 % 201) - 100;
  const std::string path = folder.write("v.bin", {reinterpret_cast<char*>(values.data()), 2 * values.size()});
  CHECK(summary_of("fa --s1 256 --in v=" + path)["check"]["status"] == "pass");
}

TEST_CASE("cases are chosen by tuple and by name") {
  const sim::Json by_name = summary_of("fa --timing-only --case CASE_float_H_64_S0_256_S1_512 --tile-s1 128")["params"];
  CHECK((by_name["head"] == 64 && by_name["s0"] == 256 && by_name["s1"] == 512 && by_name["tile_s1"] == 128));
  const sim::Json by_tuple = summary_of("fa --timing-only --case 64,256,1024,64,512")["params"];
  CHECK((by_tuple["cube_s0"] == 64 && by_tuple["tile_s1"] == 512));
  CHECK(summary_of("fa --timing-only --cases 128,128,256,128;64,128,256,128;").size() == 2);
  CHECK(summary_of("fa --timing-only --cases default --case case_float_H_128_S0_512_S1_2048")["blocks"] == 4);
}

TEST_CASE("each run of attention adds a row to the report") {
  const ScratchFolder folder;
  const CommandResult result =
      command("run fa --no-trace --out", {folder / "", "--cases", " 128,128,1024,128 ;\r\n128,128,1024,64"});
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, Mentions("test success") && Mentions("scaled from 2 to all 24 cores"));
  const auto second_case = folder / "case_float_H_128_S0_128_S1_1024_2/summary.json";
  CHECK(std::filesystem::exists(second_case));
  CHECK(command("run fa --no-trace --timing-only --out", {folder / ""}).status == 0);

  std::vector<std::vector<std::string>> rows;
  std::istringstream table(folder.read("report.csv"));
  for (std::string line; std::getline(table, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  REQUIRE(rows.size() == 4);
  CHECK(rows[0][9] == "duration_us");
  CHECK(rows[1][0] == "case_float_H_128_S0_128_S1_1024");
  CHECK(rows[1][11] == "67.108864");  // 4 * 128 * 1024 * 128 / 1e6
  CHECK(std::stod(rows[1][9]) == Approx((std::stod(rows[1][8]) - std::stod(rows[1][7])) * 0.02));  // 20 ns a tick
  CHECK(std::stod(rows[1][12]) == Approx(67.108864 / std::stod(rows[1][9])));
  CHECK((rows[1][13] == "OK" && rows[2][4] == "64" && rows[3][13] == "NA"));
  CHECK_FALSE(std::filesystem::exists(second_case));  // the folder holds the last run alone
}

}  // namespace
}  // namespace ascsim::test
