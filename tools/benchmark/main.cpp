// Times whole `ascsim` commands beside this machine's baselines, and prints the ratios that docs/performance.md gives.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tools/benchmark/baselines.hpp"
#include "tools/compiler/subprocess.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBare = " --timing-only --no-checks --no-trace";
constexpr const char* kChecked = " --timing-only --no-trace";
constexpr int kRounds = 5;

using Runs = std::vector<std::string>;

// The best of its runs, and so never the one that compiles a source.
struct Measurement {
  double seconds = 1e9;
  double peak_mib = 1e9;
  nlohmann::json summary;

  double instructions() const { return summary["instructions"].get<double>(); }
};

class Benchmark {
 public:
  Benchmark(std::string ascsim, std::string loop_kernel, fs::path folder)
      : ascsim_(std::move(ascsim)), loop_kernel_(std::move(loop_kernel)), folder_(std::move(folder)) {}

  void values(const Runs& runs, const std::optional<Baseline>& baseline) {
    const double peak = take_turns(runs, baseline);
    fmt::print("{}\n", baseline ? fmt::format("{}: {:.1f} GFLOP/s", baseline->name, peak)
                                : "OpenBLAS is not installed (Debian: libopenblas0), so values have no baseline");
    for (const std::string& arguments : runs) {
      const Measurement& run = best_[arguments];
      if (run.summary["check"]["status"] != "pass")
        throw std::runtime_error("its values were not checked: " + arguments);
      const double gflops =
          run.summary["tflops"].get<double>() * run.summary["time_us"].get<double>() / 1e3 / run.seconds;
      show(arguments, run,
           fmt::format("{:.1f} GFLOP/s on {}", gflops, run.summary["host"]["simd"].get<std::string>()) +
               (baseline ? fmt::format(", {:.0f}% of OpenBLAS", 100 * gflops / peak) : ""));
    }
  }

  void timing(const Runs& runs, const Baseline& baseline) {
    Runs both;
    for (const std::string& arguments : runs) both.insert(both.end(), {arguments + kBare, arguments + kChecked});
    const double peak = take_turns(both, baseline);
    fmt::print("{}: {:.0f} empty instructions/s\n", baseline.name, peak);
    for (const std::string& arguments : runs) {
      const Measurement& run = best_[arguments + kBare];
      const double rate = run.instructions() / run.seconds;
      show(arguments, run,
           fmt::format("{:.0f} instructions/s, {:.0f}% of SystemC; the checks take {:.1f} times as long", rate,
                       100 * rate / peak, best_[arguments + kChecked].seconds / run.seconds));
    }
  }

  void scale(const std::string& small, const std::string& large) {
    take_turns({small + kChecked, large + kChecked}, std::nullopt);
    const Measurement &first = best_[small + kChecked], &second = best_[large + kChecked];
    show(large, second,
         fmt::format("{:.1f} times the instructions take {:.1f} times as long, and {:.1f} times the memory",
                     second.instructions() / first.instructions(), second.seconds / first.seconds,
                     second.peak_mib / first.peak_mib));
  }

  // The second result has a step more, so that its lines, which all read alike, do not simply pair up in order.
  void compare_unrolled(int steps) {
    const auto seconds_for = [&](int count) {
      const compiler::Command command = {ascsim_, "compare",           run_unrolled(count), run_unrolled(count + 1),
                                         "--out", folder_ / "compared"};
      double best = 1e9;
      for (int round = 0; round < kRounds; ++round) best = std::min(best, seconds_of([&] { run_quietly(command); }));
      return best;
    };
    const double small = seconds_for(steps), large = seconds_for(10 * steps);
    show(fmt::format("compare, {} unrolled steps", 10 * steps), {.seconds = large},
         fmt::format("10 times the steps take {:.1f} times as long", large / small));
  }

  // `other` is another build of the command, such as the last release's.
  void against(const std::string& other, const Runs& runs) {
    fmt::print("Against {}:\n", other);
    for (const std::string& arguments : runs) {
      race(arguments, other, [&](const std::string& program) { return command_for(program, arguments); });
    }
    race("an edit to a one-kernel file", other,
         [&](const std::string& program) { return edit(program, loop_kernel_); });
  }

  void edits_in_both_languages() {
    const auto seconds_for = [&](const std::string& file) {
      double best = 1e9;
      for (int round = 0; round < kRounds; ++round) {
        const compiler::Command command = edit(ascsim_, file);
        best = std::min(best, seconds_of([&] { run_quietly(command); }));
      }
      return best;
    };
    const double pto = seconds_for(loop_kernel_), ascend_c = seconds_for(beside_loop("ascendc_kernel.cpp"));
    show("an edit to a one-kernel file in Ascend C", {.seconds = ascend_c},
         fmt::format("{:.2f} times as long as in PTO", ascend_c / pto));
  }

  void registers_against_tiles(const std::string& styled) {
    take_turns({styled + "tile", styled + "registers"}, std::nullopt);
    const Measurement &tiles = best_[styled + "tile"], &registers = best_[styled + "registers"];
    show(styled + "registers", registers,
         fmt::format("{:.1f} times as long as the tile style's {:.2f} s", registers.seconds / tiles.seconds,
                     tiles.seconds));
  }

  void memory(const std::string& arguments) {
    const Measurement& run = measure(arguments + " --timing-only");
    show(arguments, run, fmt::format("{:.0f} instructions, {:.0f} MiB", run.instructions(), run.peak_mib));
  }

 private:
  // A shared machine has slow spells, so the runs and their baseline alternate. Returns the baseline's best rate.
  double take_turns(const Runs& runs, const std::optional<Baseline>& baseline) {
    double rate = 0;
    for (int round = 0; round < kRounds; ++round) {
      if (baseline) rate = std::max(rate, baseline->measure_rate());
      for (const std::string& arguments : runs) measure(arguments);
    }
    return rate;
  }

  void race(const std::string& title, const std::string& other,
            const std::function<compiler::Command(const std::string&)>& command_of) {
    std::map<std::string, double> best = {{ascsim_, 1e9}, {other, 1e9}};
    for (int round = 0; round < kRounds; ++round) {
      for (auto& [program, seconds] : best) {
        const compiler::Command command = command_of(program);
        seconds = std::min(seconds, seconds_of([&] { run_quietly(command); }));
      }
    }
    show(title, {.seconds = best[ascsim_]},
         fmt::format("{:.2f} times as fast as its {:.2f} s", best[other] / best[ascsim_], best[other]));
  }

  // One build may refuse to replace the files of another.
  fs::path folder_of(const std::string& program) const { return program == ascsim_ ? folder_ : folder_ / "other"; }

  compiler::Command command_for(const std::string& program, const std::string& arguments) const {
    compiler::Command command = {program, "run"};
    std::istringstream words(arguments);
    for (std::string word; words >> word;)
      command.push_back(word == "loop" ? loop_kernel_ : word == "windows" ? beside_loop("sliding_windows.pto") : word);
    command.insert(command.end(), {"--out", folder_of(program)});
    return command;
  }

  std::string beside_loop(const char* name) const { return fs::path(loop_kernel_).replace_filename(name); }

  // Writes a version of the file that no cache has seen, and returns the command that runs it.
  compiler::Command edit(const std::string& program, const std::string& file) {
    const fs::path source = folder_ / "edited.cpp";
    compiler::write_text(source,
                         fmt::format("{}\nint edit_{}_{} = 0;\n", compiler::read_text(file), getpid(), ++edits_));
    return {program, "run", source, "--out", folder_of(program)};
  }

  const Measurement& measure(const std::string& arguments) {
    const compiler::Command command = command_for(ascsim_, arguments);
    compiler::Ending ending;
    const double seconds = seconds_of([&] { ending = compiler::run_program(command, {.output_file = "/dev/null"}); });
    if (!ending.is_success()) throw std::runtime_error("this run failed: " + arguments);
    Measurement& best = best_[arguments];
    best.seconds = std::min(best.seconds, seconds);
    best.peak_mib = std::min(best.peak_mib, static_cast<double>(ending.peak_kib) / 1024);
    best.summary = nlohmann::json::parse(std::ifstream(folder_ / "summary.json"));
    return best;
  }

  // Returns the result's folder.
  fs::path run_unrolled(int steps) const {
    fs::path out = folder_ / fmt::format("unrolled-{}", steps);
    const fs::path source = out.string() + ".pto";
    std::string text =
        "!row = !pto.tile_buf<vec, 1x64xf32>\nfunc.func @unrolled() {\n"
        "  %one = arith.constant 1.0 : f32\n  %t = pto.alloc_tile : !row\n"
        "  pto.texpands ins(%one : f32) outs(%t : !row)\n";
    for (int step = 0; step < steps; ++step) text += "  pto.tadds ins(%t, %one : !row, f32) outs(%t : !row)\n";
    fs::create_directories(folder_);
    std::ofstream(source) << text << "  return\n}\n";
    run_quietly({ascsim_, "run", source, "--timing-only", "--out", out});
    return out;
  }

  static void run_quietly(const compiler::Command& command) {
    if (!compiler::run_program(command, {.output_file = "/dev/null"}).is_success())
      throw std::runtime_error(fmt::format("this failed: {}", fmt::join(command, " ")));
  }

  static void show(const std::string& arguments, const Measurement& run, const std::string& remark) {
    std::cout << fmt::format("  {:<50}{:6.2f} s  {}", arguments, run.seconds, remark) << std::endl;
  }

  std::string ascsim_;
  std::string loop_kernel_;
  fs::path folder_;
  std::map<std::string, Measurement> best_;
  int edits_ = 0;
};

// A child's peak memory starts from its parent's, so the runs that measure it come before the baselines.
void run_all(Benchmark benchmark, const std::optional<std::string>& other) {
  fmt::print("Memory, timing only, with the checks and the trace:\n");
  benchmark.memory("fa --s0 32768 --s1 32768");
  benchmark.memory("matmul --m 8192 --k 8192 --n 8192");

  fmt::print("Ten times the work, timing only, with the checks:\n");
  benchmark.scale("fa --s0 3072 --s1 2048", "fa --s0 3072 --s1 20480");
  benchmark.scale("matmul --m 3072 --k 2048 --n 2048", "matmul --m 30720 --k 2048 --n 2048");
  benchmark.scale("loop -DPASSES=20000", "loop -DPASSES=200000");
  benchmark.scale("windows --arg frames=4000", "windows --arg frames=40000");
  benchmark.compare_unrolled(150);

  benchmark.timing({"fa --s0 8192 --s1 8192", "matmul --m 4096 --k 4096 --n 4096", "loop -DPASSES=200000"},
                   bare_systemc());
  benchmark.values({"matmul --m 4096 --k 4096 --n 4096", "fa --s0 8192 --s1 8192", "matmul --chip 950", "fa"},
                   openblas(4096));
  benchmark.registers_against_tiles("softmax --chip 950 --rows 4096 --cols 4096 --style ");
  benchmark.edits_in_both_languages();
  if (!other) return;
  const std::string attention = "fa --s0 8192 --s1 8192", matmul = "matmul --m 4096 --k 4096 --n 4096";
  benchmark.against(*other, {attention + kBare, attention + kChecked, matmul + kBare, matmul + kChecked, attention,
                             matmul, attention + kChecked + " --what-if", matmul + kChecked + " --what-if"});
}

}  // namespace
}  // namespace ascsim::benchmark

int main(int argc, char** argv) {
  try {
    if (argc != 3 && argc != 4) throw std::runtime_error("usage: ascsim-bench ASCSIM LOOP_KERNEL [OTHER_ASCSIM]");
    const auto folder = std::filesystem::path(argv[0]).parent_path() / "bench-out";
    ascsim::benchmark::run_all({argv[1], argv[2], folder},
                               argc == 4 ? std::optional<std::string>(argv[3]) : std::nullopt);
    std::filesystem::remove_all(folder);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
