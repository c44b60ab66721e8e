// The scenes of misused_kernel.cpp, as a user runs them.
#include <csignal>
#include <map>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::test {
namespace {

struct Marks {
  std::string kind;
  int line = 0;
  std::set<int> other_lines;
};

std::map<std::string, Marks> marks_in(const std::string& file) {
  std::map<std::string, Marks> scenes;
  std::ifstream source(file);
  int number = 0;
  for (std::string text; ++number, std::getline(source, text);) {
    const size_t mark = text.find("// <- ");
    if (mark == std::string::npos) continue;
    std::string scene, kind;
    std::istringstream(text.substr(mark + 6)) >> scene >> kind;
    if (kind.empty()) {
      scenes[scene].other_lines.insert(number);
    } else {
      scenes[scene].kind = kind;
      scenes[scene].line = number;
    }
  }
  return scenes;
}

// One case, as compiling takes longer than all the runs.
TEST_CASE("host misuse is one finding at the host's line, and the program goes on") {
  const ScratchFolder folder;
  const std::string source = source_folder() + "/tests/tools/misused_kernel.cpp", program = folder / "program";
  REQUIRE(command("cc -O1", {source, "-o", program}).status == 0);
  const auto run = [&](const std::string& options, const std::string& scene) {
    return command("exec --json --no-trace " + options, {"--out", folder / "out", "--", program, scene});
  };

  const std::map<std::string, Marks> scenes = marks_in(source);
  REQUIRE(scenes.size() == 19);
  for (auto [scene, marks] : scenes) {
    const CommandResult result = run("", scene);
    CAPTURE(scene, result.err);
    REQUIRE(result.status == 1);
    const sim::Json summary = sim::Json::parse(result.out);
    CHECK(summary["check"]["status"] != "fail");
    REQUIRE(summary["findings"].size() == 1);
    const sim::Json& finding = summary["findings"][0];
    sim::Json site_of_host = finding["sites"][0];
#ifdef ASCSIM_SANITIZED  // the sanitizer's wrappers of the C library have line tables, so they come first
    for (const sim::Json& caller : finding["sites"][0]["callers"]) {
      if (site_of_host["file"] != source) site_of_host = caller;
    }
#endif
    CHECK((finding["kind"] == marks.kind && site_of_host["line"] == marks.line && finding["count"] == 1));
    for (const sim::Json& site : finding["sites"]) {
      marks.other_lines.erase(site["line"].get<int>());
      for (const sim::Json& caller : site["callers"]) marks.other_lines.erase(caller["line"].get<int>());
    }
    CHECK(marks.other_lines.empty());
  }

  CHECK(run("--warnings-as-errors", "sound").status == 0);
  CHECK(run("--silence host", "dereference").status == 0);
  CHECK(run("--silence host", "two_streams").status == 1);
  for (const char* scene : {"dereference", "early_copy", "early_read", "two_streams"})
    CHECK(run("--no-checks", scene).status == 0);

#ifndef ASCSIM_SANITIZED  // the sanitizer takes the signal
  for (const char* scene : {"crash", "jump"}) {
    const compiler::Ending ending = compiler::run_program({"env", "ASCSIM_OUT=" + folder / "alone", program, scene},
                                                          {.output_file = folder / "log"});
    CHECK(ending.signal == SIGSEGV);
  }
#endif
}

}  // namespace
}  // namespace ascsim::test
