// The profiler's CSVs, for kernels whose cycles are calculated by hand.
#include "sim/files/profiler_csv.hpp"

#include <boost/algorithm/string.hpp>

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> rows_of(const std::string& csv) {
  std::vector<std::string> lines, header, cells;
  boost::split(lines, boost::trim_copy(csv), boost::is_any_of("\n"));
  boost::split(header, lines.front(), boost::is_any_of(","));
  std::vector<Row> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    boost::split(cells, lines[i + 1], boost::is_any_of(","));
    REQUIRE(cells.size() == header.size());
    for (size_t column = 0; column < header.size(); ++column) rows[i][header[column]] = cells[column];
  }
  return rows;
}

void check_cells(const Row& row, const Row& expected) {
  for (const auto& [column, cell] : expected) {
    INFO(column);
    CHECK(row.at(column) == cell);
  }
}

// 2 + (20 + 64 + 200) + 10 + (10 + 32 + 20) + 10 + (30 + 128 + 200) = 726 cycles, with 7 calls.
void run_doubling(Bench& bench, int64_t blocks) {
  const auto data = bench.allocate<float>(2 * Slab::Numel);
  bench.run_vector(
      [&] {
        const auto own = data.subspan(static_cast<size_t>(get_block_idx()) * Slab::Numel);
        load_slab(own);
        hand_over(PIPE_MTE2, PIPE_V);
        double_slab();
        hand_over(PIPE_V, PIPE_MTE3);
        store_slab(own);
      },
      blocks);
}

TEST_CASE("op_summary.csv has the vendor's columns in the vendor's order") {
  const Bench bench;
  CHECK(sim::op_summary_csv(bench.session.chip(), bench.session.launches()) ==
        "Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,Task Start Time(us),Task Duration(us),"
        "Task Wait Time(us),Block Num,Mix Block Num,HF32 Eligible,Input Shapes,Input Data Types,Input Formats,"
        "Output Shapes,Output Data Types,Output Formats,Context ID,aicore_time(us),aic_total_cycles,aic_mac_time(us),"
        "aic_mac_ratio,aic_scalar_time(us),aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),"
        "aic_mte2_ratio,aic_fixpipe_time(us),aic_fixpipe_ratio,aic_icache_miss_rate,aiv_time(us),aiv_total_cycles,"
        "aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,"
        "aiv_mte3_time(us),aiv_mte3_ratio,aiv_icache_miss_rate,cube_utilization(%)\n");
}

TEST_CASE("op_summary.csv has a row for each launch, with N/A for what is not modelled") {
  Bench bench(round_chip({"launch.fixed_us=1", "launch.gap_us=3"}));
  run_doubling(bench, 2);
  bench.run_cube([] { multiply(); });  // 2 + 10 + 64 + 40 cycles
  const std::vector<Row> rows = rows_of(sim::op_summary_csv(bench.session.chip(), bench.session.launches()));
  REQUIRE(rows.size() == 2);
  check_cells(rows[0], {{"Task Type", "AI_VECTOR_CORE"},
                        {"Task Duration(us)", "1.726"},
                        {"Block Num", "2"},
                        {"Mix Block Num", "0"},
                        {"aiv_time(us)", "0.726"},
                        {"aiv_total_cycles", "1452"},
                        {"aiv_mte2_time(us)", "0.284"},
                        {"aiv_mte2_ratio", "0.391"},
                        {"aiv_vec_time(us)", "0.062"},
                        {"aiv_mte3_time(us)", "0.358"},
                        {"aiv_icache_miss_rate", "N/A"},
                        {"aic_mac_time(us)", "N/A"},
                        {"Input Shapes", "N/A"}});
  check_cells(rows[1], {{"Task ID", "1"},
                        {"Task Type", "AI_CORE"},
                        {"Task Start Time(us)", "4.726"},
                        {"Task Wait Time(us)", "3.000"},
                        {"aic_mac_time(us)", "0.114"},
                        {"aic_mac_ratio", "0.983"},
                        {"aic_mte2_time(us)", "0.000"},
                        {"cube_utilization(%)", "0.433"}});  // 116 of 24 x 1116
}

TEST_CASE("PipeUtilization.csv has a row for each core, and each kernel once") {
  Bench bench(round_chip());
  run_doubling(bench, 2);
  run_doubling(bench, 2);
  const std::string csv = sim::pipe_utilization_csv(bench.session.chip(), bench.session.launches());
  CHECK(csv.starts_with("block_id,sub_block_id,"));
  CHECK_THAT(csv, !Mentions("wait_id"));
  const std::vector<Row> rows = rows_of(csv);
  REQUIRE(rows.size() == 2);
  check_cells(rows[1], {{"block_id", "1"},
                        {"sub_block_id", "vector0"},
                        {"aic_time(us)", "NA"},
                        {"aiv_time(us)", "0.726000"},
                        {"aiv_total_cycles", "726"},
                        {"aiv_mte2_ratio", "0.391185"},
                        {"aiv_mte2_active_bw(GB/s)", "26.864065"},  // 8192 / 1024^3 in 284 ns
                        {"aiv_scalar_dual_time(us)", "N/A"},
                        {"aiv_scalar_wait_ib_time(us)", "N/A"}});
}

TEST_CASE("PipeUtilization.csv tells the scalar unit's waits apart") {
  Bench bench(round_chip({"queue.vector=1"}));
  bench.run(
      [] {
        multiply();
        signal_cores(PIPE_M, 2, 3);
      },
      [] {
        wait_flag_dev(3);  // from cycle 2 to 116 + 100
        for (int i = 0; i < 8; ++i) double_slab();
      });
  check_cells(rows_of(sim::op_summary_csv(bench.session.chip(), bench.session.launches())).at(0),
              {{"Task Type", "MIX_AIC"}, {"Mix Block Num", "2"}});
  const std::vector<Row> rows = rows_of(sim::pipe_utilization_csv(bench.session.chip(), bench.session.launches()));
  REQUIRE(rows.size() == 3);
  check_cells(rows[0],
              {{"sub_block_id", "cube0"}, {"aic_cube_time(us)", "0.114000"}, {"aiv_scalar_wait_id3_time(us)", "NA"}});
  check_cells(rows[2], {{"block_id", "0"},
                        {"sub_block_id", "vector1"},
                        {"aiv_scalar_wait_id3_time(us)", "0.214000"},
                        {"aiv_scalar_wait_time(us)", "0.000000"},
                        {"aiv_scalar_mte2_stall_time(us)", "0.000000"}});
  CHECK(std::stod(rows[2].at("aiv_scalar_vector_stall_time(us)")) > 0.1);
}

TEST_CASE("A kernel's name stays text in the profiler's CSVs") {
  sim::Session session(round_chip(), {});
  session.launch({.name = "=add<\"a\", 2>", .vector = sim::CoreCode{[](void* const* /*arguments*/) {}}}, 1, nullptr);
  CHECK_THAT(sim::op_summary_csv(session.chip(), session.launches()), Mentions(R"(,"'=add<""a"", 2>",)"));
  CHECK_THAT(sim::pipe_utilization_csv(session.chip(), session.launches()), Mentions(R"(,"'=add<""a"", 2>")"));
}

}  // namespace
}  // namespace ascsim::test
