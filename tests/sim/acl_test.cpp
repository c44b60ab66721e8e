#include <pto/pto-inst.hpp>

#include "acl/acl.h"
#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

// The codes are written out, as programs compare with the vendor's numbers.
TEST_CASE("ACL calls return the vendor's error codes") {
  const Bench bench(chip("910b1", {"hbm.gib=1"}));
  void *device = nullptr, *stream = nullptr;
  char host[64] = "text", back[64] = {};
  REQUIRE(aclInit(nullptr) == 0);
  CHECK(aclInit(nullptr) == 100002);
  CHECK(aclrtCreateStream(&stream) == 107002);
  CHECK(aclrtSetDevice(1) == 107001);
  CHECK_THAT(aclGetRecentErrMsg(), Mentions("no device 1"));
  REQUIRE(aclrtSetDevice(0) == 0);

  CHECK(aclrtMalloc(&device, 0, ACL_MEM_MALLOC_HUGE_FIRST) == 100000);
  CHECK(aclrtMalloc(&device, size_t{2} << 30, ACL_MEM_MALLOC_HUGE_FIRST) == 207001);
  REQUIRE(aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  CHECK(aclrtMemcpy(device, 32, host, 64, ACL_MEMCPY_HOST_TO_DEVICE) == 107000);
  CHECK((aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL) == 107000 && aclrtGetLastError(ACL_RT_THREAD_LEVEL) == 107000));
  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == 0);
  CHECK(aclrtMemcpy(device, 64, host, 64, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
  CHECK(aclrtMemset(device, 64, 'n', 1) == 0);
  CHECK(aclrtMemcpy(back, 64, device, 64, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
  CHECK(std::string(back) == "next");
  CHECK(aclrtFree(device) == 0);
  CHECK(aclrtFree(device) == 107000);

  REQUIRE(aclrtCreateStream(&stream) == 0);
  CHECK(aclrtDestroyStream(stream) == 0);
  CHECK(aclrtSynchronizeStream(stream) == 107003);
  CHECK((aclrtResetDevice(0) == 0 && aclFinalize() == 0));
  CHECK(aclFinalize() == 100037);
}

TEST_CASE("a copy goes by its addresses, and a memset reaches into pinned memory") {
  const Bench bench;
  void *device = nullptr, *pinned = nullptr;
  REQUIRE((aclrtMalloc(&device, 8, ACL_MEM_MALLOC_HUGE_FIRST) == 0 && aclrtMallocHost(&pinned, 16) == 0));
  char* const text = static_cast<char*>(pinned);
  CHECK(aclrtMemcpy(device, 8, "abcdefgh", 8, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
  CHECK(aclrtMemcpy2d(text, 2, device, 4, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
  CHECK(aclrtMemset(text + 4, 12, '!', 2) == 0);
  CHECK(std::string(text) == "abef!!");
}

TEST_CASE("the device describes itself") {
  const auto [name, soc, padded] = GENERATE(table<std::string, std::string, size_t>(
      {{"910b3", "Ascend910B3", 160}, {"910_9362", "Ascend910_9362", 160}, {"950", "Ascend950PR_9589", 128}}));
  const Bench bench(chip(name, {"hbm.gib=2"}));
  CHECK(aclrtGetSocName() == soc);
  void* device = nullptr;
  size_t left = 0, total = 0;
  REQUIRE(aclrtMalloc(&device, 100, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  REQUIRE(aclrtMallocWithCfg(&device, 33, ACL_MEM_TYPE_HIGH_BAND_WIDTH, nullptr) == 0);
  REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &left, &total) == 0);
  CHECK((total == size_t{2} << 30 && total - left == padded + 64));
  CHECK((aclDataTypeSize(ACL_BF16) == 2 && ACL_BOOL == 12 && ACL_FLOAT4_E1M2 == 41));
}

TEST_CASE("a thread has a current context") {
  aclrtContext first = nullptr, second = nullptr, current = nullptr;
  REQUIRE((aclrtCreateContext(&first, 0) == 0 && aclrtCreateContext(&second, 0) == 0));
  CHECK((aclrtGetCurrentContext(&current) == 0 && current == second));
  CHECK((aclrtSetCurrentContext(first) == 0 && aclrtGetCurrentContext(&current) == 0 && current == first));
  REQUIRE((aclrtDestroyContext(first) == 0 && aclrtDestroyContext(second) == 0));
  CHECK((aclrtSetCurrentContext(first) == 107002 && aclrtGetCurrentContext(&current) == 107002));
}

TEST_CASE("events measure simulated time and synchronising reports a hang once") {
  Bench bench(chip("910b1", {"clock_mhz=1000", "launch.fixed_us=2", "launch.gap_us=1"}));
  aclrtEvent start = nullptr, end = nullptr;
  float ms = 0;
  REQUIRE((aclrtCreateEvent(&start) == 0 && aclrtCreateEvent(&end) == 0 && aclrtRecordEvent(start, nullptr) == 0));
  CHECK(aclrtEventElapsedTime(&ms, start, end) == 107006);
  for (int i = 0; i < 4; ++i) bench.run_vector([] {});
  REQUIRE((aclrtRecordEvent(end, nullptr) == 0 && aclrtEventElapsedTime(&ms, start, end) == 0));
  CHECK(ms == Approx(4 * (2 + 1) / 1000.0));

  bench.run_vector([] { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); });
  CHECK(aclrtSynchronizeStream(nullptr) == 507014);
  CHECK(aclrtSynchronizeStream(nullptr) == 0);
}

}  // namespace
}  // namespace ascsim::test
