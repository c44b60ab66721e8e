// The shortcuts of a build through the cache are taken, and change nothing but its time.
#include <fmt/format.h>

#include "tests/support/command.hpp"
#include "tests/tools/compilers.hpp"
#include "tests/tools/working_folder.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/linker.hpp"
#include "tools/compiler/waiting_clang.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using compiler::Command;
using compiler::operator+;

struct EditedProject : ScratchFolder, WorkingFolder {
  EditedProject() : WorkingFolder(*this / "") {}

  // What the kernel of k.cpp makes of `expression`.
  int value(std::string_view head, std::string_view expression, const Command& flags = {}) {
    put("k.cpp", fmt::format(R"({}
__global__ __vector__ void k(__gm__ int* out) {{ *out = {}; }}
int main() {{
  int* out = new int({});
  k<<<1>>>(out);
  return *out;
}}
)",
                             head, expression, --edits));
    std::ostringstream messages;
    const auto options = compiler::parse_compile_options(Command{"k.cpp", "-isystem", "system"} + flags);
    const fs::path program = compiler::build_cached(options, "k", messages);
    CHECK(messages.str().empty());
    return compiler::run_program({program}, {.output_file = "/dev/null"}).status;
  }

  // Puts a script around the compiler, which notes each text that has ascsim's headers in it.
  void count_parses() {
    put("cxx", fmt::format(R"(#!/bin/sh
for word; do case $word in *.ii) grep -sh 'void synchronise(' "$word" >>"{}" ;; esac; done
exec {} "$@"
)",
                           *this / "cache/builds/parses", compiler::host_compiler().string()));
    fs::permissions("cxx", fs::perms::owner_all);
    set("ASCSIM_CXX", *this / "cxx");
  }
  static bool has_parsed_headers() {
    const bool has_parsed = !compiler::read_text("cache/builds/parses").empty();
    fs::remove("cache/builds/parses");
    return has_parsed;
  }

  // g++ precompiles headers when they come a second time.
  void settle(std::string_view head) {
    for (int compile = 0; compile < 2; ++compile) REQUIRE(value(head, "0") == 0);
  }

  int edits = 0;
};

TEST_CASE_METHOD(EditedProject, "an edit uses precompiled headers, and never stale ones") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  count_parses();
  const std::string head = "#include <library.h>\n#include \"mine.h\"";
  const auto library = [](int number) {
    return fmt::format("#ifndef SCALE\n#define SCALE 1\n#endif\nconstexpr int kLibrary = SCALE * {};\n", number);
  };
  put("system/library.h", library(1));
  put("mine.h", "constexpr int kMine = 10;\nconstexpr int kIsSigned = char(-1) < 0;\n");
  settle(head);
  CHECK(has_parsed_headers());
  CHECK(value("// A new line.\n" + head, "kLibrary + kMine + EXTRA", {"-DEXTRA=100"}) == 111);
  CHECK_FALSE(has_parsed_headers());

  CHECK(value("#define SCALE 2\n" + head, "kLibrary") == 2);
  CHECK(value(head, "kLibrary", {"-DSCALE=3"}) == 3);
  const bool is_signed = std::is_signed_v<char>;
  CHECK(value(head, "kIsSigned", {is_signed ? "-funsigned-char" : "-fsigned-char"}) == (is_signed ? 0 : 1));
  put("mine.h", "constexpr int kMine = 20;\n");
  CHECK(value(head, "kMine") == 20);
  put("system/library.h", library(4));
  CHECK(value(head, "kLibrary") == 4);
}

TEST_CASE_METHOD(EditedProject, "messages and findings have the same lines with precompiled headers") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const std::string head = "#include \"mine.h\"";
  put("mine.h", R"([[deprecated]] inline int old(int) { return 0; }
template <typename T> int uses_old(T value) { return old(value); }
template <int N> int positive() { static_assert(N > 0); return N; }
AICORE inline void put(int index) {
  *reinterpret_cast<__ubuf__ int*>(get_imm(index)) = 1;
}
AICORE inline void hang() { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); }
)");
  const auto run = [&](const std::string& statement) {
    put("k.cpp", fmt::format("\n\n{}\n__global__ __vector__ void k() {{\n  {};\n}}\nint main() {{\n  k<<<1>>>();\n}}\n",
                             head, statement));
    return command("run --no-trace --out out k.cpp");
  };
  for (const char* statement : {"put(0)", "put(64)"}) REQUIRE(run(statement).status == 0);

  // The first has its line from the debug information, and the second from its call.
  const auto findings = [&] { return sim::Json::parse(read("out/summary.json"))["findings"]; };
  CHECK(run("put(66); hang()").status == 1);
  const sim::Json with_headers = findings();
  REQUIRE(with_headers.size() == 2);
  CHECK(with_headers[0]["sites"][0]["line"].get<int>() + with_headers[1]["sites"][0]["line"].get<int>() == 5 + 7);
  REQUIRE(command("cc -O1 k.cpp -o k").status == 0);
  CHECK(command("exec --no-trace --out out -- ./k").status == 1);
  CHECK(findings() == with_headers);

  for (const char* statement : {"oops()", "positive<0>()", "old(1)", "uses_old(1)"}) {
    const std::string cached = run(statement).err, plain = command("cc -O1 -c k.cpp").err;
    CHECK_THAT(plain, Mentions("k.cpp:5:"));
    CHECK_THAT(cached, Mentions(plain));
  }
}

TEST_CASE_METHOD(EditedProject, "a build does without precompiled headers that are damaged") {
  settle("");
  int damaged = 0;
  for (const auto& file : fs::recursive_directory_iterator("cache")) {
    if (file.path().extension() != ".pch") continue;
    fs::resize_file(file, 100);
    ++damaged;
  }
  CHECK(damaged == 2);
  CHECK(value("", "7") == 7);
}

TEST_CASE_METHOD(EditedProject, "each kind of core gets its own macros though only a header asks for them") {
  put("core.h", "#ifdef __DAV_CUBE__\nconstexpr int kCore = 1;\n#else\nconstexpr int kCore = 2;\n#endif\n");
  put("k.cpp", R"(#include "core.h"
__global__ __cube__ void k(__gm__ int* out) { *out = kCore; }
int main() { int* out = new int(0); k<<<1>>>(out); return *out != 1; }
)");
  CHECK(command("run --no-trace --out out k.cpp").status == 0);
}

TEST_CASE_METHOD(EditedProject, "the precompiled headers that were used longest ago make room") {
  const auto age = [](const fs::path& path, int hours) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  for (const char* file : {"a/v/headers.pch", "b/v/headers.pch", "c/v/headers.pch", "d/unfinished", "a/lock"})
    put(fs::path("headers") / file, std::string(100, 'x'));
  age("headers/a/v", 3);
  age("headers/b/v", 1);
  age("headers/d/unfinished", 2);
  compiler::shrink_entries("headers", 250);
  for (const char* file : {"b/v/headers.pch", "c/v/headers.pch", "a/lock"})
    CHECK(fs::exists(fs::path("headers") / file));
  for (const char* file : {"a/v/headers.pch", "d/unfinished"}) CHECK_FALSE(fs::exists(fs::path("headers") / file));
}

// Each falls back in silence, so a whole build would not show that one had stopped working.
TEST_CASE_METHOD(EditedProject, "a clang that waited compiles, and its linker links without it") {
  if (!use_compiler(Compiler::Clang)) return;
  const std::string clang = compiler::host_compiler(), source = "a \"b\\ 文.cpp";
  put(source, "int main() { return 9; }\n");
  std::ostringstream messages;
  compiler::Workshop workshop(messages);
  const compiler::WaitingClang unused(clang, workshop);
  REQUIRE(compiler::WaitingClang(clang, workshop).attempt({clang, "-fPIC", "-c", source, "-o", "main.o"}).is_clean());

  const compiler::CompileOptions options, broken{.flags = {"-no-such-flag"}};
  const compiler::QuickLink link(options);
  REQUIRE_FALSE(link.command().empty());
  CHECK(link.command().front() != clang);
  link.run({"main.o"}, "program", workshop);
  CHECK(compiler::run_program({*this / "program"}).status == 9);
  CHECK(compiler::QuickLink(broken).command().empty());
}

}  // namespace
}  // namespace ascsim::test
