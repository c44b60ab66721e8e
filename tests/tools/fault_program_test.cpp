// The programs of tests/faults, each with the kind of its fault on its first line and its culprits marked.
#include <algorithm>
#include <map>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

const fs::path kFaults = source_folder() + "/tests/faults";

struct FaultRun : ScratchFolder {
  FaultRun() { setenv("ASCSIM_CACHE", (*this / "cache").c_str(), 1); }
  ~FaultRun() { unsetenv("ASCSIM_CACHE"); }
  FaultRun(const FaultRun&) = delete;
  FaultRun& operator=(const FaultRun&) = delete;

  int run(const fs::path& program, const std::string& options) {
    const CommandResult result = command("run --json " + options, {program, "--out", *this / "out"});
    errors = result.err;
    if (result.status < 2) summary = sim::Json::parse(result.out);
    return result.status;
  }

  sim::Json summary;
  std::string errors;
};

std::vector<fs::path> programs() {
  std::vector<fs::path> all;
  for (const fs::directory_entry& entry : fs::directory_iterator(kFaults)) {
    if (entry.path().extension() == ".cpp") all.push_back(entry.path());
  }
  std::ranges::sort(all);
  return all;
}

TEST_CASE_METHOD(FaultRun, "Each fault program gets its kind at its lines with or without values") {
  const fs::path program = GENERATE(from_range(programs()));
  std::ifstream source(program);
  std::string kind;
  source >> kind >> kind >> kind;
  std::set<int> blamed;
  int number = 0;
  for (std::string text; ++number, std::getline(source, text);) {
    if (text.ends_with("// <- blame")) blamed.insert(number);
  }
  REQUIRE_FALSE(blamed.empty());

  for (const char* options : {"", "--timing-only"}) {
    CAPTURE(program, options);
    REQUIRE(run(program, options) == 1);
    std::set<int> unnamed = blamed;
    for (const sim::Json& finding : summary["findings"]) {
      CHECK((finding["kind"] == kind && finding["severity"] == "error"));
      for (const sim::Json& site : finding["sites"]) {
        CHECK(site["file"] == program.string());
        unnamed.erase(site["line"].get<int>());
      }
    }
    CHECK(unnamed.empty());
    CHECK_THAT(read("out/trace.json"), Mentions(R"("name":")" + kind + R"(","cat":"finding")"));
  }
}

TEST_CASE_METHOD(FaultRun, "Each fault program is clean once it is fixed") {
  const fs::path program = GENERATE(from_range(programs()));
  CAPTURE(program);
  CHECK(run(program, "-DFIXED --warnings-as-errors") == 0);
  CHECK(run(program, "-DFIXED --warnings-as-errors --jitter 1") == 0);
}

TEST_CASE_METHOD(FaultRun, "The options of the checks reach a program") {
  const fs::path program = kFaults / "pingpong_slot_unguarded.cpp";
  REQUIRE(run(program, "") == 1);
  CHECK(summary["check"]["status"] == "pass");
  const sim::Json site = summary["findings"][0]["sites"][0];
  CHECK_THAT(site["source"].get<std::string>(), Mentions("TLOAD(slot[s], in);"));
  const sim::Json cycles = summary["cycles"];

  CHECK(run(program, "--no-checks") == 0);
  CHECK((summary["checks"]["enabled"] == false && summary["cycles"] == cycles));
  CHECK(run(program, "--silence race:pingpong_slot_unguarded.cpp:" + site["line"].dump()) == 0);
  CHECK(summary["checks"]["silenced"] == 1);

  int wrong = 0;
  for (int seed = 0; seed < 20; ++seed) wrong += run(program, "--no-checks --jitter " + std::to_string(seed));
  CHECK(wrong > 0);

  for (const auto& [options, cause] : std::map<std::string, std::string>{{"--silence rase", "the nearest is 'race'"},
                                                                         {"--silence race:x", "KIND:LINE"},
                                                                         {"--silence deadlock", "cannot be silenced"},
                                                                         {"--jitter x", "whole number"},
                                                                         {"--runaway-limit 5", "from 1000"}}) {
    CHECK(run(program, options) == 2);
    CHECK_THAT(errors, Mentions(cause));
  }
}

}  // namespace
}  // namespace ascsim::test
