// What may be precompiled, on made-up output of a preprocessor.
#include "tools/compiler/split_text.hpp"

#include <fmt/format.h>

#include <array>

#include "tests/support/catch.hpp"
#include "tools/compiler/idle_main.hpp"
#include "tools/compiler/macro_use.hpp"
#include "tools/compiler/priorities.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::test {
namespace {

using compiler::SplitText;

const std::array<std::filesystem::path, 1> kOwnHeaders = {"/own"};

std::string source(std::string_view before, std::string_view header, std::string_view file = "/own/new.h") {
  return fmt::format("# 1 \"k.cpp\"\n{}\n# 1 \"{}\" 1\n{}\n# 7 \"k.cpp\" 2\nint last;\n", before, file, header);
}

SplitText split(const std::string& text) { return compiler::split_off_libraries(text, kOwnHeaders); }

bool is_taken(std::string_view before, std::string_view header) {
  return split(source(before, header)).headers.find(header) != std::string::npos;
}

TEST_CASE("split headers do not tell who included them, and the rest keeps its lines") {
  const SplitText first = split(source("", "int library;")), moved = split(source("\n\nint mine;", "int library;"));
  CHECK_THAT(first.headers, Mentions("# 1 \"/own/new.h\" 1\nint library;"));
  CHECK(first.headers == moved.headers);
  CHECK(moved.rest.find("library") == std::string::npos);
  CHECK(compiler::position_of(moved.rest, moved.rest.find("last")) == "k.cpp:7");
}

TEST_CASE("a header is taken past the user's code only if neither can see the other") {
  CHECK(is_taken("void kernel(int size) { int count; }", "namespace std { int size, count; } int other(int size);"));
  CHECK(is_taken("void kernel() {\n#pragma unroll\n}", "typedef void (*Callback)(int);"));

  const auto [before, header] = GENERATE(table<std::string, std::string>({
      {"float f(float x) { return root(x); }", "extern \"C\" { double root(double); }"},
      {"using namespace std;", "namespace std { int min; }"},
      {"int f() { return kRed; }", "enum Colour { kGreen, kRed };"},
      {"int f() { return deep; }", "inline namespace v1 { int deep = 1; }"},
      {"void f() { Callback call; }", "typedef void (*Callback)(int);"},
      {"int hook(long);", "namespace library { int call() { return hook(1); } }"},
      {"bool operator<(A, A);", "bool operator>(B, B);"},
      {"#pragma pack(1)", "struct Packed { char c; int i; };"},
      {"namespace mine { int first;", "int second;"},
      {"static", "int second;"},
  }));
  CAPTURE(before, header);
  CHECK_FALSE(is_taken(before, header));
}

TEST_CASE("a header with a launch is not taken, but one that only speaks of launches is") {
  CHECK_FALSE(is_taken("", "inline void go() { k<<<1>>>(); }"));
  CHECK(is_taken("", "const char* advice = \"launch with <<<...>>>\";"));
}

TEST_CASE("the user's own header is split off only on request, and not with a pragma that lasts") {
  const auto all_headers = [](const std::string& text) { return compiler::split_off_all_headers(text, split(text)); };
  const std::string text = source("", "int mine;", "/own-work/mine.h");
  CHECK_THAT(split(text).rest, Mentions("int mine;"));
  CHECK_THAT(all_headers(text).value().headers, Mentions("int mine;"));
  CHECK_FALSE(all_headers(source("", "#pragma pack(1)\nint mine;", "mine.h")));
  CHECK_FALSE(all_headers(source("", "int library;")));
}

TEST_CASE("g++ is given no constructor's priority to precompile") {
  const std::string code = "Announcement __attribute__((init_priority(101))) early;";
  const SplitText moved = compiler::with_priorities_in_rest(split(source("", code, "/own/ascsim/launch.hpp"))).value();
  CHECK(compiler::position_of(moved.rest, moved.rest.find(code)) == "/own/ascsim/launch.hpp:1");
  CHECK_FALSE(compiler::with_priorities_in_rest(split(source("", code))));
}

TEST_CASE("only the global main() is made idle, and only where that moves no column") {
  const auto is_changed = [](const std::string& text) { return compiler::with_idle_main(text) != text; };
  CHECK(is_changed("int main();\nvoid f() {\n}\nint main(int, char**) {\n  go();\n}\n"));
  CHECK_FALSE(is_changed("int main();\nvoid kernel() {\n}\n"));
  CHECK_FALSE(is_changed("namespace kernels {\nint main() {\n}\n}\n"));
  CHECK_FALSE(is_changed("int main() { go(); }\n"));
}

TEST_CASE("a core's macro is noticed even in pieces, and a chip's is not taken for one") {
  const auto tells_cores_apart = [](const std::string& flag) {
    return compiler::macro_use_in({}, {flag}).tells_cores_apart;
  };
  for (const char* flag : {"-DA=__DAV_CUBE__", "-DA=__DAV_C220_VEC__", "-DIS(kind)=__DAV_##kind##__"})
    CHECK(tells_cores_apart(flag));
  CHECK_FALSE(tells_cores_apart("-DA=__DAV_C220__+__DAV_C310__"));
}

}  // namespace
}  // namespace ascsim::test
