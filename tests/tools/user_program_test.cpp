#include <algorithm>
#include <future>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

// A folder with an awkward name for sources, results and the cache.
struct Project : ScratchFolder {
  Project() {
    fs::create_directory(*this / "我的 kernels");
    setenv("ASCSIM_CACHE", (*this / "the cache").c_str(), 1);
  }
  ~Project() { unsetenv("ASCSIM_CACHE"); }
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  std::string source(const std::string& name, std::string_view text) const {
    return write("我的 kernels/" + name, text);
  }
  CommandResult run(const std::string& file, const std::string& options = "") const {
    return command("run --json " + options, {file, "--out", *this / "out"});
  }
  sim::Json summary() const { return sim::Json::parse(read("out/summary.json")); }
};

const fs::path kRoot = source_folder();

std::string tutorial_code() {
  const std::string page = compiler::read_text(kRoot / "docs/tutorial.md"), opening = "```cpp\n";
  std::string code;
  for (size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    code += page.substr(at, page.find("```", at) - at);
  }
  return code;
}

std::string without(std::string text, const std::string& part) { return text.erase(text.find(part), part.size()); }

TEST_CASE("the tutorial does what it says") {
  const Project project;
  const std::string file = project.source("add.cpp", tutorial_code());
  REQUIRE(project.run(file).status == 0);
  const sim::Json single = project.summary();
  CHECK((single["kernel"] == "add" && single["check"]["status"] == "pass" && single["cores"]["vector"]["count"] == 4));
  CHECK_FALSE(single["cores"].contains("cube"));
  CHECK_THAT(project.read("out/trace.json"), Mentions("我的 kernels/add.cpp:26"));

  REQUIRE(project.run(file, "-DBUFFERS=2").status == 0);
  CHECK(project.summary()["cycles"] < single["cycles"]);

  REQUIRE(project.run(file, "--timing-only").status == 0);
  CHECK((project.summary()["cycles"] == single["cycles"] && project.summary()["check"]["status"] == "skipped"));

  CHECK(
      project.run(project.source("add.cpp", without(tutorial_code(), "set_flag(PIPE_V, PIPE_MTE3, buffer);"))).status ==
      1);
  CHECK_THAT(project.summary()["findings"][0]["message"].get<std::string>(),
             Mentions("wait_flag(PIPE_V, PIPE_MTE3, 0)"));

  project.source("add.cpp", without(project.read("我的 kernels/add.cpp"), "wait_flag(PIPE_V, PIPE_MTE3, buffer);"));
  CHECK(project.run(file).status == 1);
  CHECK_THAT(project.summary()["findings"].dump(), Mentions("add set_flag/wait_flag(PIPE_V, PIPE_MTE3) between"));
}

TEST_CASE("the cache compiles again exactly when something that was read has changed") {
  const Project project;
  const std::string wrapper =
      project.write("cxx", "#!/bin/sh\necho >> \"$0.log\"\nexec " + compiler::host_compiler().string() + " \"$@\"\n");
  fs::permissions(wrapper, fs::perms::owner_all);
  setenv("ASCSIM_CXX", wrapper.c_str(), 1);
  const std::string header = project.source("status.so.h", "#define STATUS 0\n");  // and yet no library
  const std::string file = project.source("main.cpp", "#include \"status.so.h\"\nint main() { return STATUS; }\n");
  const auto run = [&] {
    return compiler::run_program({compiler::installation().library.parent_path() / "../bin/ascsim", "run", file,
                                  "--out", project / "out"},
                                 {.output_file = "/dev/null"})
        .status;
  };

  auto other = std::async(std::launch::async, run);
  CHECK((run() == 0 && other.get() == 0));
  const size_t calls = project.read("cxx.log").size();
#ifdef ASCSIM_SANITIZED
  CHECK((calls == 3 || calls == 4));  // the link is repeated if the faster linker complains
#else
  CHECK(calls == 3);  // a pass that finds no device code, a compile and a link: once for both runs
#endif
  CHECK(run() == 0);
  CHECK(project.read("cxx.log").size() == calls);
  const auto written = fs::last_write_time(header);
  project.source("status.so.h", "#define STATUS 3\n");
  fs::last_write_time(header, written);
  CHECK(run() == 1);
  unsetenv("ASCSIM_CXX");
}

TEST_CASE("a compile error or a missing compiler gets status 2 and the cause") {
  const Project project;
  const std::string file = project.source("bad.cpp",
                                          "#include <pto/pto-inst.hpp>\n__global__ AICORE void k() { oops(); }\n"
                                          "int main() { k<<<1, nullptr, nullptr>>>(); }\n");
  const CommandResult result = project.run(file);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("bad.cpp:2:") && Mentions("oops"));
  CHECK_THAT(
      project
          .run(project.source("apart.cpp",
                              "#include <pto/pto-inst.hpp>\nvoid k();\nint main() { k<<<1, nullptr, nullptr>>>(); }"))
          .err,
      Mentions("in one file"));

  setenv("ASCSIM_CXX", "no-such-compiler", 1);
  CHECK_THAT(project.run(file).err, Mentions("'no-such-compiler', which ASCSIM_CXX names"));
  unsetenv("ASCSIM_CXX");
}

TEST_CASE("a form is compiled only for the chip that has it") {
  const Project project;
  const auto compile = [&](const std::string& statement, const std::string& architecture) {
    const std::string file = project.source("form.cpp",
                                            "#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
                                            "__global__ AICORE void k() { Tile<TileType::Vec, bfloat16_t, 16, 16> t; " +
                                                statement + "; }\n");
    return command("cc -c --cce-aicore-arch=" + architecture, {file, "-o", project / "form.o"});
  };
  CHECK(compile("TADD(t, t, t)", "dav-c310-vec").status == 0);
  const CommandResult refused = compile("TADD(t, t, t)", "dav-c220-vec");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Mentions("form.cpp:3"));
  CHECK_THAT(compile("TPREFETCH_ASYNC(t)", "dav-c310-vec").err, Mentions("support") && Mentions("TPREFETCH_ASYNC"));
}

TEST_CASE("a crash in a kernel names the block and the core and the last line") {
  const Project project;
  const std::string file = project.source(
      "crash.cpp",
      "\xef\xbb\xbf// k<<<1>>>()\r\n#include <pto/pto-inst.hpp>\r\n__global__ AICORE void k(volatile int* p) {\r\n"
      "  pipe_barrier(PIPE_ALL);\r\n  if (get_block_idx() == 3) *p = sizeof \"<<<\";\r\n}\r\n"
      "int main() { k<<<4, nullptr, nullptr>>>(nullptr); }\r\n");
  CHECK(project.run(file, "--chip 950").status == 1);
  const sim::Json finding = project.summary()["findings"][0];
  CHECK_THAT(finding["message"].get<std::string>(), Mentions("in block 3 on core1.veccore1"));
  CHECK(finding["sites"][0]["line"] == 4);
}

TEST_CASE("a finding counts even if the program leaves without its exit handlers") {
  const Project project;
  const std::string file = project.source("hang.cpp", R"(#include <unistd.h>
      __global__ AICORE void k() { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); }
      int main(int count, char**) {
        if (count > 1) return 1;
        k<<<1, nullptr, nullptr>>>();
        _exit(0);
      })");
  CHECK(project.run(file).status == 1);
  CHECK(project.summary()["check"]["status"] == "skipped");

  const CommandResult early = command("run --timing-only", {file, "--out", project / "out", "--", "fail"});
  CHECK(early.status == 1);
  CHECK_THAT(early.err, Mentions("launched no kernel"));
}

TEST_CASE("a library runs on memory of the program that loads it and each launch gets its row") {
  const Project project;
  const std::string kernel = tutorial_code().substr(0, tutorial_code().find("#include <acl"));
  const std::string source = project.source("lib.cpp", kernel + R"(
      extern "C" void call_kernel(void* stream, float* z, float* x) { add<<<1, nullptr, stream>>>(z, x, x); })");
  REQUIRE(command("cc -fPIC -shared -xcce --npu-arch=dav-2201 -std=c++17", {source, "-o", project / "add.so"}).status ==
          0);
  const std::string loader = project.source("loader.cpp", R"(#include <dlfcn.h>
      float x[65536], z[65536];
      int main(int, char** argv) {
        auto call = (void (*)(void*, float*, float*))dlsym(dlopen(argv[1], RTLD_NOW), "call_kernel");
        x[65535] = 3;
        call((void*)0x1234, z, x);
        call((void*)0x1234, x, z);
        return x[65535] == 12 ? 0 : 1;
      })");
  compiler::Command build_loader = {compiler::host_compiler(), loader, "-ldl", "-o", project / "loader"};
#ifdef ASCSIM_SANITIZED
  build_loader.emplace_back("-fsanitize=address,undefined");  // their runtime cannot be loaded later
#endif
  REQUIRE(compiler::run_program(build_loader).is_success());

  REQUIRE(command("exec --chip 910b4 --out", {project / "out", "--", project / "loader", project / "add.so"}).status ==
          0);
  const sim::Json summary = project.summary();
  REQUIRE(summary["launches"].size() == 2);
  CHECK((summary["chip"] == "910b4" && summary["cycles"] == 2 * summary["launches"][0]["cycles"].get<int>()));
  const sim::Json events = sim::Json::parse(project.read("out/trace.json"))["traceEvents"];
  CHECK(std::count_if(events.begin(), events.end(),
                      [](const sim::Json& event) { return event.value("cat", "") == "launch"; }) == 2);

  const auto alone = [&](const std::string& chip) {
    return compiler::run_program({project / "loader", project / "add.so"},
                                 {.output_file = project / "log",
                                  .variables = {"ASCSIM_CHIP=" + chip, "ASCSIM_SET=cores=2,clock_mhz=1000",
                                                "ASCSIM_OUT=" + project / "out"}})
        .status;
  };
  CHECK(alone("a3") == 0);
  CHECK((project.summary()["chip"] == "a3" && project.summary()["chip_overrides"].size() == 2));
  CHECK(alone("950") == 2);
  CHECK_THAT(project.read("log"), Mentions("--npu-arch=dav-3510"));
}

}  // namespace
}  // namespace ascsim::test
