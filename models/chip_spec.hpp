// Every size, rate and latency of a chip. The values come from a chip file; none is in code.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "isa/names.hpp"
#include "isa/work.hpp"
#include "models/cycles.hpp"

namespace ascsim::models {

// SystemC elaborates once a process, so this many AI cores are built whichever chip runs.
inline constexpr int kMaxAiCores = 64;

enum class Origin : uint8_t { Documented, Measured, Inferred, Fitted, Assumed, User };

struct Figure {
  double value = 0;
  Origin origin = Origin::User;
  std::string source;
};

struct ChipSpec {
  std::string name;
  std::string description;
  isa::Architecture architecture = isa::Architecture::A2A3;
  std::map<std::string, Figure> figures;  // by key; the members below hold the same values, typed

  int cores = 0;
  double clock_mhz = 0;
  double system_counter_mhz = 0;
  std::array<Bytes, isa::kSpaceCount> capacity = {};
  std::array<size_t, isa::kPipeCount> queue_depth = {};

  struct {
    double fixed_us;
    double gap_us;
    Cycles block_dispatch;
  } launch = {};

  struct {
    Cycles issue;
    Cycles memory_access;
  } scalar = {};

  struct {
    Cycles flag;
    Cycles cross_core;
  } sync = {};

  struct {
    Cycles issue;
    Cycles drain;
    std::array<double, 3> cycles_per_fractal;  // for inputs of 1, 2 and 4 bytes
    int64_t safe_fractals;                     // a result of fewer needs a barrier before it is accumulated into
  } cube = {};

  struct {
    Cycles startup;
    Cycles drain;
    Cycles issue;
    std::array<std::array<double, 2>, isa::kVectorClassCount> cycles_per_repeat;  // wide, then narrow elements
    int64_t safe_repeats;  // so many between a write and a read of a block stand in for a barrier
  } vector = {};

  struct PathRate {
    double bytes_per_cycle = 0;  // 0 where the chip lacks the path
    Cycles setup;
  };
  std::array<PathRate, isa::kPathCount> paths = {};
  double fixpipe_elements_per_cycle = 0;

  struct {
    double gb_per_s;
    Cycles latency;
  } l2 = {};

  double microseconds(Cycles cycles) const { return cycles.real() / clock_mhz; }
  Cycles launch_cycles() const { return whole_cycles(launch.fixed_us * clock_mhz); }

  // Checks the key and the value's range, and throws RequestError.
  void set(std::string_view key, const Figure& figure);
};

// The keys that a chip of this architecture has, in the order in which they are shown.
std::vector<std::string> figure_keys(isa::Architecture architecture);

}  // namespace ascsim::models
