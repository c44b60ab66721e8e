// Lets a test of your own run kernels and look at what they did. While a Simulation lives, launches and ACL calls go to
// it, and no file is written unless it asks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ascsim {

struct SimulationOptions {
  std::string chip = "910b1";              // as --chip
  std::vector<std::string> settings = {};  // as --set
  bool timing_only = false;
  std::string folder = {};                 // if given, the files of a run go there on finish()
  bool checks = true;                      // false as --no-checks
  std::optional<uint64_t> jitter = {};     // as --jitter
  std::vector<std::string> silences = {};  // as --silence
  std::optional<int64_t> runaway_limit = {};
  std::string l2 = "warm";  // as --l2
  // Any other option that has an ASCSIM_* variable, as in {"--svg", "--threads=2"}.
  std::vector<std::string> more = {};
};

struct SimulationFinding {
  struct Site {
    std::string file;
    int line;
  };

  std::string kind;  // as in summary.json
  std::string severity;
  std::string message;
  std::string fix;
  std::vector<Site> sites;
};

// One at a time. It and the launches throw std::runtime_error for a bad option or a kernel that cannot run.
class Simulation {
 public:
  explicit Simulation(const SimulationOptions& options = {});
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Zeroed global memory, which the test may read and write directly. It lives as long as the simulation.
  template <typename T>
  T* allocate(size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }
  void* allocate_bytes(size_t size);

  // Summed over the launches so far.
  int64_t cycles() const;
  double time_us() const;
  double busy_us(const std::string& pipe) const;    // by the names of summary.json
  std::vector<SimulationFinding> findings() const;  // errors and warnings
  std::vector<SimulationFinding> advice() const;
  std::string summary_json() const;

  // Writes the files, if there is a folder. Call it after the last launch.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
