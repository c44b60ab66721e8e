// `ascsim compare`, on results that are written by hand and on real runs.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <random>
#include <set>

#include "sim/files/profiler_csv.hpp"
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tools/compare/line_matching.hpp"
#include "tools/compare/nearest_pairs.hpp"
#include "tools/compare/readers.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::test {
namespace {

using sim::Json;

// As the first release wrote it, without lines, a critical path or a verdict.
constexpr std::string_view kSummary = R"({"format": 1, "kernel": "gemm", "chip": "950", "params": {"tile": 64},
  "time_us": 10, "launches": [{"kernel": "gemm"}],
  "cores": {"cube": {"time_us": 9, "pipes": {"cube": {"busy_us": 4, "stalls_us": {"flag_from_mte1": 3}}}}}})";

constexpr std::string_view kTrace = R"({"format":1,"clock_mhz":1000,"traceEvents":[
{"ph":"X","name":"TLOAD","cat":"op","pid":"core7.cubecore0","tid":"MTE2","args":{"cycle":0,"cycles":900}},
{"ph":"X","name":"TSTORE","cat":"op","pid":"core2.cubecore0","tid":"FIXP","args":{"cycle":100,"cycles":400,"stage":"PV","waited_cycles":150}},
{"ph":"X","name":"WAIT_UNIT_FLAG","cat":"sync","pid":"core2.cubecore0","tid":"FIXP","args":{"cycle":100,"cycles":120}},
{"ph":"s","name":"flow","cat":"FIXPToCUBE","id":1,"pid":"core2.cubecore0","tid":"FIXP"},
{"ph":"X","name":"WAIT_FLAG","cat":"sync","pid":"core2.cubecore0","tid":"CUBE","args":{"cycle":0,"cycles":900,"never_ends":true}}
]})";

class Results {
 public:
  Results() { folder.write("summary.json", kSummary); }

  CommandResult compare(const std::string& a, const std::string& b, const std::string& options = "") const {
    return command("compare " + options, {a, b, "--out", folder / "out"});
  }
  Json json(const std::string& a, const std::string& b, const std::string& options = "") const {
    const CommandResult result = compare(a, b, "--json " + options);
    INFO(result.err);
    REQUIRE(result.status == 0);
    return Json::parse(result.out);
  }
  std::string objection(const std::string& b, const std::string& options = "") const {
    const CommandResult result = compare(run, b, options);
    CHECK(result.status == 2);
    CHECK(!std::filesystem::exists(folder / "out"));
    return result.err;
  }

  ScratchFolder folder;
  std::string run = folder / "summary.json";
};

Json time_in(const Json& comparison, std::string_view section, std::string_view name) {
  for (const Json& time : comparison["times"]) {
    if (time["section"] == section && time["name"] == name) return time;
  }
  return {};
}

std::string patched(const Json& patch) {
  Json summary = Json::parse(kSummary);
  summary.merge_patch(patch);
  return summary.dump();
}

TEST_CASE("compare opens the summaries of the first release") {
  const Results results;
  const std::string after = results.folder.write(
      "after.json",
      patched(Json::parse(
          R"({"time_us": 8, "params": {"tile": 128}, "cores": {"cube": {"pipes": {"cube": {"stalls_us": {"flag_from_mte1": null}}}}}})")));
  const CommandResult result = results.compare(results.run, after);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, Mentions("changed: tile 64 → 128") && Mentions("10.00      8.00     -2.00   -20.0%") &&
                             Mentions("A is from an earlier release") && Mentions("B has no trace.json"));
  const Json json = Json::parse(results.folder.read("out/compare.json"));
  CHECK(json["speedup"] == 1.25);
  CHECK(time_in(json, "waits", "cube, flag_from_mte1")["change_us"] == -3);
  CHECK(json["lines"].is_null());
}

TEST_CASE("compare draws two runs on one axis") {
  const Results results;
  const std::string before = results.folder / "<before>", after = results.folder / "after";
  REQUIRE(command("run fa --timing-only --preload 0 --out", {before}).status == 0);
  REQUIRE(command("run fa --timing-only --preload 4 --out", {after}).status == 0);
  const CommandResult result = results.compare(before, after);
  CHECK_THAT(result.out, Mentions("preload 0 → 4") && Mentions("core0.veccore1") && Mentions("█"));
  CHECK_THAT(results.folder.read("out/compare.svg"), Mentions("&lt;before&gt;") && Mentions("B: "));
  CHECK(results.json(before, after)["speedup"] > 1.2);
}

TEST_CASE("compare says when a run is faulty, or its trace partial") {
  const Results results;
  const Json finding = {{"kind", "race"}, {"severity", "error"}};
  const Json patch = {{"trace_note", "ends at 2.00 us"}, {"findings", Json::array({finding})}};
  CHECK_THAT(results.compare(results.run, results.folder.write("b.json", patched(patch))).out,
             Mentions("B has a trace that ends at 2.00 us") && Mentions("B has an error finding: race"));
}

TEST_CASE("compare names the lines that changed, largest first") {
  const Results results;
  const auto line = [](int number, const char* source, double critical) {
    return Json{{"file", "k.cpp"}, {"line", number}, {"source", source}, {"op", "TLOAD"},          {"pipe", "mte2"},
                {"count", 1},      {"busy_us", 1},   {"wait_us", 0},     {"critical_us", critical}};
  };
  const std::string a =
      results.folder.write("a.json", patched({{"lines", {line(1, "x;", 1), line(2, "y;", 1), line(3, "z;", 5)}}}));
  const std::string b =
      results.folder.write("b.json", patched({{"lines", {line(11, "x;", 1), line(12, "y;", 2), line(13, "z;", 1)}}}));
  CHECK_THAT(results.compare(a, b).out, Mentions("   -4.00                   k.cpp:3→13  z;\n"
                                                 "   +1.00                   k.cpp:2→12  y;\n") &&
                                            !Mentions("x;"));
}

TEST_CASE("Lines are matched across an edit") {
  using compare::Line;
  using Pairs = std::set<std::pair<int64_t, int64_t>>;
  const auto pairs_of = [](const std::vector<Line>& a, const std::vector<Line>& b) {
    Pairs pairs;
    for (const auto& pair : compare::match_lines(a, b))
      pairs.insert({pair.a ? pair.a->number : 0, pair.b ? pair.b->number : 0});
    return pairs;
  };
  const std::vector<Line> before = {{"v1/k.cpp", 10, "sync();", "barrier"},
                                    {"v1/k.cpp", 20, "load(a);", "TLOAD"},
                                    {"v1/k.cpp", 21, "sync();", "barrier"},
                                    {"v1/k.cpp", 22, "add(a, 1);", "TADDS"}};
  // The first barrier is gone, all else is 10 lines higher, the addition is edited, and a store is new.
  std::vector<Line> after = {{"v2/k.cpp", 10, "  load( a );", "TLOAD"},
                             {"v2/k.cpp", 11, "sync();", "barrier"},
                             {"v2/k.cpp", 12, "add(a, 2);", "TADDS"},
                             {"v2/k.cpp", 22, "store(a);", "TSTORE"}};
  const Pairs expected = {{10, 0}, {20, 10}, {21, 11}, {22, 12}, {0, 22}};
  CHECK(pairs_of(before, after) == expected);
  for (Line& line : after) line.file = "renamed.cpp";
  CHECK(pairs_of(before, after) == expected);
}

TEST_CASE("The nearest pairs are those that trying every pair gives") {
  std::mt19937 random(13);
  for (int round = 0; round < 500; ++round) {
    const auto place = [&] { return static_cast<int64_t>(random() % (1 + round % 40)); };
    std::vector<std::array<int64_t, 2>> a(random() % 12);
    std::vector<int64_t> b(random() % 12);
    std::ranges::generate(a, [&] { return std::array{place(), place()}; });
    std::ranges::generate(b, place);
    const int64_t reach = place();

    std::set<std::tuple<int64_t, size_t, size_t>> all;
    for (size_t i = 0; i < a.size(); ++i) {
      for (size_t j = 0; j < b.size(); ++j)
        all.emplace(std::min(std::abs(a[i][0] - b[j]), std::abs(a[i][1] - b[j])), i, j);
    }
    std::vector<std::pair<size_t, size_t>> expected;
    std::set<size_t> taken_a, taken_b;
    for (const auto& [distance, i, j] : all) {
      if (distance > reach || taken_a.contains(i) || taken_b.contains(j)) continue;
      expected.emplace_back(*taken_a.insert(i).first, *taken_b.insert(j).first);
    }
    REQUIRE(compare::nearest_pairs(a, b, reach) == expected);
  }
}

TEST_CASE("A trace is read back, compressed or not") {
  const ScratchFolder folder;
  std::string path = folder.write("trace.json", kTrace);
  if (GENERATE(false, true)) {
    REQUIRE(compiler::run_program({"gzip", path}).is_success());
    path += ".gz";
  }
  const traces::Timeline timeline = compare::read_trace(path);
  CHECK(timeline.end.count() == 900);
  REQUIRE(timeline.tracks.size() == 2);
  CHECK(timeline.tracks[0].core.ai_core == 2);
  CHECK(!timeline.tracks[0].slices.at(0).finished);
  REQUIRE(timeline.tracks[1].slices.size() == 1);
  const traces::Slice& store = timeline.tracks[1].slices[0];
  CHECK(timeline.text(store.stage) == "PV");
  CHECK(std::tuple(store.end.count(), store.held_until.count(), store.waited.count()) == std::tuple(500, 220, 150));

  for (const uintmax_t size : {std::filesystem::file_size(path) - 4, uintmax_t{100}, uintmax_t{5}, uintmax_t{0}}) {
    std::filesystem::resize_file(path, size);
    CHECK_THROWS_WITH(compare::read_trace(path), Mentions("cut short"));
  }
}

std::string utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
}

TEST_CASE("A board's CSV reads the same however a spreadsheet saved it") {
  const Results results;
  const std::string csv = GENERATE(
      as<std::string>(),
      "Op Name,Task Start Time(us),Task Duration(us),aic_mac_time(us),aic_mte2_time(us),\ngemm,17.1\t,12.5,4.25,N/A,\n",
      "\xef\xbb\xbfOp Name;Task Duration(us);aic_mac_time(us)\r\ngemm;12,5;4,25\r\n;;\r\n",
      "Our board\n\n\"Op Name\",\"Task Duration(us)\",\"aic_mac_time(us)\"\n\"gemm<1, 2>\",\"12,5\",\"4,25\"",
      "Op Name,Task Duration（us）,aic_mac_time(us)\ngemm,12.5,4.25\n",
      utf16("aic_mac_time(us)\tOp Name\tTask Duration (us)\r\n4.25\tgemm\t1.25E+01\r\n"));
  const Json json = results.json(results.run, results.folder.write("board.csv", csv));
  CHECK(time_in(json, "total", "time")["b_us"] == 12.5);
  CHECK(time_in(json, "busy", "cube")["change_us"] == 0.25);
  CHECK(time_in(json, "busy", "mte2").is_null());
  CHECK(time_in(json, "waits", "cube, flag_from_mte1").is_null());
  CHECK_THAT(json["b"]["notes"].dump(), Mentions("no timeline and no source lines"));
}

TEST_CASE("Thousands separators are read where a decimal mark follows") {
  const std::string time = GENERATE(as<std::string>(), "1,214.5", "1.214,5", "1\u00a0214,5", "1214.5");
  const compare::Profile profile = compare::parse_profile("Op Name;Task Duration(us)\ngemm;" + time);
  CHECK(profile.launches.at(0).times.at(compare::task_duration()) == 1214.5);
}

TEST_CASE("A time such as 1,206 in a profile is read only as its other times tell, and with a note") {
  const Results results;
  const auto profile = [&](const std::string& busy) {
    return results.folder.write("board.csv", "Op Name;Task Duration(us);aic_mac_time(us)\ngemm;1,206;" + busy);
  };
  CHECK_THAT(results.objection(profile("1")), Mentions("line 2: '1,206' is ambiguous"));
  const Json grouped = results.json(results.run, profile("0.5")), decimal = results.json(results.run, profile("0,5"));
  CHECK(time_in(grouped, "total", "time")["b_us"] == 1206);
  CHECK(time_in(decimal, "total", "time")["b_us"] == 1.206);
  CHECK_THAT(decimal["b"]["notes"].dump(), Mentions("'1,206' on line 2 is read as 1.206"));
}

TEST_CASE("A profile may have comments, and a kernel whose name starts with a hash") {
  const compare::Profile profile = compare::parse_profile("Op Name,Task Duration(us)\n#cold\n# warm, 3\n#1,5\n");
  REQUIRE(profile.launches.size() == 1);
  CHECK(profile.launches[0].kernel == "#1");
}

TEST_CASE("The folder of msprof op gives the duration and the mean core") {
  const Results results;
  std::filesystem::create_directories(results.folder / "board/OPPROF_1");
  const std::string pipes =
      results.folder.write("board/OPPROF_1/PipeUtilization_7.csv",
                           "block_id,sub_block_id,aic_time(us),aic_cube_time(us),aiv_time(us),aiv_vec_time(us),\n"
                           "0,cube0,10,5,NA,NA,\n0,vector0,NA,NA,8,1,\n1,cube0,11,6,NA,NA,\n");
  CHECK_THAT(results.compare(results.run, pipes).out, Mentions("B has no task duration"));
  results.folder.write("board/OPPROF_1/OpBasicInfo_7.csv", "Op Name,Op Type,Task Duration(us),\ngemm,mix,12,\n");
  for (const std::string& path : {pipes, results.folder / "board"}) {
    const Json json = results.json(results.run, path);
    CHECK(time_in(json, "total", "time")["b_us"] == 12);
    CHECK(time_in(json, "busy", "cube")["b_us"] == 5.5);
    CHECK(time_in(json, "busy", "vector")["b_us"] == 1);
    CHECK(time_in(json, "busy", "vector")["a_us"].is_null());
  }
}

TEST_CASE("The CSVs that a run writes are read back") {
  Bench bench(round_chip());
  bench.run([] { multiply(); }, double_slab, 2);
  for (const std::string& csv : {sim::op_summary_csv(bench.session.chip(), bench.session.launches()),
                                 sim::pipe_utilization_csv(bench.session.chip(), bench.session.launches())}) {
    const std::vector<compare::Launch> launches = compare::parse_profile(csv).launches;
    REQUIRE(launches.size() == 1);
    CHECK(launches[0].times.at({compare::Section::Busy, "cube", "cube"}) == Approx(0.114));
    CHECK(launches[0].times.at({compare::Section::Busy, "vector", "vector"}) == Approx(0.062));
  }
}

TEST_CASE("Of a profile with many launches, one kernel's median counts") {
  const Results results;
  const std::string csv =
      results.folder.write("board.csv", "Op Name,Task Duration(us)\nCast,1\ngemm_0,40\ngemm_0,11\ngemm_0,12\n");
  CHECK_THAT(results.objection(csv), Mentions("4 launches of Cast, gemm_0") && Mentions("--op NAME"));
  CHECK_THAT(results.objection(csv, "--op conv"), Mentions("no kernel with 'conv'"));
  CHECK(time_in(results.json(results.run, csv, "--op gemm"), "total", "time")["b_us"] == 12);
  CHECK(time_in(results.json(csv, csv), "total", "time")["b_us"] == 64);
}

TEST_CASE("A missing, damaged or newer result is refused with the cause") {
  const Results results;
  const auto refusal = [&](std::string_view name, std::string_view bytes) {
    return results.objection(results.folder.write(name, bytes));
  };
  CHECK_THAT(results.objection(results.folder / "nowhere"), Mentions("nowhere' does not exist"));
  std::filesystem::create_directory(results.folder / "empty");
  CHECK_THAT(results.objection(results.folder / "empty"), Mentions("has no summary.json"));
  CHECK_THAT(refusal("b.json", ""), Mentions("b.json': it is empty"));
  CHECK_THAT(refusal("b.json", kSummary.substr(0, 50)), Mentions("cut short"));
  CHECK_THAT(refusal("b.json", "[1]"), Mentions("not a summary.json"));
  CHECK_THAT(refusal("b.json", std::string(100000, '[')), Mentions("cut short"));
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  CHECK_THAT(refusal("b.json", boost::replace_first_copy(std::string(kSummary), "64", deep)),
             Mentions("`params.tile`") && Mentions("nested too deeply"));
  CHECK_THAT(refusal("b.json", patched({{"format", 2}})), Mentions("format 2") && Mentions("newer ascsim"));
  CHECK_THAT(refusal("b.json", patched({{"time_us", "soon"}})), Mentions("`time_us` is not a time"));
  CHECK_THAT(refusal("b.csv", "a,b\n1,2\n"), Mentions("no column `Task Duration(us)`"));
  CHECK_THAT(refusal("b.csv", "Task Duration(us)\nfast\n"), Mentions("line 2: 'fast'"));
  CHECK_THAT(refusal("b.csv", "Op Name,Task Duration(us)\ngemm,12,5\n"),
             Mentions("line 2: '5' stands under no heading"));
  CHECK_THAT(refusal("b.csv", "Op Name,Task Duration(us)\ngemm\n"), Mentions("line 2 has 1 cells"));
  CHECK_THAT(refusal("b.csv", "Op Name,Task Duration(us)\ngemm,5\n,5\n"), Mentions("line 3") && Mentions("a total"));
  CHECK_THAT(refusal("b.csv", "Task Duration(us);aic_time(us)\n1.234;0,5\n"), Mentions("thousands separators"));
  results.folder.write("trace.json", R"({"format":2,"traceEvents":[]})");
  CHECK_THAT(results.objection(results.run), Mentions("trace.json': it has format 2"));
}

}  // namespace
}  // namespace ascsim::test
