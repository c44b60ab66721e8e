// Every kind of input in each encoding, and names that are not ASCII.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "isa/decoding.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/tools/compilers.hpp"
#include "tools/compiler/subprocess.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::test {
namespace {

using namespace std::string_literals;

// 小 in GBK happens to be a Cyrillic letter in UTF-8, and 矩阵 is not UTF-8 at all.
const std::string kSmallInGbk = "\xd0\xa1", kMatrixInGbk = "\xbe\xd8\xd5\xf3";

std::string utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
}

TEST_CASE("Text is decoded as its byte-order mark says") {
  for (const std::string& bytes : {"a中😀"s, "\xef\xbb\xbf"s + "a中😀", "\xff\xfe\x61\0\x2d\x4e\x3d\xd8\0\xde"s,
                                   "\xfe\xff\0\x61\x4e\x2d\xd8\x3d\xde\0"s}) {
    CHECK(decode_text(bytes) == "a中😀");
  }
  CHECK(decode_text({}).empty());
  CHECK_THROWS_WITH(decode_text("中\xe4\xb8"), Mentions("not UTF-8"));
  CHECK_THROWS_WITH(decode_text("\xff\xfe\x3d\xd8"), Mentions("damaged UTF-16"));
  CHECK_THROWS_WITH(decode_text("a\0b\0"s), Mentions("UTF-16 without a byte-order mark"));
}

TEST_CASE("Each kind of input opens in UTF-16, and is refused by name in GBK") {
  const ScratchFolder folder;
  const std::string out = " --out " + folder / "out";
  const auto [name, words, text] = GENERATE_COPY(table<std::string, std::string, std::string>(
      {{"chip.json", "chips FILE", R"({"base": "950", "description": "WORD"})"},
       {"k.pto", "run FILE" + out, "// WORD\nfunc.func @k() {\n  return\n}\n"},
       {"board.csv", "validate FILE --json", "name,run,board\nWORD,probe-exchange --rounds 1 --timing-only,1\n"},
       {"op_summary.csv", "compare FILE FILE" + out, "Op Name,Task Duration(us)\nWORD,1\n"},
       {"a.json", "compare FILE FILE" + out, R"({"format": 1, "kernel": "WORD", "chip": "950", "time_us": 1})"}}));
  const auto run_on = [&folder, name = name, words = words](const std::string& bytes) {
    return command(boost::replace_all_copy(words, "FILE", folder.write(name, bytes)));
  };
  const CommandResult plain = run_on(text), wide = run_on(utf16(text));
  INFO(plain.err << wide.err);
  CHECK(plain.status != 2);
  CHECK(wide.status == plain.status);
  const CommandResult refused = run_on(boost::replace_all_copy(text, "WORD", kMatrixInGbk));
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Mentions(name + "': it is not UTF-8") && Mentions("GBK") && Mentions("save it as UTF-8"));
}

TEST_CASE("A case list in GBK is refused by name") {
  CHECK_THAT(command("run fa --cases", {"128,128,256,128 # " + kMatrixInGbk}).err,
             Mentions("--cases: it is not UTF-8"));
}

constexpr std::string_view kProgram = R"(#include <pto/pto-inst.hpp>
using namespace pto;
namespace 算子 {
AICORE void 填充() {
#pragma ascsim stage 阶段
  Tile<TileType::Vec, float, 1, 64> 块;
  TASSIGN(块, 0);
  TEXPANDS(块, 1.0f);
}
template <int 数> __global__ AICORE void 向量𠀀() { 填充(); }
}
extern "C" __global__ AICORE void add_加法() { 算子::填充(); }
int main() {
  算子::向量𠀀<1><<<1, nullptr, nullptr>>>();
  add_加法<<<1, nullptr, nullptr>>>();
}
)";

void check_name_in_results(const ScratchFolder& folder, const std::string& name) {
  for (const std::string file : {"summary.json", "op_summary.csv", "PipeUtilization.csv", "report.html"}) {
    INFO(file);
    CHECK(folder.read("out/" + file).find(name) != std::string::npos);
  }
  const CommandResult compared =
      command("compare", {folder / "out", folder / "out/op_summary.csv", "--out", folder / "compared"});
  CHECK(compared.status == 0);
  CHECK_THAT(compared.out, Mentions("a profile of ") && Mentions(name));
}

TEST_CASE("A kernel may have a Chinese name") {
  const ScratchFolder folder;
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const CommandResult result = command("run --out", {folder / "out", folder.write("核.cpp", kProgram)});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  const sim::Json summary = sim::Json::parse(folder.read("out/summary.json"));
  CHECK(summary["launches"][0]["kernel"] == "向量𠀀");
  CHECK(summary["launches"][1]["kernel"] == "add_加法");
  CHECK(summary["stages"][0]["name"] == "阶段");
  CHECK(summary["cores"].contains("vector"));
  CHECK(!summary["cores"].contains("cube"));
  CHECK(folder.read("out/trace.json").find("向量𠀀") != std::string::npos);
  check_name_in_results(folder, "向量𠀀");
}

TEST_CASE("A file's Chinese name is read from either compiler's line marker") {
  for (const std::string name : {"核", R"(\346\240\270)"}) {
    const std::string text = "\n# 7 \"" + name + ".cpp\" 2\nx";
    CHECK(compiler::position_of(text, text.size() - 1) == "核.cpp:7");
  }
}

TEST_CASE("A function of .pto text may have a Chinese name, in quotes") {
  const ScratchFolder folder;
  // MLIR prints such a name as escapes.
  const std::string text = R"(func.func private @"\E5\AD\90"() {
  return
}
func.func @"核 一"() {
  %t = pto.alloc_tile : !pto.tile_buf<vec, 1x64xf32>
  %one = arith.constant 1.0 : f32
  pto.texpands ins(%one : f32) outs(%t : !pto.tile_buf<vec, 1x64xf32>)
  func.call @"子"() : () -> ()
  return
})";
  const CommandResult result = command("run --out", {folder / "out", folder.write("k.pto", text)});
  INFO(result.err);
  REQUIRE(result.status == 0);
  check_name_in_results(folder, "核 一");
  const auto objection_to = [&](const std::string& name) {
    return command("run", {folder.write("k.pto", "func.func @" + name + "() {\n  return\n}")}).err;
  };
  CHECK_THAT(objection_to("核"), Mentions("needs quotes"));
  CHECK_THAT(objection_to(R"("a\1B")"), Mentions("control character"));
  CHECK_THAT(objection_to(R"("\BE\D8")"), Mentions("do not spell UTF-8"));
}

TEST_CASE("C++ may have comments in GBK, which are never shown as other letters") {
  const ScratchFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const auto run = [&](const std::string& kernel) {
    const std::string source = fmt::format(R"(#include <pto/pto-inst.hpp>
// {0}
__global__ AICORE void {2}() {{
  pto::Tile<pto::TileType::Vec, float, 1, 64> t;
  TASSIGN(t, 0);
  TEXPANDS(t, 1.0f);  // {1}.
}}
int main() {{ {2}<<<1, nullptr, nullptr>>>(); }}
)",
                                           kMatrixInGbk, kSmallInGbk, kernel);
    return command("run --out", {folder / "out", folder.write("gbk.cpp", source)});
  };
  REQUIRE(run("k").status == 0);
  CHECK_THAT(sim::Json::parse(folder.read("out/summary.json"))["lines"].dump(),
             Mentions("TEXPANDS(t, 1.0f);  // \ufffd\ufffd."));
  const CommandResult refused = run(kMatrixInGbk);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Mentions("gbk.cpp': it is not UTF-8"));
}

}  // namespace
}  // namespace ascsim::test
