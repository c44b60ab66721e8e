#include "tools/benchmark/baselines.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <strings.h>

#include <cstdlib>
#include <deque>
#include <systemc>

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }  // the library refers to it

namespace ascsim::benchmark {
namespace {

constexpr int kCores = 72, kPipes = 4, kQueueDepth = 32, kInstructionsPerCore = 40'000;

// A core issues instructions into bounded queues, and each pipe spends a few cycles on one.
class EmptyCore : public sc_core::sc_module {
 public:
  explicit EmptyCore(const sc_core::sc_module_name& name) : sc_module(name) {
    for (int pipe = 0; pipe < kPipes; ++pipe) {
      sc_core::sc_fifo<int>& queue = queues_.emplace_back(kQueueDepth);
      sc_core::sc_spawn([&queue] {
        for (;;) sc_core::wait(queue.read(), sc_core::SC_NS);
      });
    }
  }

  void start_program() {
    sc_core::sc_spawn([this] {
      for (int i = 0; i < kInstructionsPerCore; ++i) queues_[static_cast<size_t>(i % kPipes)].write(10 + i % 7);
    });
  }

 private:
  std::deque<sc_core::sc_fifo<int>> queues_;
};

// OpenBLAS falls back on a slow kernel where it does not know the processor, as in many virtual machines.
const char* widest_openblas_kernel() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return "SkylakeX";
  if (__builtin_cpu_supports("avx2")) return "Haswell";
#endif
  return nullptr;
}

// The user's own choice stands, but a narrower kernel would flatter every ratio.
void choose_openblas_kernel() {
  const char* widest = widest_openblas_kernel();
  if (widest == nullptr) return;
  setenv("OPENBLAS_CORETYPE", widest, 0);
  const char* chosen = std::getenv("OPENBLAS_CORETYPE");
  if (chosen != nullptr && strcasecmp(chosen, widest) != 0) {
    fmt::print("Warning: OPENBLAS_CORETYPE is {}. Unset it to compare with this processor's kernel, {}.\n", chosen,
               widest);
  }
}

}  // namespace

std::optional<Baseline> openblas(int side) {
  choose_openblas_kernel();
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  if (library == nullptr) return std::nullopt;
  using Sgemm = void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
  auto* sgemm = reinterpret_cast<Sgemm*>(dlsym(library, "cblas_sgemm"));
  auto* core_name = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_corename"));
  auto* threads = reinterpret_cast<int (*)()>(dlsym(library, "openblas_get_num_threads"));
  if (sgemm == nullptr || core_name == nullptr || threads == nullptr)
    throw std::runtime_error("this OpenBLAS has no CBLAS interface");

  constexpr int kRowMajor = 101, kPlain = 111;
  const auto elements = static_cast<size_t>(side) * static_cast<size_t>(side);
  std::vector<float> a(elements, 0.5F), b(elements, 0.25F), c(elements);
  return Baseline{fmt::format("OpenBLAS sgemm at {}, {} threads, {} kernel", side, threads(), core_name()),
                  [=, a = std::move(a), b = std::move(b), c = std::move(c)]() mutable {
                    return 2e-9 * static_cast<double>(elements) * side / seconds_of([&] {
                             sgemm(kRowMajor, kPlain, kPlain, side, side, side, 1, a.data(), side, b.data(), side, 0,
                                   c.data(), side);
                           });
                  }};
}

Baseline bare_systemc() {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  // Never destroyed: SystemC does not take its modules down once a simulation has run.
  auto& cores = *new std::deque<EmptyCore>;
  for (int core = 0; core < kCores; ++core) cores.emplace_back(sc_core::sc_gen_unique_name("core"));
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  return {fmt::format("Bare SystemC, {} cores of {} pipes", kCores, kPipes), [&cores] {
            for (EmptyCore& core : cores) core.start_program();
            return kCores * kInstructionsPerCore / seconds_of([] { sc_core::sc_start(); });
          }};
}

}  // namespace ascsim::benchmark
