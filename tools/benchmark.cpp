// Times whole `ascsim` commands, beside one thread of OpenBLAS on the same product, and with and without the checks.
#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "tools/compiler/subprocess.hpp"

namespace {

namespace fs = std::filesystem;

constexpr int kRepeats = 5;
constexpr int kM = 1024, kK = 2048, kN = 4096;

template <typename Work>
double best_seconds(Work work) {
  double best = 1e9;
  for (int i = 0; i < kRepeats; ++i) {
    const auto began = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  }
  return best;
}

// OpenBLAS is a baseline and not a dependency, so it is loaded only if it is there.
std::optional<double> openblas_gflops() {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  if (library == nullptr) {
    fmt::print("OpenBLAS is not installed (Debian: libopenblas0), so there is no baseline\n");
    return std::nullopt;
  }
  using Sgemm = void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
  auto* sgemm = reinterpret_cast<Sgemm*>(dlsym(library, "cblas_sgemm"));
  auto* core_name = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_corename"));
  if (sgemm == nullptr || core_name == nullptr) throw std::runtime_error("this OpenBLAS has no CBLAS interface");

  constexpr int kRowMajor = 101, kPlain = 111;
  const std::vector<float> a(size_t{kM} * kK, 0.5F), b(size_t{kK} * kN, 0.25F);
  std::vector<float> c(size_t{kM} * kN);
  const double seconds = best_seconds(
      [&] { sgemm(kRowMajor, kPlain, kPlain, kM, kN, kK, 1, a.data(), kK, b.data(), kN, 0, c.data(), kN); });
  const double gflops = 2.0 * kM * kK * kN / seconds / 1e9;
  fmt::print("OpenBLAS sgemm {} x {} x {}, one thread, {} kernel: {:.1f} GFLOP/s\n", kM, kK, kN, core_name(), gflops);
  return gflops;
}

struct Measurement {
  double seconds = 0;
  double peak_mib = 1e9;
  nlohmann::json summary;
};

Measurement run(const std::string& ascsim, const std::string& arguments, const fs::path& folder,
                const std::string& source = {}) {
  ascsim::compiler::Command command = {ascsim, "run"};
  if (!source.empty()) command.push_back(source);
  std::istringstream words(arguments);
  for (std::string word; words >> word;) command.push_back(word);
  command.insert(command.end(), {"--out", folder});
  Measurement result;
  result.seconds = best_seconds([&] {
    const ascsim::compiler::Ending ending = ascsim::compiler::run_program(command, {.output_file = "/dev/null"});
    if (!ending.is_success()) throw std::runtime_error("this run failed: " + arguments);
    result.peak_mib = std::min(result.peak_mib, static_cast<double>(ending.peak_kib) / 1024);
  });
  result.summary = nlohmann::json::parse(std::ifstream(folder / "summary.json"));
  return result;
}

void measure_checks(const std::string& ascsim, const std::string& arguments, const fs::path& folder,
                    const std::string& source = {}) {
  const Measurement with = run(ascsim, arguments + " --timing-only --no-trace", folder, source);
  const Measurement without = run(ascsim, arguments + " --timing-only --no-trace --no-checks", folder, source);
  std::cout << fmt::format(
                   "{:<40}{:9} instructions {:6.2f} s and {:4.0f} MiB, without {:6.2f} s and {:4.0f} MiB: {:.1f} times",
                   arguments, with.summary["instructions"].get<int64_t>(), with.seconds, with.peak_mib, without.seconds,
                   without.peak_mib, with.seconds / without.seconds)
            << std::endl;
}

void measure(const std::string& ascsim, const std::string& arguments, const fs::path& folder,
             std::optional<double> baseline) {
  const auto [seconds, peak_mib, summary] = run(ascsim, arguments, folder);
  std::string line = fmt::format("{:<62}{:7.3f} s {:9.0f} instructions/s", arguments, seconds,
                                 summary["instructions"].get<double>() / seconds);
  if (summary["check"]["status"] == "pass") {
    const double gflops = summary["tflops"].get<double>() * summary["time_us"].get<double>() / 1e3 / seconds;
    line += fmt::format(" {:5.1f} GFLOP/s on {}", gflops, summary["host"]["simd"].get<std::string>());
    if (baseline) line += fmt::format(", {:.0f}% of OpenBLAS", 100 * gflops / *baseline);
  }
  std::cout << line << std::endl;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: ascsim-bench PATH_OF_ASCSIM PATH_OF_LOOP_KERNEL");
    const fs::path folder = fs::path(argv[0]).parent_path() / "bench-out";
    const std::optional<double> baseline = openblas_gflops();
    fmt::print("Best of {} runs, each from process start to exit, with its inputs, check and files:\n", kRepeats);
    for (const std::string& arguments : std::initializer_list<std::string>{
             "fa --s1 1024 --preload 4", "fa --s0 2048 --s1 2048",
             fmt::format("matmul --chip 950 --m {} --k {} --n {}", kM, kK, kN), "matmul --m 4096 --k 4096 --n 4096"}) {
      measure(argv[1], arguments, folder, baseline);
    }
    fmt::print("Timing only and no trace, with the checks and without:\n");
    for (const char* arguments :
         {"fa --s0 8192 --s1 8192", "matmul --m 8192 --k 8192 --n 8192", "matmul --m 4001 --k 4001 --n 4001"}) {
      measure_checks(argv[1], arguments, folder);
    }
    for (const char* passes : {"-DPASSES=30000", "-DPASSES=300000"}) measure_checks(argv[1], passes, folder, argv[2]);
    fs::remove_all(folder);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
