// What the checks see of plain pointers, of the scalar unit's cache, and of callers.
#include <fstream>

#include "tests/sim/finding_bench.hpp"
#include "tests/support/source_folder.hpp"
#include "tests/tools/pointer_kernel.hpp"

namespace ascsim::test {
namespace {

int line_marked(const std::string& mark) {
  std::ifstream source(source_folder() + "/tests/tools/pointer_kernel.cpp");
  int number = 1;
  for (std::string text; std::getline(source, text) && !text.ends_with("// " + mark);) ++number;
  return number;
}

struct PointerBench : FindingBench {
  explicit PointerBench(Values values = Values::Computed)
      : FindingBench(round_chip(), {.runaway_limit = 40000}, values) {}

  void launch(PointerCase which, bool fixed, int blocks = 1) {
    launch_pointer_case(which, fixed, blocks, words.data(), data.data());
  }

  std::span<int32_t> words = allocate<int32_t>(1024, "words");
};

TEST_CASE_METHOD(PointerBench, "A fault through a plain pointer names its line and is gone with the fix") {
  using enum PointerCase;
  const auto [which, blocks, kind, mark, text] =
      GENERATE(table<PointerCase, int, FindingKind, std::string, std::string>({
          {ReadsLoadedTile, 1, FindingKind::Race, "PEEK", "set_flag/wait_flag(PIPE_MTE2, PIPE_S)"},
          {SharesLine, 4, FindingKind::Race, "SHARE", "whole lines of 64 bytes"},
          {Publishes, 2, FindingKind::Race, "TAKE",
           "add dcci on the address after line " + std::to_string(line_marked("PUBLISH"))},
          {Rereads, 2, FindingKind::Race, "REREAD",
           "add dcci on the address before line " + std::to_string(line_marked("REREAD"))},
          {Polls, 2, FindingKind::Race, "POLL", "inside the loop"},
          {Spins, 1, FindingKind::Runaway, "SPIN", "check the loop's condition"},
          {Overruns, 1, FindingKind::OutOfBounds, "OVERRUN", "check the pointer and the index"},
          {Misaligned, 1, FindingKind::Misaligned, "ASKEW", "whole element"},
          {Copies, 1, FindingKind::OutOfBounds, "COPY", "check the pointer and the index"},
      }));
  CAPTURE(mark);
  launch(which, true, blocks);
  CHECK(all_faults().empty());
  launch(which, false, blocks);
  const sim::Finding& finding = only_finding(kind);
  REQUIRE_FALSE(finding.sites.empty());
  CHECK(finding.sites[0].file == "tests/tools/pointer_kernel.cpp");
  CHECK(finding.sites[0].line == line_marked(mark));
  CHECK_THAT(finding.fix, Mentions(text));
}

TEST_CASE("A polling loop orders the data behind it with or without values") {
  PointerBench bench(GENERATE(Values::Computed, Values::Skipped));
  bench.launch(GENERATE(PointerCase::Polls, PointerCase::PollsPlainly), true, 2);
  CHECK(bench.all_faults().empty());
  CHECK(bench.named("load").size() > 1);
}

TEST_CASE("A polling loop is clean whichever core comes first") {
  FindingBench bench(round_chip(), {.jitter = GENERATE(range(0, 20))});
  launch_pointer_case(PointerCase::PollsPlainly, true, 2, bench.allocate<int32_t>(1024).data(), bench.data.data());
  CHECK(bench.all_faults().empty());
}

TEST_CASE_METHOD(PointerBench, "A loop that reads its bound on every pass is not polling") {
  words[1] = 5000;
  launch(PointerCase::Counts, true);
  CHECK(all_faults().empty());
}

TEST_CASE("A plain read of a tile gets what was loaded, also where values were being skipped") {
  PointerBench bench(GENERATE(Values::Computed, Values::Skipped));
  bench.data[3] = 42;
  bench.launch(PointerCase::ReadsLoadedTile, true);
  CHECK(bench.words[0] == 42);
}

TEST_CASE_METHOD(PointerBench, "A fault inside a helper shows its callers and is mended where both sides meet") {
  launch(PointerCase::Helper, false);
  const sim::Finding& finding = only_finding(FindingKind::Race);
  const std::string file = "tests/tools/pointer_kernel.cpp";
  CHECK(finding.sites[0].callers.empty());
  CHECK(finding.sites[1].line == line_marked("LOAD"));
  CHECK(finding.sites[1].callers ==
        std::vector<sim::SourceLine>{{file, line_marked("FETCH")}, {file, line_marked("OUTER")}});
  CHECK_THAT(finding.fix, Mentions("between lines " + std::to_string(line_marked("OUTER")) + " and " +
                                   std::to_string(line_marked("EXP"))));
}

}  // namespace
}  // namespace ascsim::test
