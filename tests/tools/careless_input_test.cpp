// Every option and figure with values that make no sense, sizes past the limits, and files as editors save them.
#include <fmt/format.h>

#include <boost/algorithm/string/find.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "isa/errors.hpp"
#include "models/chips/chip_catalog.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

const std::string kSoftmaxText = source_folder() + "/kernels/softmax/softmax.pto";
const std::string kHuge = "9223372036854775807", kByteOrderMark = "\xef\xbb\xbf";

// The rows of a help text from `first` up to `last`: each one's name, and the word after it if that names a value.
// Newer releases of CLI11 write their headings in capitals, and indent long options further.
std::map<std::string, std::string> rows_of(const std::string& help, const std::string& first, const std::string& last) {
  constexpr size_t kDeepestName = 10;
  const std::string from_first(boost::ifind_first(help, first).begin(), help.end());
  std::istringstream lines(from_first.substr(0, from_first.find(last)));
  std::map<std::string, std::string> rows;
  for (std::string line; std::getline(lines, line);) {
    const size_t name = line.find_first_not_of(' '), gap = line.find(' ', name);
    if (name < 2 || name > kDeepestName) continue;
    const std::string rest = line.substr(std::min(gap, line.size() - 1) + 1);
    rows[line.substr(name, gap - name)] = rest.substr(0, rest.find(' '));
  }
  return rows;
}

TEST_CASE("zero, negative, huge and non-numeric values of every option are refused by name") {
  const std::set<std::string> valid = {"--preload 0", "--trace-cores 0", "--jitter 0",   "--jitter " + kHuge,
                                       "--calls 0",   "--padding 0",     "--silence nan"};
  const ScratchFolder folder;
  int options = 0;
  const auto try_each = [&](const std::vector<std::string>& words, const std::map<std::string, std::string>& rows) {
    for (const auto& [option, kind] : rows) {
      if (!option.starts_with("--") || kind.empty() || kind.starts_with("DIR") || kind.starts_with("FILE")) continue;
      ++options;
      for (const std::string& value : std::vector<std::string>{"0", "-1", kHuge, kHuge + "0", "abc", "1.5", "nan"}) {
        const bool is_an_offset = option.ends_with("-at") || option.ends_with("-stride");
        if (valid.contains(std::string(option).append(" ").append(value)) || (is_an_offset && value == "0")) continue;
        std::vector<std::string> line = words;
        line.insert(line.end(), {option, value});
        const CommandResult result = command("", line);
        CAPTURE(line, result.err);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Mentions(option == "--chip" || option == "--function" ? option.substr(2) : option));
      }
    }
  };
  const auto help = [](const std::string& line) { return command(line + " --help").out; };
  for (const auto& [kernel, unused] : rows_of(help("run"), "Subcommands:", "Examples:"))
    try_each({"run", kernel, "--out", folder / "out"}, rows_of(help("run " + kernel), "Options:", "Options of every"));
  try_each({"run", "softmax", "--out", folder / "out"}, rows_of(help("run softmax"), "Options of every", "Examples:"));
  try_each({"sweep", "softmax", "--out", folder / "out"}, rows_of(help("sweep"), "Options:", "Examples:"));
  for (const std::string name : {"validate", "fit"}) try_each({name}, rows_of(help(name), "Options:", "Example"));
  try_each({"run", kSoftmaxText, "--arg", "rows=8", "--arg", "cols=64", "--out", folder / "out"},
           rows_of(help("run x.pto"), "Options:", "Options of every"));
  CHECK(options > 50);
}

TEST_CASE("negative, huge and non-numeric values of every chip figure are refused by name") {
  for (const std::string name : {"910b1", "950"}) {
    models::ChipSpec chip = models::load_chip(name);
    for (const std::string& key : models::figure_keys(chip.architecture)) {
      for (const char* value : {"-1", "1e18", "1e999", "nan", "inf", "abc", ""}) {
        // An operation may be less deep than an addition.
        if (key.ends_with("deeper_by_cycles") && value == std::string("-1")) continue;
        CHECK_THROWS_WITH(apply_setting(chip, key + "=" + value), Mentions(key));
      }
    }
  }
}

TEST_CASE("a chip figure of zero is refused by name, or gives a chip that runs") {
  for (const std::string name : {"910b1", "950"}) {
    models::ChipSpec chip = models::load_chip(name);
    std::string zeros;
    for (const std::string& key : models::figure_keys(chip.architecture)) {
      try {
        apply_setting(chip, key + "=0");
        zeros += " --set " + key + "=0";
      } catch (const RequestError& error) {
        CHECK_THAT(error.what(), Mentions(key));
      }
    }
    const sim::Json summary = summary_of(fmt::format("fa --s1 256 --chip {}{}", name, zeros));
    CHECK((summary["check"]["status"] == "pass" && summary["time_us"] > 0));
  }
}

TEST_CASE("sizes past the limits are refused under a memory cap of 2 GiB") {
#ifdef ASCSIM_SANITIZED
  const std::string cap;  // the sanitizer's own tables need more
#else
  const std::string cap = "ulimit -v 2097152; ";
#endif
  const ScratchFolder folder;
  constexpr uintmax_t kSparseSize = uintmax_t{1} << 40;
  for (const char* name : {"huge.bin", "huge.json", "huge.csv", "huge.pto"})
    fs::resize_file(folder.write(name, ""), kSparseSize);
  folder.write("deep.json", std::string(500'000, '['));
  folder.write("deep.pto", "module attributes {a = " + std::string(500'000, '['));
  fs::copy(kSoftmaxText, folder / "softmax.pto");

  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"run matmul --m 16777216 --k 16777216 --timing-only", "of the chip's memory are left"},
      {"run fa --batch 60000 --heads 60000", "up to 65535 blocks"},
      {"run softmax --in x=huge.bin", "'huge.bin': it has 1099511627776 bytes"},
      {"run fa --chip huge.json", "larger than 1 MiB"},
      {"run fa --chip deep.json", "nested deeper"},
      {"run huge.pto", "16 MiB"},
      {"run deep.pto", "64"},
      {"run softmax.pto --arg rows=8 --arg cols=64 --blocks 65536", "from 1 to 65535"},
      {"run softmax.pto --arg rows=1000000000000 --arg cols=1024", "more than 1024 GiB"},
      {"run softmax.pto --arg rows=8 --arg cols=64 --in x=huge.bin", "'huge.bin' for %x is too large"},
      {"validate huge.csv", "larger than 1 MiB"},
      {"compare huge.csv huge.csv", "larger than 256 MiB"},
      {"sweep matmul --m $(seq -s, 100) --k $(seq -s, 100) --n $(seq -s, 100)", "100000"},
  }));
  const fs::path program = compiler::installation().library.parent_path().parent_path() / "bin/ascsim";
  const compiler::Ending ending = compiler::run_program(
      {"sh", "-c", cap + "ulimit -t 5; cd \"$1\" && exec \"$0\" " + arguments, program, folder / ""},
      {.output_file = folder / "log"});
  CAPTURE(arguments);
  CHECK(ending.status == 2);
  CHECK_THAT(folder.read("log"), Mentions(message));
}

#ifndef ASCSIM_SANITIZED
TEST_CASE("a run is refused wherever its memory runs out") {
  const ScratchFolder folder;
  const fs::path program = compiler::installation().library.parent_path().parent_path() / "bin/ascsim";
  const std::string kernel = GENERATE("softmax --rows 2000 --cols 2048 --timing-only", "fa --s0 512");
  const auto under_cap = [&](int mib, const std::string& arguments) {
    const std::string script = fmt::format("ulimit -v {}; cd \"$1\" && exec \"$0\" {}", mib * 1024, arguments);
    return compiler::run_program({"sh", "-c", script, program, folder / ""}, {.output_file = folder / "log"});
  };
  constexpr int kAmpleMib = 1000;
  int mib = 10, refusals = 0;
  while (mib < kAmpleMib && !under_cap(mib, "--version").is_success()) mib += 10;  // it cannot even be loaded
  for (; mib < kAmpleMib; mib += 3) {
    const compiler::Ending ending = under_cap(mib, "run " + kernel + " --out out");
    if (ending.is_success()) break;
    CAPTURE(kernel, mib);
    CHECK(ending.status == 2);
    CHECK_THAT(folder.read("log"), Mentions("this machine"));
    CHECK_FALSE(fs::exists(folder / "out/summary.json"));
    ++refusals;
  }
  CHECK(refusals > 0);
  CHECK(fs::exists(folder / "out/summary.json"));
}
#endif

TEST_CASE("a case list reads the same however it was typed or saved") {
  const auto cases_of = [](const std::string& list) {
    const ScratchFolder folder;
    const CommandResult result =
        command("run fa --timing-only --no-trace --json --out", {folder / "", "--cases", list});
    std::vector<std::string> cases;
    for (const sim::Json& summary : sim::Json::parse(result.out)) cases.push_back(summary["params"].dump());
    return cases;
  };
  const std::vector<std::string> clean = cases_of("128,128,256,128;64,128,256,128");
  CHECK(clean.size() == 2);
  CHECK(cases_of(kByteOrderMark +
                 "# head; rows\r\n128, 128,\t256, 128 # first\r\n\r\nCASE_float_h_64_S0_128_S1_256\r") == clean);
  CHECK(cases_of("128，128，256，128；64，128，256，128；") == clean);
  CHECK(cases_of("128\t128\t256\t128\r\n\"64\",\"128\",\"256\",\"128\",\r\n,,,,\r\n") == clean);
  CHECK(cases_of("128;128;256;128\r\n64;128;256;128;\r\n") == clean);
  CHECK_THAT(command("run fa --cases 128,,256,128").err, Mentions("each size in '128,,256,128'"));
  CHECK_THAT(command("run fa --cases \xff\xfe"
                     "128")
                 .err,
             Mentions("UTF-16"));
}

TEST_CASE(".pto text gives the same time with any line ends") {
  const ScratchFolder folder;
  const std::string arguments = " --arg rows=8 --arg cols=64";
  for (const char* end : {"\r\n", "\r", " \t\n\n"}) {
    const std::string saved = kByteOrderMark + boost::replace_all_copy(compiler::read_text(kSoftmaxText), "\n", end);
    CHECK(time_of(folder.write("K.PTO", saved) + arguments) == time_of(kSoftmaxText + arguments));
  }
}

TEST_CASE(".pto text in capitals is refused with the cause") {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& text) {
    const CommandResult result = command("run --arg rows=8 --arg cols=64", {folder.write("k.pto", text)});
    CHECK(result.status == 2);
    return result.err;
  };
  const std::string text = compiler::read_text(kSoftmaxText);
  CHECK_THAT(refusal(boost::replace_all_copy(text, "pto.tload", "PTO.TLOAD")), Mentions("the nearest is 'pto.tload'"));
}

TEST_CASE("a chip file gives the same time however it was typed or saved") {
  const ScratchFolder folder;
  const std::string run = "softmax --rows 8 --cols 64 --chip ";
  const double clean = time_of(run + folder.write("clean.json", R"({"base": "910b4", "figures": {"clock_mhz": 900}})"));
  CHECK(clean > time_of(run + "910b4"));
  const std::string typed =
      kByteOrderMark + "// slower\r\n{ \"base\" :\t\"Ascend910B4\",\r\n\r\n\"figures\": {\"Clock_MHz\": 9.0E2} } \r\n";
  CHECK(time_of(run + folder.write("TYPED.JSON", typed)) == clean);
  CHECK_THAT(command("chips", {folder.write("capital.json", R"({"Base": "910b4"})")}).err,
             Mentions("the nearest is 'base'"));
}

TEST_CASE("a raw file gives what its .npy gives, and one of another size is refused") {
  const ScratchFolder folder;
  const std::string kernel =
      GENERATE(as<std::string>(), "softmax --rows 8 --cols 64", kSoftmaxText + " --arg rows=8 --arg cols=64");
  // Not the seeded x, which a run that ignored the file would also have.
  REQUIRE(command("run " + kernel + " --no-trace --save --out", {folder / "seeded"}).status == 0);
  const std::string npy = folder.read("seeded/y.npy"), raw = npy.substr(npy.size() - sizeof(float) * 8 * 64);
  const auto run = [&](const std::string& name, const std::string& bytes) {
    return command("run " + kernel + " --no-trace --save --out",
                   {folder / "out", "--in", "x=" + folder.write(name, bytes)});
  };
  REQUIRE(run("X.BIN", raw).status == 0);
  CHECK((folder.read("out/x.npy") == npy));
  CHECK_THAT(run("short.bin", raw.substr(1)).err, Mentions("short.bin") && Mentions("2047 bytes"));
  CHECK_THAT(run("marked.bin", kByteOrderMark + raw).err, Mentions("marked.bin") && Mentions("2051 bytes"));
  CHECK_THAT(run("raw.npy", raw).err, Mentions("not a .npy file"));
}

TEST_CASE("a program's block count and variables are refused by name") {
  const ScratchFolder folder;
  const std::string source = folder.write("blocks.cpp", R"(#include <acl/acl.h>
#include <stdlib.h>
__global__ __aicore__ void idle() {}
int main(int, char** argv) { idle<<<atol(argv[1]), nullptr, nullptr>>>(); })");
  REQUIRE(command("cc -o", {folder / "blocks", source}).status == 0);
  const auto refusal = [&](const std::string& variable, const std::string& blocks) {
    const compiler::Ending ending = compiler::run_program(
        {"env", "ASCSIM_OUT=" + folder / "out", variable, folder / "blocks", blocks}, {.output_file = folder / "log"});
    CHECK(ending.status == 2);
    return folder.read("log");
  };
  for (const std::string blocks : {"0", "-1", "65536", "4294967297"})
    CHECK_THAT(refusal("ASCSIM_L2=warm", blocks), Mentions(blocks + " blocks, but a launch has from 1 to 65535"));
  CHECK_THAT(refusal("ASCSIM_TIMING_ONLY=2", "1"), Mentions("ASCSIM_TIMING_ONLY is '2'"));
  CHECK_THAT(refusal("ASCSIM_THREADS=0", "1"), Mentions("threads is '0'"));
  CHECK_THAT(refusal("ASCSIM_SET=cores=-1", "1"), Mentions("cores"));
}

TEST_CASE("C++ in UTF-16 is refused by that cause") {
  const ScratchFolder folder;
  std::string text = GENERATE("\xff\xfe", "");
  for (const char letter : std::string("int main() {}\r\n")) text += {letter, '\0'};
  folder.write("wide.cpp", text);
  folder.write("includer.cpp", "#include \"wide.cpp\"\n");
  const CommandResult result = command("cc -o", {folder / "program", folder / GENERATE("wide.cpp", "includer.cpp")});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("wide.cpp") && Mentions("UTF-16") && !Mentions("null character"));
}

TEST_CASE("a kernel that was saved on Windows compiles, and keeps its lines and stages") {
  const ScratchFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  // The comment is in GBK.
  const std::string source =
      "// \xc4\xda\xba\xcb\n"
      R"(#include <acl/acl.h>
#define LAUNCH(kernel, ...) \
  kernel<<<1, nullptr, nullptr>>>(__VA_ARGS__)
__global__ __aicore__ void store(__gm__ int* word) {
#pragma ascsim stage only
  *word = 4;
}
int main() {
  void* word;
  aclrtMalloc(&word, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  LAUNCH(store, (int*)word);
})";
  const std::string file =
      folder.write("My Kernel.CPP", kByteOrderMark + boost::replace_all_copy(source, "\n", "\r\n"));
  const CommandResult result = command("run --json --out", {folder / "out", file});
  unsetenv("ASCSIM_CACHE");
  INFO(result.err);
  REQUIRE(result.status == 0);
  const sim::Json summary = sim::Json::parse(result.out);
  CHECK(summary["stages"][0]["name"] == "only");
  CHECK(summary["lines"][0]["line"] == 7);
  CHECK(summary["lines"][0]["source"] == "*word = 4;");
}

}  // namespace
}  // namespace ascsim::test
