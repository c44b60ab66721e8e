#include "tests/support/catch.hpp"
#include "tests/support/source_folder.hpp"
#include "tests/tools/sweep_folder.hpp"
#include "tests/tools/working_folder.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

// The column `blocks` shows what count(), which a test supplies, returned.
constexpr std::string_view kProgram = R"(#include <acl/acl.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <pto/pto-inst.hpp>
int number_in(FILE* file) {
  int number = 0;
  return file != nullptr && fscanf(file, "%d", &number) == 1 ? number : 0;
}
int number_in(const char* variable) { return getenv(variable) == nullptr ? 0 : atoi(getenv(variable)); }
#include "count.hpp"
__global__ AICORE void wait() { pipe_barrier(PIPE_ALL); }
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  wait<<<count(), nullptr, nullptr>>>();
  return aclrtSynchronizeStream(nullptr);
}
)";

struct Study : SweepFolder, WorkingFolder {
  Study() : WorkingFolder(*this / "") {}

  static void count_by(const std::string& body, const std::string& header = "include/count.hpp") {
    put("main.cpp", kProgram);
    put(header, "int count() {\n" + body + "\n}\n");
  }

  // Returns what the sweep said on standard error.
  std::string expect(const Command& words, const Cells& blocks, const std::string& out = "out") const {
    const CommandResult result = sweep(words, out);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    Cells found = column("blocks", out);
    std::ranges::sort(found);
    CHECK(found == blocks);
    return result.err;
  }

  const Command program = {"main.cpp", "--cce-aicore-arch=dav-c220-vec", "-Iinclude", "--jobs=2"};
};

TEST_CASE_METHOD(Study, "a program's point is run again after a change to anything that it read") {
  count_by(R"(return 1 + number_in("MORE") + number_in("SLURM_JOB_ID") + number_in(fopen("more.txt", "r")) +
                     number_in(stdin);)");
  const Command words = program + Command{"--l2", "cold,warm"};
  const auto blocks_are = [&](const std::string& blocks) { return expect(words, Cells(2, blocks)); };
  CHECK(blocks_are("1").empty());

  for (const char* name : {"SLURM_JOB_ID", "PARALLEL_SEQ", "SHLVL", "OLDPWD", "_"}) set(name, "7");
  fs::create_directory("scratch");
  set("TMPDIR", *this / "scratch");
  put("unrelated.hpp", "");
  CHECK(blocks_are("1") == "ascsim: stored points: 2 reused, 0 to run\n");

  set("MORE", "1");
  CHECK(blocks_are("2") == "ascsim: 2 stored points are run again: the variable MORE is new\n");
  CHECK(sim::Json::parse(read("out/winner/summary.json"))["blocks"] == 2);
  set("MORE", "2");
  CHECK_THAT(blocks_are("3"), Mentions("the variable MORE has changed"));
  put("more.txt", "1");
  CHECK_THAT(blocks_are("4"), Mentions("'more.txt' is new"));
  put("more.txt", "2");
  CHECK_THAT(blocks_are("5"), Mentions("'more.txt' has changed"));

  const Command start = Command{compiler::installation().program, "sweep", "--out=out"} + words;
  for (const auto& [input, blocks] : {std::pair{"1", "6"}, {"2", "7"}}) {
    REQUIRE(compiler::run_program(start, {.output_file = "log", .input_file = write("input", input)}).is_success());
    CHECK(column("blocks") == Cells(2, blocks));
  }
  blocks_are("5");

  // These points found their program in the cache, and still know its headers.
  count_by("return 9;", "count.hpp");
  CHECK_THAT(blocks_are("9"), Mentions("count.hpp' is new"));
}

TEST_CASE_METHOD(Study, "points that pass data through a file of a fixed name take turns") {
  // A point waits for a while for the other to write over its file.
  count_by(R"(FILE* file = fopen("passed.txt", "w");
              fprintf(file, "%d", N);
              fclose(file);
              for (int tries = 0; tries < 100 && number_in(fopen("passed.txt", "r")) == N; ++tries) usleep(2000);
              return number_in(fopen("passed.txt", "r"));)");
  const Command words = program + Command{"-DN=1,2"};
  expect(words + Command{"--jobs=1", "--no-checks"}, {"1", "2"}, "compiled");
  expect(words, {"1", "2"});
  CHECK_THAT(expect(words, {"1", "2"}), Mentions("2 reused, 0 to run"));
}

TEST_CASE_METHOD(Study, "a built-in kernel's point depends on its files, and on no other program's variables") {
  const std::string chip = compiler::read_text(source_folder() + "/tests/released/0.2.0/chips/950.json");
  put("chip.json", chip);
  const Command words = {"softmax", "--rows=8", "--chip", "910b1,chip.json"};
  REQUIRE(sweep(words).status == 0);
  set("UNRELATED", "1");
  CHECK(sweep(words).err == "ascsim: stored points: 2 reused, 0 to run\n");
  put("chip.json", chip + "\n");
  CHECK_THAT(sweep(words).err,
             Mentions("1 stored point is run again: 'chip.json' has changed") && Mentions("1 reused"));

  // Neither a shard nor a merge brings back a stale point.
  put("chip.json", chip);
  CHECK_THAT(sweep(words + Command{"--shard=1/2"}).out, Mentions("1 left to other shards"));
  CHECK_THAT(sweep(words + Command{"--merge", "out"}, "merged").err, Mentions("'chip.json' has changed"));

  fs::remove_all("merged/points/observed");
  CHECK_THAT(sweep(words, "merged").err, Mentions("is gone") && !Mentions("reused"));
}

TEST_CASE_METHOD(Study, "a sweep replaces only the files that it wrote in the winner's folder") {
  REQUIRE(sweep({"softmax", "--rows", "8,16", "--save"}).status == 0);
  REQUIRE(fs::exists("out/winner/x.npy"));
  put("out/winner/notes/why.txt", "mine");
  put("out/winner/y.npy", "edited");
  REQUIRE(sweep({"softmax", "--rows", "24,32"}).status == 0);
  CHECK(sim::Json::parse(read("out/winner/summary.json"))["params"]["rows"] >= 24);
  CHECK_FALSE(fs::exists("out/winner/x.npy"));

  const CommandResult refused = sweep({"softmax", "--rows", "24,32", "--save"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Mentions("winner/y.npy' is not as a sweep wrote it"));
  CHECK(sweep({"softmax", "--rows", "0,-1"}).status == 2);
  CHECK((read("out/winner/notes/why.txt") == "mine" && read("out/winner/y.npy") == "edited"));

  fs::remove_all("out/winner");
  REQUIRE(sweep({"softmax", "--rows", "24,32"}).status == 0);
  fs::remove("out/winner/trace.json");
  REQUIRE(sweep({"softmax", "--rows", "24,32"}).status == 0);
  CHECK(fs::exists("out/winner/trace.json"));
}

TEST_CASE_METHOD(Study, "a half-finished sweep of 0.2.0 resumes and merges") {
  const fs::path released = source_folder() + "/tests/released/0.2.0";
  const Command words = {"fa", "--preload", "0,2,4"};
  const std::string again = "ascsim: 2 stored points are run again: made by another build of ascsim\n";
  fs::copy(released / "sweep", "out", fs::copy_options::recursive);
  CHECK(expect(words + Command{"--merge", "out"}, Cells(3, "1"), "merged") == again);

  // Its winner's folder has no list of its files.
  fs::copy(released / "results/one-row", "out/winner");
  put("out/winner/.point", "0123456789abcdef");
  put("out/winner/notes.txt", "mine");
  CHECK_THAT(expect(words, Cells(3, "1")), Mentions(again) && Mentions("winner-earlier"));
  CHECK(column("preload") == Cells{"4", "2", "0"});
  CHECK(read("out/winner/notes.txt") == "mine");
  for (const auto& [before, after] :
       {std::pair{"sweep/points", "out/points"}, {"results/one-row", "out/winner-earlier"}}) {
    for (const auto& file : fs::directory_iterator(released / before))
      CHECK(compiler::read_text(after / file.path().filename()) == compiler::read_text(file));
  }
  CHECK_THAT(expect(words, Cells(3, "1")), Mentions("3 reused, 0 to run") && !Mentions("again"));
}

}  // namespace
}  // namespace ascsim::test
