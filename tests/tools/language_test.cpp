// What bisheng adds to C++, and what ascsim needs of a compiler, under g++ and under clang.
#include "tests/support/command.hpp"
#include "tests/tools/compilers.hpp"

namespace ascsim::test {
namespace {

struct Language : ScratchFolder {
  Language() { setenv("ASCSIM_CACHE", (*this / "cache").c_str(), 1); }

  CommandResult run(std::string_view source, const std::string& options = "") const {
    return command("run --no-trace " + options, {write("k.cpp", source), "--out", *this / "out"});
  }
  CommandResult check(std::string_view source, const std::string& flags = "") const {
    return command("cc -fsyntax-only -xcce " + flags, {write("k.cpp", source)});
  }
  sim::Json findings() const { return sim::Json::parse(read("out/summary.json"))["findings"]; }
};

void require_success(const CommandResult& result) {
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
}

TEST_CASE_METHOD(Language, "Each pass has the macros of its chip and its core, and no others") {
  const std::string family = GENERATE("220", "310"), core = GENERATE("CUBE", "VEC");
  std::string source = "static_assert(__CCE__ && __CCE_IS_AICORE__ && __NPU_DEVICE__ && __CCE_AICORE__ == " + family +
                       " && __NPU_ARCH__ == " + (family == "220" ? "2201" : "3510") + ");\n";
  const auto expect = [&](const std::string& macro, bool is_defined) {
    source += (is_defined ? "#ifndef " : "#ifdef ") + macro + "\n#error " + macro + "\n#endif\n";
  };
  expect("__NPU_HOST__", false);
  for (const std::string any_family : {"220", "310"}) {
    expect("__DAV_C" + any_family + "__", any_family == family);
    for (const std::string any_core : {"CUBE", "VEC"}) {
      expect("__DAV_" + any_core + "__", any_core == core);
      expect(std::string("__DAV_C").append(any_family).append("_") + any_core + "__",
             any_family == family && any_core == core);
    }
  }
  require_success(check(source, "--cce-aicore-arch=dav-c" + family + (core == "VEC" ? "-vec" : "-cube")));
}

TEST_CASE_METHOD(Language, "Host code sees __NPU_HOST__ and device code __NPU_DEVICE__") {
  const std::string kernel = R"(
#ifdef __NPU_HOST__
#define SIDE 1
#elif defined(__NPU_DEVICE__)
#define SIDE 2
#endif
__global__ __vector__ void k(__gm__ int* side) { *side = SIDE; }
)";
  require_success(
      run(kernel + "int main() { int* side = new int(0); k<<<1>>>(side); return SIDE != 1 || *side != 2; }"));
  const CommandResult hidden =
      run(kernel + "#ifndef __NPU_DEVICE__\nint main() { k<<<1>>>(nullptr); }\n#endif\n", "-xcce");
  CHECK(hidden.status == 2);
  CHECK_THAT(hidden.err, Mentions("k.cpp:9: ascsim does not support a launch that depends on __NPU_HOST__"));
}

TEST_CASE_METHOD(Language, "The built-in functions need no header, and yield to the user's and the library's") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const std::string flags = "--cce-aicore-arch=dav-c220-vec -Wall -Wextra -Wshadow -Werror";
  require_success(check(R"(
static_assert(min(3U, 5) + max(2.5F, 1) + abs(-0.25F) == 5.75F && sff1(8) == 3);
__BLOCK_LOCAL__ __inline__ int count;
[host, aicore] __forceinline__ __inout_pipe__(V) __sync_alias__ float root(__local_mem__ float* x) { return sqrt(*x); }
__schedmode__(1) __global__ __vector__ void abs(__kfc_workspace__ GM_ADDR at) { dcci(at, SINGLE_CACHE_LINE); dsb(DSB_ALL); }
void shadows() { const int min = 1, max = min; count = max; }
)",
                        flags));
  require_success(check(R"(
#include <algorithm>
#include <cmath>
#include <cstdlib>
static_assert(abs(-0.25F) == 0.25F);
namespace standard {
using namespace std;
static_assert(is_same_v<decltype(min(1, 2)), const int&> && max({1, 5, 2}) == 5 && max(1, 2L) == 2);
float root(float x) { return sqrt(abs(x)) + sqrt(2) + abs(-1L); }
}
constexpr long min(long, long) { return 77; }
template <typename A, typename B> constexpr int max(A, B) { return 88; }
constexpr int clz(uint64_t) { return 99; }
template <typename T> constexpr int abs(T) { return 66; }
static_assert(min(1, 2) == 77 && max(1, 2U) == 88 && clz(uint64_t{1}) == 99 && abs(1.0F) == 66);
)",
                        flags));
}

TEST_CASE_METHOD(Language, "Code that only a clang accepts runs by default") {
  if (!use_compiler(Compiler::Clang)) return;
  unsetenv("ASCSIM_CXX");
  require_success(run(R"(
struct Half {
  template <bool IsCube> static int number();
  template <> int number<false>() { return 2; }
};
template <typename T> struct Holder {
  template <int N> struct Size;
  template <> struct Size<0> { static constexpr int kValue = 40; };
};
using Pair = int __attribute__((ext_vector_type(2)));
extern "C" __global__ __vector__ void k(__gm__ int* out) {
  const Pair pair = {Half::number<false>(), Holder<int>::Size<0>::kValue};
  *out = pair.x + pair.y;
}
int main() { int* out = new int(0); k<<<1>>>(out); return *out != 42; }
)",
                      "-xcce"));
}

TEST_CASE_METHOD(Language, "Both compilers give a finding its line and callers, and follow a changed header") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const std::string level = GENERATE("-O0", "-O2"), source = R"(#include "index.h"
AICORE inline void put(int index) {
  *reinterpret_cast<__ubuf__ int*>(get_imm(index)) = 1;
}
__global__ __vector__ void k(int index) {
  put(0);
  put(index);
}
int main() { k<<<1>>>(INDEX); }
)";
  write("index.h", "#define INDEX 64\n");
  require_success(run(source, level));
  write("index.h", "#define INDEX 66\n");
  CHECK(run(source, level).status == 1);
  REQUIRE(findings().size() == 1);
  CHECK_THAT(findings()[0]["message"].get<std::string>(), Mentions("writes UB at byte 66"));
  CHECK(findings()[0]["sites"][0]["line"] == 3);
  CHECK(findings()[0]["sites"][0]["callers"][0]["line"] == 7);
}

TEST_CASE_METHOD(Language, "Both compilers warn of the user's code once, and of nothing in ascsim's") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const CommandResult result =
      command("cc -c -Wall -Wextra --cce-aicore-arch=dav-c310", {"-o", *this / "k.o", write("k.cpp", R"(
#include <pto/pto-inst.hpp>
#define IS_FIRST (get_block_idx() == 0)
__global__ AICORE void k() {
  int forgotten;
#pragma unroll
  for (int i = 0; i < 2; ++i) if (IS_FIRST) pipe_barrier(PIPE_ALL);
}
void launch() { k<<<1, nullptr, nullptr>>>(); }
)")});
  require_success(result);
  CHECK_THAT(result.err, Mentions("k.cpp:5:7: warning: unused variable"));
  CHECK(result.err.find("warning:") == result.err.rfind("warning:"));
}

TEST_CASE_METHOD(Language, "A vector barrier is refused for the 950 at any level of optimisation") {
  if (!use_compiler(GENERATE(Compiler::Gcc, Compiler::Clang))) return;
  const std::string level = GENERATE("-O0", "-O3");
  const CommandResult result =
      run("__global__ __vector__ void k() {\n  pipe_barrier(PIPE_V);\n}\nint main() { k<<<1>>>(); }\n",
          level + " --chip 950");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("k.cpp:2:") && Mentions("the 950 has no pipe_barrier(PIPE_V)"));
}

TEST_CASE_METHOD(Language, "Each of the compiler's options frees its part of the 950's UB") {
  const std::string spills = " --cce-disable-vf-stack-reserved-ubuf", library = " --cce-disable-asc-reserved-ubuf";
  const auto [flags, kib] =
      GENERATE_COPY(table<std::string, int>({{"", 248}, {spills, 254}, {library, 250}, {spills + library, 256}}));
  require_success(run(R"(__global__ __vector__ void k() {
  auto* ub = reinterpret_cast<__ubuf__ char*>(get_imm(0));
  ub[KIB * 1024 - 1] = 1;
  if (KIB < 256) ub[KIB * 1024] = 1;
}
int main() { k<<<1>>>(); }
)",
                      "--chip 950 -DKIB=" + std::to_string(kib) + flags));
  REQUIRE(findings().size() == (kib < 256 ? 1 : 0));
  for (const sim::Json& finding : findings()) {
    CHECK((finding["kind"] == "out-of-bounds" && finding["severity"] == "warning" && finding["sites"][0]["line"] == 4));
    CHECK_THAT(finding["message"].get<std::string>(), Mentions("(" + std::to_string(kib) + " KiB)"));
  }
}

}  // namespace
}  // namespace ascsim::test
