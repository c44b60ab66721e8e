// What the ACL calls make of a host program's faults. tests/tools/misused_kernel.cpp has those that need lines or
// signals.
#include <sys/syscall.h>
#include <unistd.h>

#include <random>

#include "acl/acl.h"
#include "ascsim/launch.hpp"
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

constexpr size_t kSlab = 8192;

struct HostBench : FindingBench {
  explicit HostBench(const models::ChipSpec& spec = round_chip()) : FindingBench(spec) {
    isa::register_kernel({"body", spec.architecture, isa::CoreKind::Vector,
                          [](void* const* arguments) { (*static_cast<const Body*>(arguments[0]))(); }});
    REQUIRE((aclInit(nullptr) == 0 && aclrtSetDevice(0) == 0 && aclrtCreateStream(&a) == 0 &&
             aclrtCreateStream(&b) == 0 && aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC) == 0));
    x = on_device(kSlab);
  }
  ~HostBench() override {
    aclrtResetDevice(0);
    aclFinalize();
  }
  HostBench(const HostBench&) = delete;
  HostBench& operator=(const HostBench&) = delete;

  static float* on_device(size_t bytes) {
    void* memory = nullptr;
    if (aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != 0 || aclrtMemset(memory, bytes, 0, bytes) != 0)
      FAIL(aclGetRecentErrMsg());
    return static_cast<float*>(memory);
  }

  static void launch(aclrtStream stream, Body body) {
    void* const arguments[] = {&body};
    isa::launch_kernel("body", "body", 1, stream, arguments);
  }
  static void read(float* from, aclrtStream stream) {
    launch(stream, [&] { load_slab({from, Slab::Numel}); });
  }
  static void write(float* to, aclrtStream stream) {
    launch(stream, [&] {
      filled_tile<Slab>();
      store_slab({to, Slab::Numel});
    });
  }
  aclError copy_out(const float* from, size_t bytes = kSlab) {
    return aclrtMemcpy(host.data(), host.size(), from, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  }

  aclrtStream a = nullptr, b = nullptr;
  aclrtEvent event = nullptr;
  float* x = nullptr;
  std::vector<char> host = std::vector<char>(4 << 20);
};

TEST_CASE_METHOD(HostBench, "Only the calls that wait for a launch let the host read its result") {
  aclrtStreamStatus stream_status{};
  aclrtEventRecordedStatus event_status{};
  void* pinned = nullptr;
  REQUIRE(aclrtMallocHost(&pinned, 4) == 0);
  const auto download = [&](void* to) { return aclrtMemcpyAsync(to, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST, a); };
  const std::vector<std::pair<bool, std::function<aclError()>>> calls = {
      {true, [&] { return aclrtSynchronizeStream(a); }},
      {true, [&] { return aclrtSynchronizeStreamWithTimeout(a, 100); }},
      {true, [&] { return aclrtSynchronizeDevice(); }},
      {true, [&] { return aclrtStreamQuery(a, &stream_status); }},
      {true, [&] { return aclrtDestroyStream(a); }},
      {true, [&] { return aclrtRecordEvent(event, a) + aclrtSynchronizeEvent(event); }},
      {true, [&] { return aclrtRecordEvent(event, a) + aclrtQueryEventStatus(event, &event_status); }},
      {true, [&] { return aclrtRecordEvent(event, a) + aclrtStreamWaitEvent(b, event) + aclrtSynchronizeStream(b); }},
      {true, [&] { return download(host.data()); }},
      {true, [&] { return aclrtFreeWithDevSync(on_device(4)); }},
      {false, [&] { return download(pinned); }},
      {false, [&] { return aclrtSynchronizeStream(b) + aclrtSynchronizeStream(nullptr); }},
      {false, [&] { return aclrtSynchronizeEvent(event); }},
      {false, [&] { return aclrtDestroyStreamForce(a); }},
      {false, [&] { return aclrtFree(on_device(4)); }},
  };
  const size_t index = GENERATE(range(size_t{0}, size_t{15}));
  CAPTURE(index);
  REQUIRE(aclrtRecordEvent(event, a) == 0);
  write(x, a);
  REQUIRE((calls[index].second() == 0 && copy_out(x) == 0));
  if (calls[index].first) {
    CHECK(all_faults().empty());
  } else {
    CHECK_THAT(only_finding(FindingKind::Host).headline, Mentions("aclrtMemcpy reads bytes 0 to 8192"));
  }
}

TEST_CASE_METHOD(HostBench, "The host may read a launch's input, and use other bytes, but not overwrite it") {
  float* const wide = on_device(2 * kSlab);
  read(wide, a);
  REQUIRE((copy_out(wide) == 0 && aclrtMemset(wide + Slab::Numel, kSlab, 1, kSlab) == 0));
  CHECK(all_faults().empty());
  REQUIRE(aclrtMemset(wide + Slab::Numel - 1, 4, 1, 4) == 0);
  CHECK_THAT(only_finding(FindingKind::Host).message(), Mentions("reads bytes 8188 to 8192"));
}

// A raw system call passes by all that ascsim puts before the C library.
TEST_CASE_METHOD(HostBench, "The system may use all pinned bytes that unfinished copies leave alone") {
  constexpr size_t kSize = 20'000;
  std::mt19937 random(7);
  // Later allocations share blocks, and do not start a page.
  std::vector<void*> earlier(GENERATE(as<size_t>(), 0, 1100));
  for (void*& memory : earlier) REQUIRE(aclrtMallocHost(&memory, 1) == 0);
  float* const device = on_device(kSize);
  const int file = fileno(std::tmpfile());
  for (int trial = 0; trial < 60; ++trial) {
    char* pinned = nullptr;
    REQUIRE(aclrtMallocHost(reinterpret_cast<void**>(&pinned), kSize) == 0);
    const size_t rows = 1 + random() % 3, first = trial % 4 == 0 ? 0 : random() % 8000, pitch = (kSize - first) / rows;
    const size_t width = trial % 5 == 0 ? pitch : 1 + random() % pitch;
    const bool uploads = random() % 2 == 0;
    CAPTURE(rows, first, pitch, width, uploads);
    REQUIRE((uploads
                 ? aclrtMemcpy2dAsync(device, width, pinned + first, pitch, width, rows, ACL_MEMCPY_HOST_TO_DEVICE, a)
                 : aclrtMemcpy2dAsync(pinned + first, pitch, device, width, width, rows, ACL_MEMCPY_DEVICE_TO_HOST,
                                      a)) == 0);
    if (uploads) CHECK(syscall(SYS_pwrite64, file, pinned, kSize, 0) == kSize);
    for (size_t row = 0, idle = 0; row <= rows; idle = first + row++ * pitch + width) {
      const size_t bytes = (row == rows ? kSize : first + row * pitch) - idle;
      CHECK(syscall(SYS_pwrite64, file, pinned + idle, bytes, 0) == static_cast<long>(bytes));
      CHECK(pread(file, pinned + idle, bytes, 0) == static_cast<long>(bytes));
      CHECK(syscall(SYS_pread64, file, pinned + idle, bytes, 0) == static_cast<long>(bytes));
    }
    REQUIRE((aclrtSynchronizeStream(a) == 0 && aclrtFreeHost(pinned) == 0));
  }
  for (void* memory : earlier) aclrtFreeHost(memory);
  CHECK(all_faults().empty());
}

TEST_CASE_METHOD(HostBench, "Streams race where one writes, unless an event orders them") {
  const bool is_ordered = GENERATE(false, true), writes = GENERATE(false, true);
  read(x, GENERATE(false, true) ? a : nullptr);
  for (aclrtStream stream : {a, aclrtStream{}}) {
    REQUIRE(aclrtRecordEvent(event, stream) == 0);
    if (is_ordered) REQUIRE(aclrtStreamWaitEvent(b, event) == 0);
  }
  if (!writes) {
    read(x, b);
  } else if (GENERATE(false, true)) {
    write(x, b);
  } else {
    REQUIRE(aclrtMemsetAsync(x, kSlab, 0, 4, b) == 0);
  }
  expect_race(writes && !is_ordered);
}

TEST_CASE_METHOD(HostBench, "Memory that the test allocated itself needs no synchronisation") {
  write(data.data(), a);
  write(data.data(), b);
  CHECK((copy_out(data.data()) == 0 && data[0] == 1 && all_faults().empty()));
}

// 8161 bytes round up to 8192, and 8129 do with the 32 more of A2/A3.
TEST_CASE("An access within the runtime's padding is a warning, and one past it an error") {
  const auto [name, size, severity] = GENERATE(table<std::string, size_t, std::string>(
      {{"910b1", 8129, "warning"}, {"910b1", 8128, "error"}, {"950", 8161, "warning"}, {"950", 8160, "error"}}));
  HostBench bench(chip(name));
  float* const memory = HostBench::on_device(size);
  const bool by_kernel = GENERATE(false, true);
  by_kernel ? HostBench::read(memory, bench.a) : void(bench.copy_out(memory));
  CHECK(name_of(bench.only_finding(by_kernel ? FindingKind::OutOfBounds : FindingKind::Host).severity) == severity);
}

TEST_CASE_METHOD(HostBench, "A warning does not swallow an error of the same line") {
  float* const memory = on_device(kSlab - 4);
  for (const int offset : {0, 64}) read(memory + offset, a);
  CHECK((session.faults().size() == 2 && session.has_errors()));
}

TEST_CASE_METHOD(HostBench, "A call that a board refuses is a finding too") {
  char* pinned = nullptr;
  REQUIRE(aclrtMallocHost(reinterpret_cast<void**>(&pinned), 64) == 0);
  const std::vector<std::pair<std::string, std::function<aclError()>>> calls = {
      {"a second time", [&] { return aclrtFree(x) + aclrtFree(x); }},
      {"which has been freed", [&] { return aclrtFree(x) + copy_out(x); }},
      {"pointer to byte 4", [&] { return aclrtFree(x + 1); }},
      {"not from aclrtMallocHost", [&] { return aclrtFreeHost(x); }},
      {"not from aclrtMalloc", [&] { return aclrtFree(host.data()); }},
      {"which has 8192", [&] { return copy_out(x, 2 << 20); }},
      {"which has 64", [&] { return aclrtMemset(pinned, SIZE_MAX, 0, SIZE_MAX); }},
      {"room for 4", [&] { return aclrtMemset(x, 4, 0, 8); }},
      {"neither the host's", [&] { return copy_out(reinterpret_cast<float*>(4096)); }},
      {"event that has been destroyed", [&] { return aclrtDestroyEvent(event) + aclrtRecordEvent(event, a); }},
  };
  const auto& [text, call] = calls[GENERATE(range(size_t{0}, size_t{10}))];
  CHECK(call() == 107000);
  CHECK_THAT(only_finding(FindingKind::Host).headline, Mentions(text));
}

TEST_CASE_METHOD(HostBench, "A freed allocation is known however much is freed after it") {
  REQUIRE(aclrtFree(x) == 0);
  for (int i = 0; i < 600; ++i) {
    void* memory = nullptr;
    REQUIRE((aclrtMalloc(&memory, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST) == 0 && aclrtFree(memory) == 0));
  }
  on_device(kSlab);
  read(x, a);
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).headline, Mentions("which has been freed"));
}

TEST_CASE_METHOD(HostBench, "70000 small allocations keep their bytes, and an overrun stays out of the next") {
  std::vector<float*> all(70'000);
  for (float*& memory : all) memory = on_device(256);
  float *const before = all[49'999], *const culprit = all[50'000], *const after = all[50'001];
  REQUIRE((aclrtMemset(before, 256, 7, 256) == 0 && aclrtMemset(after, 256, 7, 256) == 0));
  write(culprit, a);
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).headline, Mentions("writes bytes 0 to 8192 of 'allocation 50003'"));
  aclrtSynchronizeDevice();
  REQUIRE(aclrtFree(culprit) == 0);
  for (const float* neighbour : {before, after})
    CHECK((copy_out(neighbour, 256) == 0 && std::ranges::count(host, 7) == 256));
}

TEST_CASE_METHOD(HostBench, "An event reports a hang, and so does its stream, once") {
  launch(a, [] { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); });
  REQUIRE(aclrtRecordEvent(event, a) == 0);
  CHECK(aclrtSynchronizeStream(b) == 0);
  CHECK(aclrtSynchronizeEvent(event) == 507014);
  CHECK(aclrtSynchronizeStreamWithTimeout(a, 1000) == 507046);
  CHECK(aclrtSynchronizeStream(a) == 0);
}

TEST_CASE_METHOD(HostBench, "A stream that stops on failure takes no more work") {
  REQUIRE(aclrtSetStreamFailureMode(a, ACL_STOP_ON_FAILURE) == 0);
  for (aclrtStream stream : {a, b, a, b}) read(nullptr, stream);
  CHECK(session.launches().size() == 3);
}

TEST_CASE_METHOD(HostBench, "The time between events is read after a synchronisation") {
  float ms = 0;
  read(x, a);
  REQUIRE((aclrtRecordEvent(event, a) == 0 && aclrtEventElapsedTime(&ms, event, event) == 0));
  CHECK_THAT(only_finding(FindingKind::Host).fix, Mentions("aclrtSynchronizeEvent"));
}

}  // namespace
}  // namespace ascsim::test
