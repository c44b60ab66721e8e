// A launch's result survives whatever becomes of the process that made it.
#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using compiler::Command;
using compiler::operator+;  // NOLINT(misc-unused-using-decls)

// Each letter of its argument is one step.
constexpr std::string_view kSteps = R"(#include <acl/acl.h>
#include <ascsim/simulation.hpp>
#include <cassert>
#include <csignal>
#include <cstring>
#include <pto/pto-inst.hpp>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>
__global__ AICORE void copy(__gm__ float* x, bool has_flag) {
  pto::GlobalTensor<float, pto::Shape<1, 1, 1, 1, 64>, pto::Stride<1, 1, 1, 64, 1>> view(x + 64 * get_block_idx());
  pto::Tile<pto::TileType::Vec, float, 1, 64> tile;
  TASSIGN(tile, 0);
  TLOAD(tile, view);
  if (has_flag) pipe_barrier(PIPE_ALL);
  TSTORE(view, tile);
}
float* x;
void launch(int blocks, bool has_flag) {
  if (x == nullptr) {
    aclInit(nullptr), aclrtSetDevice(0);
    aclrtMalloc((void**)&x, 4096, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMemset(x, 4096, 0, 4096);
  }
  copy<<<blocks, nullptr, nullptr>>>(x, has_flag);
  aclrtSynchronizeDevice();
}
struct Late { bool launches = false; ~Late() { if (launches) launch(3, false); } } late;
int main(int, char** argv) {
  float value;
  ascsim::Simulation* simulation = nullptr;
  for (const char* step = argv[1]; *step != 0; ++step) {
    switch (*step) {
      case '1': case '2': launch(*step - '0', true); break;
      case 'R': launch(1, false); break;
      case '0': launch(0, true); break;
      case 'c': aclrtMemcpy(&value, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST); break;
      case 'a': assert(!"as a test fails"); break;
      case 't': throw std::runtime_error("uncaught");
      case 's': raise(SIGSEGV); break;
      case 'k': raise(SIGKILL); break;
      case '_': _exit(0);
      case 'L': late.launches = true; break;
      case 'q': freopen("/dev/null", "w", stderr); break;
      case 'd': for (int fd = 3; fd < 64; ++fd) close(fd); break;
      case 'z': usleep(300000); break;
      case '(': if (fork() != 0) step = strchr(step, ')'); break;
      case ')': exit(0);
      case 'w': while (wait(nullptr) > 0) {} break;
      case 'S': simulation = new ascsim::Simulation({.folder = argv[2], .more = {"--svg"}}); break;
      case 'F': simulation->finish(), delete simulation; break;
    }
  }
})";

struct Steps : ScratchFolder {
  Steps() { REQUIRE(command("cc -g", {write("steps.cpp", kSteps), "-o", program}).status == 0); }

  // As a user's shell starts it. What it prints is in `log`.
  compiler::Ending start(const Command& words) const {
    return compiler::run_program(words, {.output_file = *this / "log", .variables = {"ASCSIM_OUT=" + out}});
  }
  int exec(const Command& words) const {
    return start(Command{compiler::installation().program, "exec", "--svg", "--out", out, "--"} + words).status;
  }
  sim::Json summary(const std::string& inner = "") const {
    return sim::Json::parse(read("out/" + inner + "/summary.json"));
  }

  // The blocks of each launch and the kinds of its errors, for each process.
  std::string story() const {
    std::string text;
    for (int number = 1; fs::exists(out + "/process_" + std::to_string(number)) || number == 1; ++number) {
      const sim::Json process = summary(number == 1 ? "" : "process_" + std::to_string(number));
      for (const sim::Json& launch : process["launches"]) text += launch["blocks"].dump();
      for (const sim::Json& finding : process["findings"]) {
        if (finding["severity"] == "error") text += " " + finding["kind"].get<std::string>();
      }
      text += ";";
    }
    return text;
  }

  std::string program = *this / "steps";
  std::string out = *this / "out";
};

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_CASE_METHOD(Steps, "every launch is kept, however its process ends") {
  struct Row {
    std::string steps;
    int status;
    std::string story;
    std::string check;
  };
  for (const Row& row : std::vector<Row>{{"12c", 0, "12;", "exit status of 0"},
                                         {"12", 0, "12;", "no values were compared"},
                                         {"2Ra", 1, "21 race;", "SIGABRT"},
                                         {"2t", 1, "2;", "SIGABRT"},
#ifndef ASCSIM_SANITIZED  // the sanitizer takes the signal
                                         {"2s", 1, "2;", "SIGSEGV"},
#endif
                                         {"1k", 1, "1;", "SIGKILL"},
                                         {"2c_", 0, "2;", "exit status of 0"},
                                         {"2R_", 1, "21 race;", "no values were compared"},
                                         {"1dR", 1, "11 race;", ""},
                                         {"1L", 1, "13 race;", ""},
                                         {"20", 2, "2;", "the program was stopped"},
                                         {"2(R)w1", 1, "21;1 race;", ""},
                                         {"(2_)w(1)w(R_)w", 1, "2;1;1 race;", ""},
                                         {"2(zR)", 1, "2;1 race;", ""},
                                         {"(2a)w", 1, "2;", "SIGABRT"},
                                         {"1", 0, "1;", ""}}) {
    INFO(row.steps);
    CHECK(exec({program, row.steps}) == row.status);
    CHECK(story() == row.story);
    CHECK_THAT(summary()["check"]["detail"].get<std::string>(), Mentions(row.check));
    CHECK(occurrences(read("out/trace.json"), R"("cat":"launch")") == summary()["launches"].size());
    CHECK(occurrences(read("log"), "error: race") == occurrences(row.story, "race"));
  }

  // The first summary tells of the others.
  CHECK(exec({program, "2(R)w"}) == 1);
  CHECK(summary()["processes"][1] == sim::Json{{"folder", "process_2"}, {"launches", 1}, {"at_fault", true}});

  // A script hides neither the signal nor the findings.
  CHECK(exec({"sh", "-c", program + " Ra 2>/dev/null; true"}) == 1);
  CHECK_THAT(read("log"), Mentions("error: race") && Mentions("killed by SIGABRT"));
  // Nor does it lose a program that it starts late, or without the variables.
  CHECK(exec({"sh", "-c", "(sleep 0.2; " + program + " 2R) &"}) == 1);
  CHECK(story() == "21 race;");
  CHECK(exec({"sh", "-c", "env -i ASAN_OPTIONS=$ASAN_OPTIONS " + program + " R; true"}) == 1);
  CHECK((story() == "1 race;" && fs::exists(out + "/pipeline.svg")));
  CHECK(exec({"env", "ASCSIM_OUT=" + *this / "elsewhere", program, "1"}) == 0);
  CHECK((fs::exists(*this / "elsewhere/summary.json") && !fs::exists(out + "/summary.json")));

  CHECK(exec({program, "qR"}) == 1);
  CHECK(occurrences(read("log"), "error: race") == 1);
  CHECK(exec({program, "q0"}) == 2);
  CHECK_THAT(read("log"), Mentions("launched with 0 blocks"));
}

TEST_CASE_METHOD(Steps, "a program that runs by itself keeps its launches too") {
  CHECK(start({program, "2c"}).is_success());
  CHECK((story() == "2;" && summary()["check"]["status"] == "pass"));
  CHECK_THAT(read("log"), Mentions("copy on 910b1: 1 launch"));

  CHECK(start({program, "1Ra"}).signal == SIGABRT);
  CHECK(story() == "11 race;");
  CHECK_THAT(read("log"), Mentions("killed by SIGABRT"));

  CHECK(start({program, "(2)w(R_)w"}).status == 1);
  CHECK(story() == "2;1 race;");

  // Nothing can run in the process after _exit, so the result follows it. The pipe stays open until then.
  CHECK(start({"sh", "-c", program + " 122_ 2>&1 | cat"}).is_success());
  CHECK(story() == "122;");
}

TEST_CASE_METHOD(Steps, "workers that load a kernel only after they were forked share one result") {
  const std::string library = *this / "steps.so", loader = *this / "loader";
  REQUIRE(command("cc -fPIC -shared", {*this / "steps.cpp", "-o", library}).status == 0);
  Command build = {compiler::host_compiler(), write("loader.cpp", R"(#include <dlfcn.h>
      #include <sys/wait.h>
      #include <unistd.h>
      int main(int count, char** argv) {
        for (int i = 2; i < count; ++i, wait(nullptr)) {
          if (fork() == 0) _exit(((int (*)(int, char**))dlsym(dlopen(argv[1], RTLD_NOW), "main"))(2, argv + i - 1));
        }
      })"),
                   "-ldl", "-o", loader};
#ifdef ASCSIM_SANITIZED
  build.emplace_back("-fsanitize=address,undefined");  // their runtime cannot be loaded later
#endif
  REQUIRE(compiler::run_program(build).is_success());
  CHECK(start({"sh", "-c", loader + " " + library + " R 2 2>&1 | cat"}).is_success());
  CHECK(story() == "1 race;2;");
}

TEST_CASE_METHOD(Steps, "the files that are made from a journal are those that the process would make") {
  REQUIRE(start({program, "S12R2F", *this / "direct"}).is_success());
  REQUIRE(exec({program, "12R2"}) == 1);
  for (const std::string file : {"op_summary.csv", "PipeUtilization.csv", "pipeline.svg"})
    CHECK(read("out/" + file) == read("direct/" + file));

  const auto without_launches = [](const std::string& trace) {
    std::vector<sim::Json> events = sim::Json::parse(trace)["traceEvents"];
    std::erase_if(events, [](const sim::Json& event) { return event["pid"] == "launches"; });
    return events;
  };
  CHECK((without_launches(read("out/trace.json")) == without_launches(read("direct/trace.json"))));
  const auto timeline_in = [](const std::string& page) { return page.substr(page.find(R"(id="timeline-data")")); };
  CHECK((timeline_in(read("out/report.html")) == timeline_in(read("direct/report.html"))));

  sim::Json journalled = summary(), direct = sim::Json::parse(read("direct/summary.json"));
  for (const char* field : {"host", "check"}) journalled[field] = direct[field];
  CHECK(journalled == direct);
}

}  // namespace
}  // namespace ascsim::test
