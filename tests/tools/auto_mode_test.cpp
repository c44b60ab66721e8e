// Auto mode and --auto-sync, as a user gives them.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

std::string code_of(const std::string& page) {
  const std::string text = compiler::read_text(source_folder() + "/docs/" + page), opening = "```cpp\n";
  const size_t start = text.find(opening) + opening.size();
  return text.substr(start, text.find("```", start) - start);
}

TEST_CASE("the manual's kernel in auto mode is placed and synchronised") {
  const ScratchFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const std::string file = folder.write("halves.cpp", code_of("automatic.md") + R"(
#include <acl/acl.h>
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  float* x;
  aclrtMalloc((void**)&x, 8192 * 4, ACL_MEM_MALLOC_HUGE_FIRST);
  static float values[8192];
  for (int i = 0; i < 8192; ++i) values[i] = i;
  aclrtMemcpy(x, 8192 * 4, values, 8192 * 4, ACL_MEMCPY_HOST_TO_DEVICE);
  add_halves<<<1, nullptr, nullptr>>>(x, x);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, 8192 * 4, x, 8192 * 4, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int i = 0; i < 4096; ++i) if (values[i] != 2 * i + 4096) return 1;
})");
  const CommandResult result = command("run --cce-pto-auto-enable", {file, "--out", folder / "out"});
  REQUIRE(result.status == 0);
  CHECK_THAT(
      result.out,
      Mentions("ascsim placed 2 tiles and inserted 2 flags and 0 barriers; the vendor's compiler may insert others") &&
          Mentions("after halves.cpp:13, before halves.cpp:14 (1 time)"));
  const sim::Json tiles = sim::Json::parse(folder.read("out/summary.json"))["automatic"]["tiles"];
  CHECK((tiles[0]["line"] == 8 && tiles[0]["bytes"] == 32768 && tiles[0]["addresses"] == sim::Json::array({0})));
  CHECK((tiles[1]["line"] == 9 && tiles[1]["addresses"] == sim::Json::array({32768})));
  CHECK_THAT(folder.read("out/trace.json"), Mentions(R"("inserted":true)"));
  // In manual mode the same file has no flags.
  CHECK(command("run", {file, "--out", folder / "out"}).status == 1);
}

TEST_CASE("The option --auto-sync keeps the built-in kernels right, and times their own flags too") {
  const std::string kernel =
      GENERATE("fa", "fa --chip 950 --causal --s0 256 --s1 512", "matmul --m 256 --k 512 --n 512",
               "matmul --m 256 --k 512 --n 512 --no-unit-flag --chip 950");
  const sim::Json summary = summary_of(kernel + " --auto-sync");
  CHECK(summary["check"]["status"] == "pass");
  CHECK(summary["findings"].empty());
  CHECK(summary["automatic"]["own_flags_time_us"] == time_of(kernel));
  CHECK(2 * summary["automatic"]["flags"].get<int>() + summary["automatic"]["barriers"].get<int>() <
        summary["automatic"]["dropped_calls"].get<int>());
}

}  // namespace
}  // namespace ascsim::test
