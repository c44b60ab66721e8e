// A folder holds one run, and ascsim replaces only what it wrote.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

const Names kBareResult = {"summary.json", "findings.sarif", "op_summary.csv", "PipeUtilization.csv"};

struct ResultFolder : ScratchFolder {
  CommandResult run(const std::string& options, const std::string& kernel = "softmax --rows 8 --cols 64") const {
    return command("run " + kernel + " " + options + " --out", {*this / "."});
  }

  Names visible() const {
    Names names;
    for (const auto& entry : fs::directory_iterator(*this / ".")) names.insert(entry.path().filename());
    std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
    return names;
  }

  bool holds(Names names) const {
    names.insert(kBareResult.begin(), kBareResult.end());
    return visible() == names;
  }

  void check_refusal(const CommandResult& result, const std::string& file, const std::string& cause) const {
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions(file + "'") && Mentions(cause));
  }
};

TEST_CASE_METHOD(ResultFolder, "no file of an earlier run stays beside a new summary") {
  write("notes.npy", "mine");
  REQUIRE(run("--save --svg --timeline --trace-gzip", "fa").status == 0);
  REQUIRE(run("--save").status == 0);
  CHECK(holds({"notes.npy", "report.csv", "report.html", "trace.json", "x.npy", "y.npy"}));

  // An input stays while it is one, and what the user has changed is theirs.
  write("y.npy", "changed");
  REQUIRE(run("--no-trace --in x=" + *this / "x.npy").status == 0);
  CHECK(holds({"notes.npy", "report.csv", "x.npy", "y.npy"}));
  REQUIRE(run("--no-trace", "fa").status == 0);
  CHECK(holds({"notes.npy", "report.csv", "y.npy"}));
  CHECK(std::ranges::count(read("report.csv"), '\n') == 3);
}

TEST_CASE_METHOD(ResultFolder,
                 "an earlier run's processes and its interrupted part go, but not a run that lies inside") {
  for (const std::string inner : {"process_2", "interrupted", "interrupted/process_2", "process_3", "other"})
    REQUIRE(command("run softmax --rows 8 --cols 64 --out", {*this / inner}).status == 0);
  write("process_3/notes", "mine");
  REQUIRE(run("--no-trace").status == 0);
  CHECK(holds({"other", "process_3"}));
  CHECK((read("process_3/notes") == "mine" && !fs::exists(*this / "process_3/summary.json")));
}

TEST_CASE_METHOD(ResultFolder, "the cases of one run take the place of an earlier run, and give it up to the next") {
  const std::string small = "case_float_H_64_S0_128_S1_256", middle = "case_float_H_64_S0_128_S1_512";
  REQUIRE(run("").status == 0);
  REQUIRE(run("--timing-only --cases 64,128,256,128;64,128,1024,128", "fa").status == 0);
  REQUIRE(run("--timing-only --cases 64,128,256,128;64,128,512,128", "fa").status == 0);
  CHECK(visible() == Names{small, middle, "report.csv"});
  REQUIRE(run("--no-trace").status == 0);
  CHECK(holds({"report.csv"}));
}

TEST_CASE_METHOD(ResultFolder, "an input is never overwritten, by any name") {
  REQUIRE(run("--save").status == 0);
  const std::string before = read("x.npy") + read("summary.json");
  fs::create_symlink(*this / "x.npy", *this / "link.npy");
  const std::string text = source_folder() + "/kernels/softmax/softmax.pto --arg rows=8 --arg cols=64";
  check_refusal(run("--save --in x=" + *this / "link.npy"), "x.npy", "is an input");
  check_refusal(run("--save --in x=" + *this / "x.npy", text), "x.npy", "is an input");
  check_refusal(run("--save --expect y=" + *this / "y.npy", text), "y.npy", "is an input");
  CHECK(read("x.npy") + read("summary.json") == before);

  const std::string rows = "run,board\nsoftmax --rows 8 --cols 64,1\n", table = write("board.csv", rows);
  check_refusal(command("validate", {table, "--plot", table}), "board.csv", "is an input");
  check_refusal(command("fit", {table, "--out", table}), "board.csv", "is an input");
  CHECK(read("board.csv") == rows);
}

TEST_CASE_METHOD(ResultFolder, "a file that ascsim did not write is never overwritten") {
  const ScratchFolder other;
  REQUIRE(command("run softmax --rows 8 --cols 64 --out", {other / "a"}).status == 0);
  const std::string here = " --out " + *this / ".", softmax = "run softmax --rows 8 --cols 64 --save" + here;
  const std::string compare = "compare " + other / "a" + " " + other / "a" + here;
  const std::string validate = "validate " + other.write("t.csv", "run,board\nsoftmax --rows 8 --cols 64,0.93\n");
  for (const auto& [file, words] :
       std::map<std::string, std::string>{{"summary.json", softmax},
                                          {"op_summary.csv", softmax},
                                          {"y.npy", softmax},
                                          {"report.csv", "run fa --timing-only" + here},
                                          {"compare.svg", compare},
                                          {"sweep.csv", "sweep softmax --rows 8,9" + here},
                                          {"p.svg", validate + " --plot " + *this / "p.svg"}}) {
    write(file, "mine");
    check_refusal(command(words), file, "move it");
    CHECK(read(file) == "mine");
    fs::remove(*this / file);
    // Its own it replaces.
    CHECK((command(words).status == 0 && command(words).status == 0));
  }
}

TEST_CASE_METHOD(ResultFolder, "a result of ascsim 0.2.0 is replaced like any other") {
  fs::copy(source_folder() + "/tests/released/0.2.0/results/" + GENERATE("one-row", "two-rows"), *this / ".");
  write("report.html", "mine");
  REQUIRE(run("--no-trace").status == 0);
  CHECK(holds({"report.html"}));
}

}  // namespace
}  // namespace ascsim::test
