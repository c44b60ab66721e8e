// Ordinary scalar code takes time, in C++ under either compiler and in .pto text.
#include "tests/tools/compilers.hpp"
#include "tests/tools/text_run.hpp"

namespace ascsim::test {
namespace {

const std::string kOneCycleEach = " --set scalar.operation_cycles=1";

// A pass has a comparison, an increment and a branch, 3 operators in the loop and 2 in `mix`: 8. Every fourth has one
// more.
constexpr std::string_view kLoop = R"(#include <cstdlib>
constexpr int kShift = 1;
__aicore__ constexpr int mix(int a) { return a * 3 + (kShift << 2); }
static_assert(mix(1) == 7);
__global__ __vector__ void k(int passes) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < passes; ++i)
    if (sum += mix(i); i % 4) continue; else --sum;
}
int main() { k<<<1>>>(std::atoi(std::getenv("PASSES"))); }
)";

struct ScalarCode : TextRun {
  ScalarCode() { setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1); }

  CommandResult run_cpp(std::string_view source, const std::string& options) const {
    return command("run --no-trace --out " + folder / "out" + " " + folder.write("k.cpp", source) + kOneCycleEach +
                   options);
  }

  int64_t cycles_after(const CommandResult& result) const {
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return summary()["cycles"];
  }

  int64_t cycles_of_loop(int passes, const std::string& options = "") const {
    setenv("PASSES", std::to_string(passes).c_str(), 1);
    return cycles_after(run_cpp(kLoop, options));
  }
};

TEST_CASE_METHOD(ScalarCode, "A scalar loop takes its count of operations under each compiler and optimisation") {
  std::optional<int64_t> idle;
  for (const Compiler compiler : {Compiler::Gcc, Compiler::Clang}) {
    if (!use_compiler(compiler)) continue;
    for (const std::string level : {" -O0", " -O3"}) {
      if (!idle) idle = cycles_of_loop(0, level);
      CHECK(cycles_of_loop(1000, level) == *idle + 8 * 1000 + 1000 / 4);
    }
  }
}

TEST_CASE_METHOD(ScalarCode, "The verdict on a long scalar loop names the scalar unit and the loop's line") {
  setenv("PASSES", "100000", 1);
  const CommandResult result = run_cpp(kLoop, "");
  CHECK_THAT(result.out, Mentions("Bound by the scalar unit"));
  CHECK_THAT(result.out, Mentions("k.cpp:8 costs"));
}

TEST_CASE_METHOD(ScalarCode, "Messages about counted code come once, and show none of the counts") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const std::string statement = GENERATE("a + 1;", "a += missing;");
  const std::string source =
      "__global__ __vector__ void k(int a) { if (a) " + statement + " }\nvoid f() { k<<<1>>>(1); }";
  const std::string messages = command("cc -c -xcce -Wall -o " + folder / "k.o", {folder.write("k.cpp", source)}).err;
  const size_t first = messages.find("k.cpp:1:");
  REQUIRE(first != std::string::npos);
  CHECK(messages.find("k.cpp:1:", first + 1) == std::string::npos);
  CHECK_THAT(messages, !Mentions("count"));
}

TEST_CASE_METHOD(ScalarCode, "The arithmetic and the loops of .pto text take time, and its constants none") {
  const auto cycles = [&](int passes) {
    return cycles_after(run(R"(func.func @k() attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %passes = arith.constant )" + std::to_string(passes) +
                                R"( : index
  scf.for %i = %c0 to %passes step %c1 {
    %two = arith.addi %c1, %c1 : index
    %next = arith.addi %i, %c1 : index
    %half = arith.divsi %i, %two : index
    %rest = arith.remsi %half, %next : index
  }
  return
})",
                            kOneCycleEach));
  };
  CHECK(cycles(100) - cycles(0) == 100 * (3 + 1 + 1 + 4));
}

}  // namespace
}  // namespace ascsim::test
