// Removes each mem_bar of the register-level softmax. The linker sends its instructions through this file.
#include <set>

#include "ascsim/machine/function.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {

isa::ValueId real_record(isa::RegisterInstruction, const char*, isa::Site,
                         const void*) __asm__("__real_" ASCSIM_RECORD_SYMBOL);
isa::ValueId wrapped_record(isa::RegisterInstruction instruction, const char* name, isa::Site site,
                            const void* holder) __asm__("__wrap_" ASCSIM_RECORD_SYMBOL);

namespace {

std::set<int> barrier_lines;
int removed_line = 0;

sim::Json run_softmax(const std::string& options) {
  const ScratchFolder folder;
  return sim::Json::parse(command("run softmax --chip 950 --json " + options + " --out", {folder / "out"}).out);
}

TEST_CASE("The softmax in registers is right, and beats the same steps as tile calls") {
  const std::string shape = GENERATE("--rows 400 --cols 4096", "--rows 3 --cols 1", "--rows 300 --cols 1003");
  CAPTURE(shape);
  const sim::Json summary = run_softmax(shape + " --style registers");
  CHECK(summary["check"]["status"] == "pass");
  CHECK(summary["findings"] == sim::Json::array());
  CHECK(summary["cycles"] < run_softmax(shape + " --style buffer-flags")["cycles"]);
  CHECK_THAT(command("run softmax --style registers").err, Mentions("--chip 950"));
}

TEST_CASE("Without any one mem_bar the softmax in registers races") {
  run_softmax("--rows 2 --style registers");
  REQUIRE_FALSE(barrier_lines.empty());
  for (const int line : std::set(barrier_lines)) {
    removed_line = line;
    const sim::Json findings = run_softmax("--rows 2 --style registers")["findings"];
    REQUIRE_FALSE(findings.empty());
    CHECK(findings[0]["kind"] == "race");
    CHECK((findings[0]["sites"][0]["line"] > line && findings[0]["sites"][1]["line"] < line));
  }
}

}  // namespace

isa::ValueId wrapped_record(isa::RegisterInstruction instruction, const char* name, isa::Site site,
                            const void* holder) {
  if (instruction.kind == isa::RegisterInstruction::Kind::Barrier) {
    barrier_lines.insert(site.line);
    if (site.line == removed_line) return 0;
  }
  return real_record(instruction, name, site, holder);
}

}  // namespace ascsim::test
