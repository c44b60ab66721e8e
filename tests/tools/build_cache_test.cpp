#include "tools/compiler/build_cache.hpp"

#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/working_folder.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/witness/observation.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using compiler::Command;
using compiler::operator+;

struct CachedProject : ScratchFolder, WorkingFolder {
  CachedProject() : WorkingFolder(*this / "") {}

  static fs::path build(const Command& flags) {
    std::ostringstream messages;
    return compiler::build_cached(compiler::parse_compile_options(Command{"-xc++", "main.cpp"} + flags), "main",
                                  messages);
  }

  // The program's exit status. A second build must leave the program alone.
  static int value(const Command& flags = {}) {
    const fs::path program = build(flags);
    const witness::Stamp built = witness::stamp_of(program);
    CHECK((witness::stamp_of(build(flags)) == built));
    return compiler::run_program({program}).status;
  }

  static void define(const std::string& header, int value) { put(header, fmt::format("#define VALUE {}\n", value)); }
};

TEST_CASE_METHOD(CachedProject, "the cache notices a new header that shadows another") {
  put("main.cpp", "#define NAME \"value.hpp\"\n#include NAME\nint main() { return VALUE; }\n");
  set("CPATH", "first-in-path:second-in-path");
  fs::create_directory("exists");
  const Command flags = {"-Imissing", "-Iexists", "-isystem", "system"};
  int next = 1;
  for (const std::string folder : {"system", "second-in-path", "first-in-path", "exists", "missing", "."}) {
    define(folder + "/value.hpp", next);
    CHECK(value(flags) == next++);
  }
  fs::remove("value.hpp");
  CHECK(value(flags) == 5);
}

TEST_CASE_METHOD(CachedProject, "the cache notices what __has_include finds, though nothing includes it") {
  put("main.cpp", R"(#define TEXT(name) #name
#define HAS(name) __has_include(TEXT(options/name.hpp))
int main() {
#if HAS(fast)
  return 1;
#endif
}
)");
  CHECK(value() == 0);
  put("options/fast.hpp", "");
  CHECK(value() == 1);
  fs::remove("options/fast.hpp");
  CHECK(value() == 0);
}

TEST_CASE_METHOD(CachedProject, "the cache notices a library that shadows another, and a link that leads elsewhere") {
  const auto make_library = [](const std::string& folder, int value) {
    put(folder + "/value.cpp", fmt::format("int value() {{ return {}; }}\n", value));
    const std::string object = folder + "/value.o";
    REQUIRE(compiler::run_program({compiler::host_compiler(), "-c", folder + "/value.cpp", "-o", object}).is_success());
    REQUIRE(compiler::run_program({"ar", "rc", folder + "/libvalue.a", object}).is_success());
  };
  put("main.cpp", "int value();\nint main() { return value(); }\n");
  const Command flags = {"-Lfirst", "-Lsecond", "-lvalue"};
  make_library("second", 2);
  make_library("one", 1);
  make_library("three", 3);
  CHECK(value(flags) == 2);
  fs::create_directory_symlink("one", "first");
  CHECK(value(flags) == 1);
  fs::remove("first");
  fs::create_directory_symlink("three", "first");
  CHECK(value(flags) == 3);
}

TEST_CASE_METHOD(CachedProject, "the cache keeps nothing stale behind a script around the compiler") {
  const auto wrap = [&](const std::string& script) {
    put("cxx", "#!/bin/sh\nCXX=" + compiler::host_compiler().string() + "\n" + script);
    fs::permissions("cxx", fs::perms::owner_all);
    set("ASCSIM_CXX", *this / "cxx");
  };
  const auto run = [] { return compiler::run_program({build({})}).status; };
  put("main.cpp", "#include \"value.hpp\"\nint main() { return VALUE; }\n");
  define("value.hpp", 1);

  SECTION("that takes flags from a variable") {
    wrap("exec $CXX $MORE \"$@\"\n");
    CHECK(value() == 1);
    set("MORE", "-DVALUE=2");
    put("value.hpp", "");
    CHECK(value() == 2);
    set("MORE", "-DVALUE=3");
    CHECK(value() == 3);
  }
  SECTION("that hides the compiler from the witness") {
    wrap("[ -e main.cpp ] && exec env -u LD_PRELOAD $CXX \"$@\"\n");
    CHECK(run() == 1);
    define("value.hpp", 2);
    CHECK(run() == 2);
  }
  SECTION("during which a header is saved") {
    wrap("$CXX \"$@\" && echo '#define VALUE 2' >next && mv next value.hpp\n");
    CHECK(run() == 1);
    CHECK(run() == 2);
  }
}

}  // namespace
}  // namespace ascsim::test
