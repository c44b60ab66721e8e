// The options that explain a run, as a user gives them.
#include <zlib.h>

#include <boost/algorithm/string.hpp>

#include "models/chips/chip_catalog.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/stage_pragmas.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the page on tuning shows what its commands print") {
  const ScratchFolder folder;
  const fs::path docs = fs::path(source_folder()) / "docs";
  fs::copy(docs / "examples/silu_kernel.cpp", folder / "silu_kernel.cpp");
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  fs::current_path(folder / "");

  std::istringstream page(compiler::read_text(docs / "tuning.md"));
  std::string block, printed;
  int shown = 0;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      block = line.substr(3);
    } else if (block == "sh") {
      const CommandResult result = command(boost::erase_first_copy(line, "ascsim "));
      REQUIRE(result.status == 0);
      printed = result.out;
    } else if (block == "text") {
      CHECK_THAT(printed, Mentions(line));
      ++shown;
    }
  }
  CHECK(shown > 20);
  CHECK_THAT(folder.read("fast/pipeline.svg"), Mentions(">activate<") && Mentions(">move<"));
  CHECK_THAT(folder.read("fast/op_summary.csv"), Mentions("silu") && Mentions("8.150"));
  CHECK_THAT(folder.read("fast/PipeUtilization.csv"), Mentions("\n47,vector"));
  CHECK_THAT(folder.read("fast/report.html"), Mentions("what_if"));
}

TEST_CASE("on flash attention the verdict agrees with --what-if") {
  const std::string shape =
      GENERATE("", "--s1 4096", "--s1 4096 --head 64", "--s0 3072 --s1 2048 --set l2.gb_per_s=3000",
               "--s1 4096 --set fixpipe.elements_per_cycle=16", "--s1 4096 --set cube.cycles_per_fractal_16bit=4",
               "--s0 3072 --l2 cold --set hbm.gb_per_s=20");
  const sim::Json summary = summary_of("fa --timing-only --no-checks --what-if " + shape);
  INFO(shape << summary["what_if"].dump() << summary["verdict"].dump(1));
  CHECK(summary["what_if"][0]["resource"] == summary["verdict"]["bound"]);
  // Doubling a pipe cannot save more than its part of the path, unless it also frees shared bandwidth.
  for (const sim::Json& row : summary["what_if"]) {
    if (row["resource"] != "cube" && row["resource"] != "vector") continue;
    const double saved = summary["time_us"].get<double>() - row["time_us"].get<double>();
    CHECK(saved <= summary["critical_path_by_pipe"].value(row["resource"].get<std::string>(), 0.0) +
                       0.02 * summary["time_us"].get<double>());
  }
  std::set<std::string> stages;
  for (const sim::Json& stage : summary["stages"]) stages.insert(stage["name"]);
  CHECK(stages == std::set<std::string>{"QK", "softmax", "PV", "update"});
}

TEST_CASE("where two resources are close, the verdict names both") {
  const sim::Json summary =
      summary_of("fa --s0 3072 --l2 cold --set hbm.gb_per_s=50 --timing-only --no-checks --what-if");
  CHECK(summary["what_if"][0]["resource"] == "hbm");
  CHECK_THAT(summary["verdict"]["lines"][0].get<std::string>(), Mentions("and HBM's bandwidth together"));
}

TEST_CASE("a rerun that does other work is no answer, and loses no result") {
  const ScratchFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const std::string source = folder.write("once.cpp", R"(#include <cstdio>
      __global__ AICORE void k() { pipe_barrier(PIPE_ALL); }
      int main(int, char** argv) { k<<<remove(argv[1]) == 0 ? 2 : 1, nullptr, nullptr>>>(); })");
  const CommandResult result =
      command("run --what-if --out", {folder / "out", source, "--", folder.write("first", "")});
  unsetenv("ASCSIM_CACHE");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("did other work"));
  CHECK(sim::Json::parse(folder.read("out/summary.json"))["blocks"] == 2);
}

TEST_CASE("an earlier run's trace is not compared as this one's") {
  const ScratchFolder folder;
  REQUIRE(command("run fa --timing-only --out", {folder / "a"}).status == 0);
  REQUIRE(command("run fa --timing-only --preload 0 --no-trace --out", {folder / "a"}).status == 0);
  CHECK_THAT(command("compare", {folder / "a", folder / "a", "--out", folder / "c"}).out,
             Mentions("has no trace.json"));
}

TEST_CASE("a sweep gives the options of a trace to its winner alone") {
  const ScratchFolder folder;
  REQUIRE(command("sweep fa --preload 0,2 --trace-gzip --trace-cores 0,1 --out", {folder / "s"}).status == 0);
  CHECK(fs::exists(folder / "s/winner/trace.json.gz"));
}

TEST_CASE("the built-in kernels give the same files on any number of threads") {
  const auto [kernel, output] = GENERATE(table<std::string, std::string>(
      {{"fa --s0 512 --s1 512 --causal", "o.npy"}, {"matmul --m 512 --k 512 --n 1024", "c.npy"}}));
  const ScratchFolder folder;
  for (const std::string threads : {"1", "5"})
    REQUIRE(command("run " + kernel, {"--save", "--threads", threads, "--out", folder / threads}).status == 0);
  for (const std::string& file : {output, std::string("trace.json")})
    CHECK((folder.read("1/" + file) == folder.read("5/" + file)));
}

TEST_CASE("a gzipped trace holds the plain one") {
  const ScratchFolder folder;
  REQUIRE(command("run fa --timing-only --out", {folder / "out"}).status == 0);
  const std::string plain = folder.read("out/trace.json");
  REQUIRE(command("run fa --timing-only --trace-gzip --out", {folder / "out"}).status == 0);
  std::string unpacked(plain.size() + 1, '\0');
  gzFile file = gzopen((folder / "out/trace.json.gz").c_str(), "rb");
  unpacked.resize(static_cast<size_t>(gzread(file, unpacked.data(), static_cast<unsigned>(unpacked.size()))));
  CHECK(gzclose(file) == Z_OK);
  CHECK(unpacked == plain);
  CHECK(folder.read("out/trace.json.gz").size() < plain.size() / 5);
}

TEST_CASE("bad choices of what to trace are refused by name") {
  const std::string option = GENERATE("--trace-cores=24", "--trace-cores=2-1", "--trace-cores=x", "--trace-cores=0,,1",
                                      "--trace-window=5", "--trace-window=5:4", "--trace-window=-1:4",
                                      "--trace-window=nan:", "--trace-window=0:1e99", "--no-trace --trace-gzip");
  const CommandResult result = command("run fa " + option);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions(option.substr(0, option.find_first_of("= "))));
}

TEST_CASE("a stage's pragma becomes an object where one can stand, and is refused elsewhere") {
  using compiler::rewrite_stage_pragmas;
  const std::string spelling = GENERATE("a b", "\"a b\"", "( \"a b\" )");
  CHECK(rewrite_stage_pragmas("{\n#pragma ascsim stage " + spelling + "\nf(); }") ==
        "{\nconst ::ascsim::isa::Stage ascsim_stage_1(\"\\141\\040\\142\");\nf(); }");
  const std::string raw = "s = R\"(\n#pragma ascsim stage a\n)\";";
  CHECK(rewrite_stage_pragmas(raw) == raw);
  CHECK_THROWS_WITH(rewrite_stage_pragmas("if (x)\n#pragma ascsim stage a\nf();"),
                    Mentions("line 2") && Mentions("braces"));
  CHECK_THROWS_WITH(rewrite_stage_pragmas("{ case 0: f();\n#pragma ascsim stage a\ncase 1: ; }"), Mentions("braces"));
  CHECK_THROWS_WITH(rewrite_stage_pragmas("{\n#pragma ascsim stages a\n}"), Mentions("stage NAME"));
  CHECK_THROWS_WITH(rewrite_stage_pragmas("{\n#pragma ascsim stage\n}"), Mentions("stage NAME"));
}

}  // namespace
}  // namespace ascsim::test
