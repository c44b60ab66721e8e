// Ascend C through the command: the programs of tests/ascendc, the toolkit's place, and the manual.
#include <regex>
#include <set>

#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tests/tools/compilers.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/keyword_rewriter.hpp"
#include "tools/compiler/tokens.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

const std::string kPrograms = source_folder() + "/tests/ascendc/";

constexpr std::string_view kNamedLaunch = R"(#include "aclrtlaunch_scale.h"
#include "harness.hpp"
int main(int count, char**) {
  harness::Device device;
  float* values = device.upload(std::vector<float>(8, 2));
  if (count > 1) ACLRT_LAUNCH_KERNEL(scale)(1, device.stream, values);
  ACLRT_LAUNCH_KERNEL(scale)(1, device.stream, values, device.upload(std::vector<float>{4}), 8);
  return device.verdict(values, std::vector<float>(8, 8));
})";

struct AscendC : ScratchFolder {
  AscendC() { setenv("ASCSIM_CACHE", (*this / "cache").c_str(), 1); }

  int run(const std::string& options, const std::vector<std::string>& words, const std::string& verb = "run") {
    std::vector<std::string> all = {"--out", *this / "out"};
    all.insert(all.end(), words.begin(), words.end());
    const CommandResult result = command(verb + " --json " + options, all);
    errors = result.err;
    summary = result.status < 2 ? sim::Json::parse(result.out) : sim::Json();
    UNSCOPED_INFO(errors << (result.status == 1 ? summary["findings"].dump() : ""));
    return result.status;
  }

  sim::Json summary;
  std::string errors;
};

TEST_CASE_METHOD(AscendC, "Ascend C's calls give their values on both chips, under both compilers") {
  if (!use_compiler(GENERATE(Compiler::Clang, Compiler::Gcc))) return;
  const std::string options = GENERATE("--warnings-as-errors", "--warnings-as-errors --chip 950");
  CAPTURE(options);
  CHECK(run(options, {kPrograms + "vector_kernel.cpp"}) == 0);
  CHECK(run(options, {kPrograms + "c_api_kernel.cpp"}) == 0);
  CHECK(summary["launches"].size() == (options.ends_with("950") ? 2 : 1));
  REQUIRE(run(options, {kPrograms + "mixed_kernel.cpp"}) == 0);
  CHECK(summary["launches"].size() == 3);
}

TEST_CASE_METHOD(AscendC, "A store to global memory passes over the split between vector cores") {
  const std::string split = GENERATE("-DSPLIT=1", "-DSPLIT=2");
  CHECK(run("--chip 950 --warnings-as-errors " + split, {kPrograms + "mixed_kernel.cpp"}) == 0);
}

TEST_CASE_METHOD(AscendC, "An advanced call comes with its own header") {
  const std::string source = write("sum.asc", R"(#include "adv_api/reduce/sum.h"
#include "lib/activation/softmax.h"
#include <acl/acl.h>
__global__ __vector__ void idle() { AscendC::SumParams sum{}; AscendC::SoftMaxShapeInfo shape{}; }
int main() { aclInit(nullptr); idle<<<1, nullptr, nullptr>>>(); }
)");
  CHECK(run("", {source}) == 0);
}

TEST_CASE_METHOD(AscendC, "Vector functions give their values, their time and their faults, under both compilers") {
  if (!use_compiler(GENERATE(Compiler::Clang, Compiler::Gcc))) return;
  const auto status_of = [&](const std::string& way) {
    return run("--chip 950 --warnings-as-errors", {kPrograms + "register_kernel.cpp", "--", way});
  };
  int64_t cycles = 0;
  // Fused, as two functions, and through memory.
  for (const char* way : {"0", "1", "2"}) {
    CAPTURE(way);
    REQUIRE(status_of(way) == 0);
    CHECK(summary["cycles"] > std::exchange(cycles, summary["cycles"].get<int64_t>()));
  }
  REQUIRE(status_of("3") == 1);
  CHECK_THAT(summary["findings"][0].dump(), Mentions("race") && Mentions("LocalMemBar"));
  REQUIRE(status_of("4") == 1);
  CHECK((summary["findings"][0]["kind"] == "race" && summary["check"]["status"] == "fail"));
}

TEST_CASE_METHOD(AscendC, "Te multiplies MX data from each layout of the scales, under both compilers") {
  if (!use_compiler(GENERATE(Compiler::Clang, Compiler::Gcc))) return;
  REQUIRE(run("--chip 950 --warnings-as-errors", {kPrograms + "scaled_950_kernel.cpp"}) == 0);
  CHECK(summary["launches"].size() == 3);
}

TEST_CASE_METHOD(AscendC, "The advanced calls give their values on ragged shapes, whatever the timing") {
  const auto [compiler, chip] = GENERATE(std::pair(Compiler::Clang, "910b1"), std::pair(Compiler::Gcc, "950"));
  if (!use_compiler(compiler)) return;
  REQUIRE(run("--jitter 7 --warnings-as-errors --no-trace", {kPrograms + "library_kernel.cpp", "--chip", chip}) == 0);
  CHECK(summary["critical_path_in_library_us"] > 0);
  CHECK_THAT(summary["verdict"].dump(), Mentions("ascsim's own"));
  if (compiler != Compiler::Clang) return;
  for (const auto& [fault, words] : {std::pair("scratch", "bytes of scratch"), {"overlap", "has its scratch over"}}) {
    REQUIRE(run("--no-trace", {kPrograms + "library_kernel.cpp", "--", fault}) == 1);
    CHECK_THAT(summary["findings"][0].dump(), Mentions(words) && Mentions("library_calls.hpp") && Mentions("Sin"));
  }
}

TEST_CASE_METHOD(AscendC, "Matmul<> multiplies ragged shapes by any legal tiling, alone or for its vector cores") {
  const auto [compiler, options] =
      GENERATE(std::pair(Compiler::Clang, ""), std::pair(Compiler::Gcc, " -DASCENDC_CUBE_ONLY"),
               std::pair(Compiler::Gcc, " --chip 950"), std::pair(Compiler::Clang, " --chip 950 -DASCENDC_CUBE_ONLY"));
  if (!use_compiler(compiler)) return;
  REQUIRE(run(std::string("--jitter 7 --warnings-as-errors --no-trace") + options, {kPrograms + "matmul_kernel.cpp"}) ==
          0);
  CHECK(summary["launches"].size() == 42);
}

TEST_CASE_METHOD(AscendC, "What bisheng takes and C++20 does not is accepted") {
  // The address register knows its loops, a defaulted constructor keeps an aggregate, and the device's overload wins.
  const std::string kernel = write("k.asc", R"(#include <c_api/asc_simd.h>
#include "harness.hpp"
struct Sizes { int rows, cols; Sizes() = default; };
__aicore__ inline int which(unsigned long) { return 1; }
__host_aicore__ inline int which(long) { return 2; }
__simd_vf__ void count(__ubuf__ int* to, Sizes sizes) {
  for (uint16_t row = 0; row < sizes.rows; ++row)
    for (uint16_t col = 0; col < sizes.cols; ++col) {
      vector_int32_t value;
      asc_duplicate_scalar(value, 10 * row + col + which(0));
      asc_storealign_1st(to, value, asc_update_addr_reg_b32(1, 4));
    }
}
__global__ __vector__ void k(__gm__ int* result) {
  __ubuf__ int counts[8];
  count(counts, {2, 4});
  asc_sync();
  asc_copy_ub2gm(result, counts, sizeof counts);
}
int main() {
  harness::Device device;
  int* result = device.output<int>(8);
  constexpr auto chosen = k;
  chosen<<<1, nullptr, device.stream>>>(result);
  return device.verdict(result, {1, 2, 3, 4, 11, 12, 13, 14});
})");
  CHECK(run("--chip 950 --warnings-as-errors", {kernel, "-I" + source_folder() + "/tests/faults"}) == 0);
}

TEST_CASE_METHOD(AscendC, "Without the compiler's syncs an Ascend C kernel races on A2/A3") {
  REQUIRE(run("--cce-auto-sync=off", {kPrograms + "vector_kernel.cpp"}) == 1);
  CHECK_THAT(summary["findings"].dump(), Mentions("PipeBarrier<PIPE_V>") && Mentions("HardEvent::V_S"));
}

TEST_CASE_METHOD(AscendC, "Each broken rule of Ascend C is named at its line") {
  const std::string file = kPrograms + "faults_kernel.cpp", chip = GENERATE("--chip 910b1", "--chip 950");
  REQUIRE(run(chip, {file, "--", "0"}) == 0);
  CHECK(summary["findings"].empty());

  std::ifstream source(file);
  int line = 0, faults = 0;
  for (std::string text; ++line, std::getline(source, text);) {
    std::smatch mark;
    if (!std::regex_search(text, mark, std::regex(R"(// <- (\d+) (\S+): (.*))"))) continue;
    ++faults;
    if (mark[1] == "4" && chip == "--chip 950") continue;  // that chip masks a last repeat
    CAPTURE(chip, text);
    REQUIRE(run(chip + " --warnings-as-errors", {file, "--", mark[1]}) == 1);
    const sim::Json finding = summary["findings"][0];
    CHECK(finding["kind"] == mark[2].str());
    CHECK_THAT(finding.dump(), Mentions(mark[3].str()));
    CHECK((finding["sites"][0]["file"] == file && finding["sites"][0]["line"] == line));
  }
  CHECK(faults == 15);
}

TEST_CASE_METHOD(AscendC, "DumpTensor and printf reach the program's output") {
  const auto ending = compiler::run_program(
      {compiler::installation().program, "run", kPrograms + "faults_kernel.cpp", "--out", *this / "out", "--", "0"},
      {.output_file = *this / "log"});
  CHECK(ending.is_success());
  CHECK_THAT(read("log"), Mentions("desc=7") && Mentions("1.500000, 1.500000") && Mentions("block 0 of 1\n"));
}

TEST_CASE_METHOD(AscendC, "What Ascend C has and ascsim lacks is refused by name") {
  const auto refusal = [&](const std::string& statement) {
    CHECK(run("", {write("k.asc", "#include <kernel_operator.h>\n__global__ __vector__ void k() {\n" + statement +
                                      "\n}\nint main() { k<<<1>>>(); }")}) == 2);
    return errors;
  };
  CHECK_THAT(refusal("AscendC::Conv3D(1);"), Mentions("k.asc:3") && Mentions("Conv3D is not supported"));
  CHECK_THAT(refusal("__ubuf__ int x[2] = {};"), Mentions("k.asc:3") && Mentions("no initialiser"));
}

TEST_CASE("An array in a buffer is placed, and a pointer into one is left alone") {
  const auto rewritten = [](const std::string& text) {
    return std::regex_replace(compiler::rewrite_keywords(text, compiler::Offers::None), std::regex(" +"), " ");
  };
  CHECK(rewritten("void f() {\nstatic __ca__ A<1> x[n][2];\n}") ==
        "void f() {\n [[maybe_unused]] auto& x = ::ascsim::isa::placed_array<::ascsim::isa::Space::L0a, "
        "A < 1 > [ n ] [ 2 ] >([] {}) ;\n}");
  CHECK(rewritten("void f(__ubuf__ T y[2]) { __ubuf__ T* x[2]; g<__ubuf__ T>(y)[1]; s = \"__ubuf__\"; }") ==
        "void f( T y[2]) { T* x[2]; g< T>(y)[1]; s = \"__ubuf__\"; }");
  CHECK_THROWS_WITH(rewritten("struct S {\n__ubuf__ T x[2]; };"), Mentions("line 2") && Mentions("inside a function"));
}

TEST_CASE_METHOD(AscendC, "A kernel of another file is launched by its name") {
  const std::vector<std::string> files = {write("main.cpp", kNamedLaunch), kPrograms + "toolkit/scale_kernel.cpp",
                                          "-I" + source_folder() + "/tests/faults"};
  CHECK(run("-DTILING_KEY_VAR=2", files) == 0);
  CHECK(run("-DTILING_KEY_VAR=2", {files[0], files[1], files[2], "--", "too few"}) == 2);
  CHECK_THAT(errors, Mentions("'scale' do not fit its parameters"));
}

#ifndef ASCSIM_SANITIZED  // the project's own C++ compiler would have to link the sanitizers' runtime
TEST_CASE_METHOD(AscendC, "A project for CANN builds under exec, and runs on the chip that it was built for") {
  const std::string script = R"(set -e
      . "$ASCEND_HOME_PATH/bin/setenv.bash"
      cmake -S "$1" -B "$2" -DNAMED_LAUNCH="$3"
      cmake --build "$2")";
  const std::string build = *this / "the build";
  REQUIRE(run("", {"--", "bash", "-c", script, "", kPrograms + "toolkit", build, write("main.cpp", kNamedLaunch)},
              "exec") == 0);
  for (const char* program : {"/by_language", "/by_name"}) {
    REQUIRE(run("--warnings-as-errors", {"--", build + program}, "exec") == 0);
    CHECK(summary["chip"] == "950");
  }
}
#endif

TEST_CASE_METHOD(AscendC, "Only env and exec put bisheng in the path") {
  CHECK_FALSE(std::filesystem::exists(compiler::installation().program.parent_path() / "bisheng"));
  const CommandResult version = command("exec --out", {*this / "out", "--", "bisheng", "--version"});
  CHECK((version.status == 0 && version.out.empty()));

  setenv("LIBRARY_PATH", "it's $(mine)", 1);
  compiler::run_program({"sh", "-c", command("env").out + "ccec --version; echo \"$LIBRARY_PATH\""},
                        {.output_file = *this / "log"});
  CHECK_THAT(read("log"), Mentions("ascsim ") && Mentions("/lib64:it's $(mine)\n"));
}

TEST_CASE("The MatMuls in Ascend C and in PTO give the same values in the same time") {
  const std::string options = GENERATE("", "--no-unit-flag", "--chip 950", "--chip 950 --no-unit-flag --transpose-b",
                                       "--m 257 --k 333 --n 77 --dtype f16 --c-dtype f32 --l0c-buffers 2");
  const ScratchFolder folder;
  const auto cycles = [&](const std::string& language) {
    const CommandResult result =
        command("run matmul --m 512 --k 1024 --n 768 --json --save --warnings-as-errors " + options,
                {"--language", language, "--out", folder / language});
    REQUIRE(result.status == 0);
    return sim::Json::parse(result.out)["cycles"].get<double>();
  };
  CAPTURE(options);
  CHECK(std::abs(cycles("ascendc") / cycles("pto") - 1) < 0.03);
  CHECK((!folder.read("pto/c.npy").empty() && folder.read("ascendc/c.npy") == folder.read("pto/c.npy")));
}

TEST_CASE("The softmax in Ascend C is right, and draws no finding") {
  const sim::Json summary =
      summary_of(std::string("softmax --style ascendc --rows 100 --cols 1003 --chip ") + GENERATE("910b1", "950"));
  CHECK((summary["check"]["status"] == "pass" && summary["findings"].empty()));
}

TEST_CASE_METHOD(AscendC, "The Ascend C tutorial does what it says") {
  const std::string page = compiler::read_text(source_folder() + "/docs/ascendc-tutorial.md"), opening = "```cpp\n";
  std::string code;
  for (size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    code += page.substr(at, page.find("```", at) - at);
  }
  const auto shows_time = [&] { return page.find(" " + summary["cycles"].dump() + " cycles") != std::string::npos; };
  REQUIRE(run("", {write("add.asc", code)}) == 0);
  CHECK(shows_time());
  REQUIRE(run("-DBUFFERS=2", {*this / "add.asc"}) == 0);
  CHECK(shows_time());

  code = std::regex_replace(code, std::regex(R"(sums\.EnQue\(z\);|z = sums\.DeQue<float>\(\);)"), "");
  REQUIRE(run("", {write("add.asc", code)}) == 1);
  CHECK_THAT(page, Mentions(summary["findings"][0]["fix"].get<std::string>()));
}

TEST_CASE_METHOD(AscendC, "A header of the user's wins over one of the vendor's with the same everyday name") {
  if (!use_compiler(GENERATE(Compiler::Clang, Compiler::Gcc))) return;
  std::string includes;
  for (const std::string name : {"base_types", "common", "log", "tensor", "type", "utils"}) {
    includes += "#include \"kernel_" + name + ".h\"\n";
    write("kernel_" + name + ".h", "+1\n");
  }
  const std::string program = R"(#include <acl/acl.h>
__global__ __vector__ void idle() { AscendC::TPipe pipe; }
int main() { aclInit(nullptr); idle<<<1, nullptr, nullptr>>>(); }
)";
  // A header beside its source is found without any search.
  std::filesystem::create_directory(*this / "src");
  const std::string counts = "#include <kernel_operator.h>\nstatic_assert(6 == 0\n" + includes + ");\n";
  CHECK(run("", {write("src/own.asc", counts + program), "-I", *this / "."}) == 0);
  CHECK(run("", {write("src/vendor.asc", includes + program)}) == 0);
}

TEST_CASE_METHOD(AscendC, "The manual lists exactly the functions of Ascend C that exist") {
  const auto& headers = compiler::installation().headers;
  REQUIRE(compiler::run_program({compiler::host_compiler(), "-std=gnu++20", "-E", "-P", "-D__NPU_ARCH__=3510", "-I",
                                 headers[0], "-I", headers[1], "-xc++", headers[0] / "kernel_operator.h", "-o",
                                 *this / "all.ii"})
              .is_success());
  const std::string text = read("all.ii");
  const compiler::Tokens tokens = compiler::tokenise(text);
  std::set<std::string> declared, listed;
  bool is_inside = false;
  int depth = 0;
  for (size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (depth == 0) is_inside = tokens[at - 2] == "namespace" && tokens[at - 1] == "AscendC";
    depth += compiler::bracket_step(tokens[at]);
    const bool follows_type =
        compiler::is_word_character(tokens[at - 1][0]) || compiler::is_among(tokens[at - 1], {">", "*", "&"});
    if (is_inside && depth == 1 && std::isupper(tokens[at][0]) != 0 && tokens[at + 1] == "(" && follows_type)
      declared.emplace(tokens[at]);
  }
  std::string table;
  for (const char* file : {"/docs/ascendc.md", "/docs/library.md"}) {
    const std::string page = compiler::read_text(source_folder() + file);
    const size_t first = page.find("| Family | Functions |");
    table += page.substr(first, page.find("\n\n", first) - first);
  }
  const std::regex name("`(\\w+)`");
  for (std::sregex_iterator match(table.begin(), table.end(), name); match != std::sregex_iterator(); ++match)
    listed.insert((*match)[1]);
  CHECK(declared.size() > 200);
  CHECK(declared == listed);
}

}  // namespace
}  // namespace ascsim::test
