// Times whole `ascsim` commands beside this machine's baselines, and prints the ratios that docs/performance.md gives.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tools/benchmark/baselines.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBare = " --timing-only --no-checks --no-trace";

struct Measurement {
  double seconds = 0;
  double peak_mib = 1e9;
  nlohmann::json summary;

  double instructions() const { return summary["instructions"].get<double>(); }
};

class Benchmark {
 public:
  Benchmark(std::string ascsim, std::string loop_kernel, fs::path folder)
      : ascsim_(std::move(ascsim)), loop_kernel_(std::move(loop_kernel)), folder_(std::move(folder)) {}

  void values(const std::string& arguments, std::optional<double> baseline) const {
    const Measurement run = measure(arguments, kRepeats);
    if (run.summary["check"]["status"] != "pass") throw std::runtime_error("its values were not checked: " + arguments);
    const double gflops =
        run.summary["tflops"].get<double>() * run.summary["time_us"].get<double>() / 1e3 / run.seconds;
    show(arguments, run,
         fmt::format("{:.1f} GFLOP/s on {}", gflops, run.summary["host"]["simd"].get<std::string>()) +
             (baseline ? fmt::format(", {:.0f}% of OpenBLAS", 100 * gflops / *baseline) : ""));
  }

  void timing(const std::string& arguments, double baseline) const {
    const Measurement run = measure(arguments + std::string(kBare), kRepeats);
    const Measurement checked = measure(arguments + " --timing-only --no-trace", kRepeats);
    const double rate = run.instructions() / run.seconds;
    show(arguments, run,
         fmt::format("{:.0f} instructions/s, {:.0f}% of SystemC; the checks take {:.1f} times as long", rate,
                     100 * rate / baseline, checked.seconds / run.seconds));
  }

  void scale(const std::string& small, const std::string& large) const {
    const Measurement first = measure(small + " --timing-only --no-trace", kRepeats);
    const Measurement second = measure(large + " --timing-only --no-trace", kRepeats);
    show(large, second,
         fmt::format("{:.1f} times the instructions take {:.1f} times as long, and {:.1f} times the memory",
                     second.instructions() / first.instructions(), second.seconds / first.seconds,
                     second.peak_mib / first.peak_mib));
  }

  void memory(const std::string& arguments) const {
    const Measurement run = measure(arguments + " --timing-only", 1);
    show(arguments, run, fmt::format("{:.0f} instructions, {:.0f} MiB", run.instructions(), run.peak_mib));
  }

 private:
  Measurement measure(const std::string& arguments, int repeats) const {
    compiler::Command command = {ascsim_, "run"};
    std::istringstream words(arguments);
    for (std::string word; words >> word;) command.push_back(word == "loop" ? loop_kernel_ : word);
    command.insert(command.end(), {"--out", folder_});
    Measurement result;
    const auto run = [&] {
      const compiler::Ending ending = compiler::run_program(command, {.output_file = "/dev/null"});
      if (!ending.is_success()) throw std::runtime_error("this run failed: " + arguments);
      result.peak_mib = std::min(result.peak_mib, static_cast<double>(ending.peak_kib) / 1024);
    };
    result.seconds = best_seconds(repeats, run);  // so never the run that compiles a source
    result.summary = nlohmann::json::parse(std::ifstream(folder_ / "summary.json"));
    return result;
  }

  static void show(const std::string& arguments, const Measurement& run, const std::string& remark) {
    std::cout << fmt::format("  {:<50}{:6.2f} s  {}", arguments, run.seconds, remark) << std::endl;
  }

  std::string ascsim_;
  std::string loop_kernel_;
  fs::path folder_;
};

// A child's peak memory starts from its parent's, so the runs that measure it come before the baselines.
void run_all(const Benchmark& benchmark) {
  fmt::print("Memory, timing only, with the checks and the trace:\n");
  benchmark.memory("fa --s0 32768 --s1 32768");
  benchmark.memory("matmul --m 8192 --k 8192 --n 8192");

  fmt::print("Ten times the work, timing only, with the checks:\n");
  benchmark.scale("fa --s0 3072 --s1 2048", "fa --s0 3072 --s1 20480");
  benchmark.scale("matmul --m 3072 --k 2048 --n 2048", "matmul --m 30720 --k 2048 --n 2048");
  benchmark.scale("loop -DPASSES=20000", "loop -DPASSES=200000");

  const double systemc = bare_systemc_instructions_per_second();
  for (const char* arguments : {"fa --s0 8192 --s1 8192", "matmul --m 4096 --k 4096 --n 4096", "loop -DPASSES=200000"})
    benchmark.timing(arguments, systemc);

  const std::optional<double> openblas = openblas_gflops(4096);
  for (const char* arguments :
       {"matmul --m 4096 --k 4096 --n 4096", "fa --s0 8192 --s1 8192", "matmul --chip 950", "fa"})
    benchmark.values(arguments, openblas);
}

}  // namespace
}  // namespace ascsim::benchmark

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: ascsim-bench PATH_OF_ASCSIM PATH_OF_LOOP_KERNEL");
    const auto folder = std::filesystem::path(argv[0]).parent_path() / "bench-out";
    ascsim::benchmark::run_all({argv[1], argv[2], folder});
    std::filesystem::remove_all(folder);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
