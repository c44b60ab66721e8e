#include <pto/pto-inst.hpp>

#include "sim/run/progress.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a bad request gets status 2 with the rule and the nearest valid value") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"run fa --prelod 4", "the nearest is '--preload'"},
      {"run fa --prelod=4", "the nearest is '--preload'"},
      {"run fa 12", "does not expect '12'"},
      {"run matmull", "the nearest is 'matmul'"},
      {"run --chip 950 fa", "options follow the kernel"},
      {"chip", "the nearest is 'chips'"},
      {"run fa --chip 910c4", "the nearest is '910b4'"},
      {"run fa --chip missing.json", "missing or cannot be read"},
      {"run fa --set core=2", "the nearest is 'cores'"},
      {"run fa --set cores=0", "nearest valid value is 1"},
      {"run fa --set cores", "KEY=NUMBER"},
      {"run fa --s1 0", "from 1 to 16777216; the nearest valid value is 1"},
      {"run fa --s0 -5", "nearest valid value is 1"},
      {"run fa --s0 1e3", "--s0 takes a whole number"},
      {"run fa --s0 99999999999999999999", "far too large"},
      {"run fa --s1", "--s1"},
      {"run fa --head 100", "one of 64, 128; the nearest valid value is 128"},
      {"run fa --preload 8", "below --fifo); the nearest valid value is 7"},
      {"run fa --fifo 16", "nearest valid value is 15"},
      {"run fa --sync-period 5", "divide --fifo); the nearest valid value is 4"},
      {"run fa --set buffer.ub_kib=64", "nearest valid value is 192"},
      {"run fa --cases 128,128", "is not a case"},
      {"run fa --cases 128,128,256,128;128,100,256,100", "in case_float_H_128_S0_100_S1_256"},
      {"run fa --cases default --case case_float_H_128_S0_128_S1_4096", "is not among --cases"},
      {"run fa --cases default --s1 2048", "excludes"},
      {"run fa --in o=x.npy", "one of q, k, v"},
      {"run fa --in q=missing.npy", "No such file"},
      {"run fa --save --timing-only", "drop one of them"},
      {"run matmul --m 0", "nearest valid value is 1"},
      {"run matmul --tile-m 256 --tile-n 256",
       "does not fit L0C: tile-m x tile-n x 4 bytes is 256 KiB, and 910b1 has 128"},
      {"run matmul --chip 950 --tile-m 256 --tile-k 128", "does not fit L0A"},
      {"run matmul --tile-m 100", "nearest valid value is 96"},
      {"run missing.cpp", "there is no file 'missing.cpp'"},
      {"run a.cpp --chipp 950", "the nearest is '--chip'"},
      {"run a.cpp --save", "for the built-in kernels"},
      {"exec --chip 951", "there is no command"},
      {"run matmul --tile-k 64 --k-l1 100", "nearest valid value is 128"},
      {"run matmul --dtype f32", "bf16, f16, mxfp8 or mxfp4"},
      {"run matmul --sync mutex", "needs buffer mutexes, which 910b1 lacks"},
      {"run matmul --chip 950 --sync locks", "must be flags or mutex"},
      {"run matmul --grid 4", "ROWSxCOLUMNS"},
      {"run matmul --m 1000000 --n 1000000 --timing-only", "of the chip's memory are left"},
  }));
  const ScratchFolder folder;
  const CommandResult result =
      arguments.ends_with("--s1") ? command(arguments) : command(arguments + " --out", {folder / "out"});
  CAPTURE(arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions(message));
  CHECK(result.out.empty());
  CHECK_FALSE(fs::exists(folder / "out"));
}

TEST_CASE("help and version and the chip list go to standard output") {
  CHECK_THAT(command("--help").out, Mentions("ascsim run fa --s1 1024 --preload 4"));
  CHECK_THAT(command("run matmul --help").out, Mentions("--no-unit-flag") && Mentions("Examples:"));
  CHECK_THAT(command("--version").out, Mentions("ascsim 0."));
  CHECK_THAT(command("chips").out, Mentions("910b4      20  1500          246") && Mentions("Ascend910_9599"));
  CHECK_THAT(command("chips ascend910b3").out, Mentions("documented") && Mentions("assumed"));
  CHECK(command("").status == 2);
  CHECK_THAT(command("run fa --cases", {""}).err, Mentions("empty"));
}

TEST_CASE("a chip that was printed as JSON runs as the chip itself") {
  const ScratchFolder folder;
  const std::string path = folder.write("my chip.json", command("chips 910b4 --json").out);
  const CommandResult result = command("run fa --json --timing-only --out", {folder / "out", "--chip", path});
  CHECK(sim::Json::parse(result.out)["cycles"] == summary_of("fa --timing-only --chip 910b4")["cycles"]);
}

TEST_CASE("the summary has the contract's fields and standard output has nothing else") {
  const ScratchFolder folder;
  const CommandResult result =
      command("run fa --json --set clock_mhz=2000 --set launch.fixed_us=1 --s1 0512 --out", {folder / "a b"});
  REQUIRE(result.status == 0);
  CHECK(result.out == folder.read("a b/summary.json"));
  const sim::Json summary = sim::Json::parse(result.out);
  CHECK((summary["format"] == 1 && summary["kernel"] == "fa" && summary["chip"] == "910b1" &&
         summary["params"]["s1"] == 512));
  CHECK(summary["chip_overrides"] == sim::Json{{"clock_mhz", 2000}, {"launch.fixed_us", 1}});
  const auto time_us = summary["time_us"].get<double>();
  CHECK(time_us == Approx(summary["cycles"].get<double>() / 2000));
  CHECK(summary["launch_us"] == 1.0);
  CHECK(summary["event_us"].get<double>() > time_us);
  CHECK(summary["tflops"].get<double>() == Approx(4.0 * 128 * 512 * 128 / time_us / 1e6));
  for (const char* pipe : {"cube", "vector", "scalar", "mte1", "mte2", "mte3", "fixpipe"}) {
    CHECK(summary["pipes"][pipe]["busy_us"].get<double>() > 0);
    CHECK(summary["pipes"][pipe]["stalls_us"].is_object());
  }
  const auto mte2 = [&](const char* kind) { return summary["cores"][kind]["pipes"]["mte2"]["busy_us"].get<double>(); };
  CHECK(summary["pipes"]["mte2"]["busy_us"].get<double>() == Approx((mte2("cube") + 2 * mte2("vector")) / 3));
  CHECK((summary["findings"].is_array() && summary["launches"].size() == 1 && summary["host"]["simd"].is_string()));
}

TEST_CASE("a second run and a timing-only run give the same trace") {
  const std::string run =
      GENERATE("run fa --s0 4096 --s1 512 --causal", "run matmul --chip 950 --m 2000 --k 300 --n 2000");
  const ScratchFolder folder;
  REQUIRE(command(run + " --out", {folder / "first"}).status == 0);
  REQUIRE(command(run + " --out", {folder / "second"}).status == 0);
  REQUIRE(command(run + " --timing-only --out", {folder / "timed"}).status == 0);
  const std::string trace = folder.read("first/trace.json");
  CHECK(trace.size() > 100000);
  CHECK((trace == folder.read("second/trace.json")));
  CHECK((trace == folder.read("timed/trace.json")));
  CHECK(sim::Json::parse(folder.read("timed/summary.json"))["check"]["status"] == "skipped");
}

TEST_CASE("inputs come from files and results are saved") {
  const ScratchFolder folder;
  const auto as_halves = [](std::vector<half> values) {
    return std::string(reinterpret_cast<char*>(values.data()), 2 * values.size());
  };
  const std::string a = folder.write("a.bin", as_halves({1, 2, 3, 4})),
                    b = folder.write("b.bin", as_halves({5, 6, 7, 8}));
  const std::string run = "run matmul --m 2 --k 2 --n 2 --dtype f16 --save --out";
  REQUIRE(command(run, {folder / "raw", "--in", "a=" + a, "--in", "b=" + b}).status == 0);
  CHECK(folder.read("raw/c.npy").ends_with(as_halves({19, 22, 43, 50})));

  REQUIRE(command(run, {folder / "again", "--in", "a=" + (folder / "raw/b.npy"), "--in", "b=" + (folder / "raw/a.npy")})
              .status == 0);
  CHECK(folder.read("again/c.npy").ends_with(as_halves({23, 34, 31, 46})));

  const CommandResult wrong_size = command("run matmul --m 3 --k 2 --n 2 --out", {folder / "wrong", "--in", "a=" + a});
  CHECK(wrong_size.status == 2);
  CHECK_THAT(wrong_size.err, Mentions("it has 8 bytes, but 'a' is 3 x 2 bf16 and needs 12"));
}

TEST_CASE("a folder that cannot be made is refused") {
  const ScratchFolder folder;
  const CommandResult result = command("run fa --out", {folder.write("file", "kept") + "/below"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("cannot write"));
  CHECK(folder.read("file") == "kept");
}

TEST_CASE("a deadlock or a wrong value gets status 1 and both files") {
  const bool hangs = GENERATE(true, false);
  const ScratchFolder folder;
  const std::string text = fmt::format(R"(func.func @faulty(%x: !pto.ptr<i8>) {{
    pto.set_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>]
    pto.wait_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID{:d}>]
    return
  }})",
                                       hangs);
  const CommandResult result =
      command("run", {folder.write("faulty.pto", text), "--in", "x=" + folder.write("in.bin", "a"), "--expect",
                      "x=" + folder.write("expected.bin", "b"), "--out", folder / "out"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, Mentions("test failed"));

  const sim::Json summary = sim::Json::parse(folder.read("out/summary.json"));
  CHECK(summary["check"]["status"] == (hangs ? "skipped" : "fail"));
  CHECK_THAT(sim::Json::parse(folder.read("out/trace.json")).dump(), Mentions("WAIT_FLAG"));
  if (!hangs) return;
  CHECK_THAT(result.err,
             Mentions("faulty.pto:3") && Mentions("deadlock") && Mentions("wait_flag(PIPE_MTE2, PIPE_V, 1)"));
  CHECK((summary["findings"][0]["kind"] == "deadlock" && summary["findings"][0]["severity"] == "error"));
}

TEST_CASE("the progress line appears once it is due and is cleared at the end") {
  const auto delay = GENERATE(std::chrono::hours(0), std::chrono::hours(1));
  std::ostringstream terminal;
  {
    sim::Progress progress(terminal, 1000, "case", delay);
    for (int i = 0; i < 256; ++i) progress.on_event({.end = models::Cycles(7000)});
  }
  CHECK(terminal.str().starts_with("\r\x1b[Kcase: 7 us, 256 instructions") == (delay.count() == 0));
  CHECK(terminal.str().ends_with("\r\x1b[K") == (delay.count() == 0));
}

}  // namespace
}  // namespace ascsim::test
