// --timing-only on a kernel that is steered by values.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {
namespace {

// The second launch loops as often as the first has stored.
constexpr const char* kSteered = R"(
#include <acl/acl.h>
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, int32_t, 1, 64>;
__global__ AICORE void fill(__gm__ int32_t* data) {
  Row row;
  TASSIGN(row, 0);
  GlobalTensor<int32_t, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> global(data);
  TEXPANDS(row, 37);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(global, row);
}
__global__ AICORE void repeat(__gm__ int32_t* data) {
  Row row;
  TASSIGN(row, 0);
  for (int pass = 0, passes = data[0]; pass < passes; ++pass) {
    TEXPANDS(row, pass);
    pipe_barrier(PIPE_V);
  }
}
int main() {
  void* data = nullptr;
  aclrtMalloc(&data, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, nullptr>>>(static_cast<int32_t*>(data));
  repeat<<<1, nullptr, nullptr>>>(static_cast<int32_t*>(data));
  return aclrtSynchronizeStream(nullptr);
}
)";

TEST_CASE("a run that reads what an earlier launch skipped starts again with values, and takes their time") {
  const ScratchFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const std::string source = folder.write("steered.cpp", kSteered);
  const CommandResult timed = command("run --timing-only --json --no-trace", {source, "--out", folder / "out"});
  REQUIRE(timed.status == 0);
  CHECK_THAT(timed.err, Mentions("runs again with values"));
  const sim::Json summary = sim::Json::parse(timed.out);
  CHECK(summary["launches"][1]["instructions"].get<int>() >= 2 * 37);
  CHECK(summary["cycles"] == summary_of(source)["cycles"]);
}

}  // namespace
}  // namespace ascsim::test
