#include <fmt/format.h>

#include <random>

#include "kernels/comparison.hpp"
#include "kernels/matmul/matmul_kernel.hpp"
#include "tests/kernels/planned.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

using kernels::make_matmul;
using sim::CheckStatus;

TEST_CASE("the unit flag shortens the MatMul and both forms pass") {
  const sim::Json with = summary_of("matmul --chip 950 --m 1024 --k 2048 --n 4096");
  const sim::Json without = summary_of("matmul --chip 950 --m 1024 --k 2048 --n 4096 --no-unit-flag");
  CHECK(with["check"]["status"] == "pass");
  CHECK(without["check"]["status"] == "pass");
  CHECK(with["cycles"] < without["cycles"]);
  CHECK(with["pipes"]["fixpipe"]["stalls_us"].contains("unit_flag"));
  CHECK_FALSE(with["pipes"]["fixpipe"]["stalls_us"].contains("flag_from_cube"));
  CHECK(without["pipes"]["fixpipe"]["stalls_us"].contains("flag_from_cube"));
}

TEST_CASE("only under the unit flag does FixPipe move data while the cube multiplies") {
  const int64_t unit_flag = GENERATE(0, 1);
  const PlannedRun run(make_matmul(), {{"--m", 256}, {"--k", 512}, {"--n", 256}, {"--unit-flag", unit_flag}}, "950");
  const models::Event store = run.bench.named("TSTORE").front(), last_product = run.bench.named("TMATMUL_ACC").back();
  const models::Cycles first_read = std::max(store.begin, store.stall_end);
  CHECK((first_read < last_product.end) == (unit_flag == 1));
  CHECK(first_read > last_product.begin);
  CHECK(run.signals_left() == 0);
}

TEST_CASE("on the 950 mutexes can replace every flag of the MatMul") {
  const std::string options = GENERATE("--unit-flag", "--no-unit-flag", "--no-unit-flag --buffers 1");
  const sim::Json summary =
      summary_of("matmul --chip 950 --set cores=2 --m 600 --k 700 --n 500 --sync mutex " + options);
  CHECK(summary["check"]["status"] == "pass");
  for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
  CHECK(summary["pipes"]["cube"]["stalls_us"].contains("mutex"));
  CHECK(summary["pipes"].dump().find("flag_from") == std::string::npos);
}

TEST_CASE("the MX MatMul is right at ragged edges, and narrower elements make it faster") {
  const std::string options = GENERATE("--m 300 --k 1216 --n 77", "--m 1 --k 64 --n 1 --c-dtype f32 --no-unit-flag");
  int64_t cycles = INT64_MAX;
  for (const char* type : {"bf16 --transpose-b", "mxfp8", "mxfp4"}) {
    const sim::Json summary =
        summary_of(fmt::format("matmul --chip 950 --warnings-as-errors {} --dtype {}", options, type));
    CHECK(summary["check"]["status"] == "pass");
    if (summary["params"]["m"] > 1) CHECK(summary["cycles"] < std::exchange(cycles, summary["cycles"].get<int64_t>()));
  }
  CHECK_THAT(command("run matmul --dtype mxfp8").err, Mentions("--chip 950"));
  CHECK_THAT(command("run matmul --chip 950 --dtype mxfp4 --k 100").err, Mentions("--k") && Mentions("64"));
}

TEST_CASE("the default tiling is the largest that fits") {
  const auto tiling = [](const std::string& arguments) {
    const sim::Json params = summary_of("matmul --m 16 --k 16 --n 16 --timing-only " + arguments)["params"];
    return fmt::format("{} {} {} {}", params["tile_m"].dump(), params["tile_k"].dump(), params["tile_n"].dump(),
                       params["k_l1"].dump());
  };
  CHECK(tiling("--chip 950") == "256 64 256 256");
  CHECK(tiling("--chip 910b1") == "128 64 256 256");
  CHECK(tiling("--chip 950 --buffers 1 --tile-k 128 --k-l1 512") == "256 128 256 512");
  CHECK(tiling("--chip 910b1 --buffers 4") == "128 32 256 128");
}

TEST_CASE("every built tiling passes on seeded ragged shapes") {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % static_cast<unsigned>(most)); };
  const auto either = [&](const char* a, const char* b) { return up_to(2) == 1 ? a : b; };
  for (const matmul::Tiling& tiling : matmul::kTilings) {
    for (const bool on_950 : {false, true}) {
      if (!on_950 && tiling.m * tiling.n > 128 * 256) continue;
      const bool fits_twice =
          std::max(tiling.m, tiling.n) * tiling.k <= 16384 && (tiling.m + tiling.n) * tiling.k_l1 <= 131072;
      const std::string arguments = fmt::format(
          "matmul --set cores=2 --chip {} --tile-m {} --tile-k {} --tile-n {} --k-l1 {} --buffers {} --m {} --k {} --n "
          "{} --dtype {} {} {} {}",
          on_950 ? "950" : "910b1", tiling.m, tiling.k, tiling.n, tiling.k_l1, fits_twice ? up_to(2) : 1,
          up_to(2 * tiling.m + 20), up_to(3 * tiling.k_l1), up_to(2 * tiling.n + 20), either("bf16", "f16"),
          either("", "--no-unit-flag"), either("", "--transpose-b"), either("", "--c-dtype f32"));
      CAPTURE(arguments);
      CHECK(summary_of(arguments)["check"]["status"] == "pass");
    }
  }
}

TEST_CASE("a tiling that is not built ahead compiles on demand") {
  const ScratchFolder cache;
  setenv("ASCSIM_CACHE", (cache / "").c_str(), 1);
  const sim::Json summary = summary_of("matmul --m 100 --k 333 --n 200 --tile-m 48 --tile-k 48 --tile-n 80");
  unsetenv("ASCSIM_CACHE");
  CHECK(summary["check"]["status"] == "pass");
  CHECK(summary["blocks"] == 3 * 3);
  CHECK(summary["params"]["k_l1"].get<int>() % 48 == 0);
}

TEST_CASE("MatMul passes on extreme shapes and grids") {
  const std::string arguments =
      GENERATE("--m 1 --k 1 --n 1", "--m 17 --k 17 --n 17 --buffers 8", "--m 3 --k 70001 --n 5",
               "--m 3 --k 70001 --n 5 --transpose-b", "--m 2 --k 19 --n 66000", "--m 700 --k 100 --n 900 --grid 2x3",
               "--m 100 --k 100 --n 900 --grid 7x6");
  CAPTURE(arguments);
  CHECK(summary_of("matmul " + arguments)["check"]["status"] == "pass");
}

TEST_CASE("every way of buffering the MatMul passes with no error or warning") {
  const std::string chip = GENERATE("910b1", "950", "950 --sync mutex");
  // A tile has one chunk of K, or three, or more than L1 can keep.
  for (const char* options : {"--k 300 --l1-buffers 1", "--k 300 --l1-buffers 5 --buffers 1", "--k 40 --l0c-buffers 2",
                              "--k 40 --l0c-buffers 2 --no-unit-flag", "--k 300 --l0c-buffers 8 --no-unit-flag",
                              "--k 100 --l1-reuse", "--k 300 --l1-reuse --buffers 4 --transpose-b",
                              "--k 300 --l1-reuse --l1-buffers 1 --grid 2x1", "--k 8200 --l1-reuse --buffers 8"}) {
    const std::string arguments =
        fmt::format("matmul --set cores=2 --m 150 --n 70 --tile-m 32 --chip {} {}", chip, options);
    CAPTURE(arguments);
    const sim::Json summary = summary_of(arguments);
    CHECK(summary["check"]["status"] == "pass");
    for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");
  }
}

TEST_CASE("with L1 reuse the MatMul loads A once for each row of tiles") {
  const auto loads = [](int64_t reuse) {
    const PlannedRun run(make_matmul(),
                         {{"--m", 32}, {"--k", 256}, {"--n", 32 * 96}, {"--tile-m", 32}, {"--l1-reuse", reuse}});
    return run.bench.named("TLOAD").size();
  };
  // 96 tiles of two chunks, on 24 cores.
  CHECK(loads(0) == 2 * (96 + 96));
  CHECK(loads(1) == 2 * (96 + 24));
}

TEST_CASE("a second accumulator takes room in L0C, and hides the store") {
  const std::string shape = "matmul --chip 950 --set cores=1 --m 512 --k 256 --n 512 --tile-m 128 --no-unit-flag ";
  CHECK(time_of(shape + "--l0c-buffers 2") < 0.9 * time_of(shape));
  CHECK_THAT(command("run matmul --tile-m 128 --tile-n 256 --l0c-buffers 2").err,
             Mentions("l0c-buffers x tile-m x tile-n x 4 bytes is 256 KiB"));
}

TEST_CASE("the sampled check of MatMul catches one K step dropped from one tile") {
  const PlannedRun run(make_matmul(), {{"--m", 256}, {"--k", 4096}, {"--n", 512}});
  const sim::CheckResult sound = run.workload->check();
  REQUIRE(sound.status == CheckStatus::Pass);
  REQUIRE_THAT(sound.detail, Mentions("one from every 16 x 16 block"));

  // The smallest step there is, on a tile of 32 x 32.
  const int64_t top = GENERATE(0, 96, 224), first_k = GENERATE(0, 4080);
  const auto &a = run.workload->tensor("a"), &b = run.workload->tensor("b");
  for (int64_t row = top; row < top + 32; ++row) {
    for (int64_t col = 64; col < 96; ++col) {
      double dropped = 0;
      for (int64_t k = first_k; k < first_k + 16; ++k)
        dropped += kernels::element_of(a, row, k) * kernels::element_of(b, k, col);
      run.add_to("c", row, col, static_cast<float>(-dropped));
    }
  }
  CHECK(run.workload->check().status == CheckStatus::Fail);
}

TEST_CASE("the check of MatMul stays tight on a very long sum") {
  const PlannedRun run(make_matmul(), {{"--m", 2}, {"--k", 1 << 20}, {"--n", 2}}, "950");
  REQUIRE(run.workload->check().status == CheckStatus::Pass);
  run.add_to("c", 1, 1, 8);  // a few steps of bf16 at this size
  CHECK(run.workload->check().status == CheckStatus::Fail);
}

TEST_CASE("inputs that make every result NaN skip the check and do not pass it") {
  const ScratchFolder folder;
  const std::string nans = folder.write("a.bin", std::string(8, '\xfe'));
  const sim::Json summary = summary_of("matmul --m 2 --k 2 --n 2 --dtype f16 --in a=" + nans);
  CHECK(summary["check"]["status"] == "skipped");
}

TEST_CASE("the check of MatMul sees an element that was never stored") {
  const PlannedRun run(make_matmul(), {{"--m", 256}, {"--k", 4096}, {"--n", 512}});
  std::fill_n(run.workload->tensor("c").row(5) + 2 * 3, 2, kernels::kUnwritten);
  CHECK_THAT(run.workload->check().detail, Mentions("c[5, 3] was never written"));
}

}  // namespace
}  // namespace ascsim::test
