// Every size, rate and latency of a chip. The values come from a chip file; none is in code.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/launch.hpp"
#include "isa/machine/function/register_work.hpp"
#include "isa/machine/names.hpp"
#include "isa/machine/work.hpp"
#include "models/cycles.hpp"

namespace ascsim::models {

// Tables of cores and pipes are sized for this many.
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
  std::string validation;              // how far its times have been compared with boards
  std::optional<double> unseen_error;  // the mean on kernels that its fit did not see, as a share of their time
  isa::Architecture architecture = isa::Architecture::A2A3;
  std::map<std::string, Figure> figures;  // by key; the members below hold the same values, typed

  int cores = 0;
  double clock_mhz = 0;
  double system_counter_mhz = 0;
  std::array<Bytes, isa::kSpaceCount> capacity = [] {
    std::array<Bytes, isa::kSpaceCount> fixed;
    fixed[isa::index_of(isa::Space::Results)] = Bytes(isa::kResultRegisterBytes);
    return fixed;
  }();
  std::array<size_t, isa::kPipeCount> queue_depth = {};

  // What the vendor's compiler keeps for itself at the top of UB.
  struct {
    Bytes spill_area;
    Bytes library_area;
  } reserved_ub = {};

  struct {
    double fixed_us;
    double gap_us;
    Cycles block_dispatch;
    Cycles core_interval;  // between the starts of any two cores
    Cycles cold_fetch;     // what each AI core of a cold launch adds to every core's wait for its code
  } launch = {};

  struct {
    Cycles issue;
    Cycles inner_issue;  // of each further instruction in a call, and of a write to a register
    Cycles memory_access;
    double operation_cycles;  // of an operator in the kernel's own code
    Bytes cache;              // for global memory; 0 leaves out its misses
  } scalar = {};

  struct {
    Cycles flag;
    Cycles cross_core;
    Cycles ffts_interval;  // between two signals of the whole chip
    Cycles intra_block;
  } sync = {};

  struct {
    Cycles issue;
    Cycles drain;
    std::array<double, 3> cycles_per_fractal;  // for inputs of 1, 2 and 4 bytes
    int64_t safe_fractals;                     // a result of fewer needs a barrier before it is accumulated into
  } cube = {};

  struct VectorRate {
    std::array<double, 2> cycles_per_repeat;  // wide, then narrow elements
    Cycles deeper_by;                         // it drains so much longer than an addition
  };
  struct {
    Cycles startup;
    Cycles restart;  // in its place, straight after a barrier
    Cycles drain;
    Cycles issue;
    Cycles merge_start;
    std::array<VectorRate, isa::kVectorClassCount> classes;
    int64_t safe_repeats;              // so many between a write and a read of a block stand in for a barrier
    Cycles remask;                     // a new mask waits so long for the instructions that are still in flight
    Cycles write_delay;                // from a repeat's reads to its write; 0 leaves out bank conflicts
    double strided_cycles_per_repeat;  // of a two-source step that is a loop over rows
  } vector = {};

  // Within one of the 950's vector functions.
  struct RegisterRate {
    Cycles latency;
    Cycles occupancy;  // of its unit or port
  };
  struct {
    double ticks_per_cycle;  // the others count these ticks, so that --what-if can speed all of them up
    int64_t dispatch_width;
    int64_t window;
    Cycles bypass;  // so much before a result is written, an instruction that needs it may start
    Cycles store_bypass;
    Cycles drain;
    std::array<RegisterRate, isa::kRegisterClassNames.size()> classes;
  } registers = {};

  struct PathRate {
    double bytes_per_cycle = 0;  // 0 where the chip lacks the path
    Cycles setup;
    double requests_in_flight = 0;  // to global memory
  };
  std::array<PathRate, isa::kPathCount> paths = {};
  double fixpipe_elements_per_cycle = 0;

  double fractalising_bytes_per_cycle = 0;  // a load into L1 from ND to NZ
  int64_t fractalising_request_bytes = 0;
  double l1_conflict_share = 0;  // what MTE1 loses of a cycle in which its bank is also written

  struct {
    Bytes capacity;
    int64_t line_bytes;
    int64_t request_bytes;  // the largest request, and the smallest
    int64_t sector_bytes;
    double gb_per_s;  // of reads
    Cycles latency;
    Cycles write_latency;
    double queue_cycles;        // further latency when its bandwidth is all in use
    double split_bytes;         // what a burst costs more if it crosses a line that it need not
    double write_cost;          // writes have a channel of their own, which is so many times slower
    Cycles fill;                // what a miss takes to enter L2, and a bypass saves
    double turn_cycles;         // a request's turn, among transfers that want the same lines, or the same page of HBM
    int vector_cores_per_turn;  // those that share a port take one turn together
  } l2 = {};

  struct {
    double gb_per_s;
    Cycles latency;  // on top of L2's
    double queue_cycles;
    double write_cost;
    int page_kib;
  } hbm = {};

  double microseconds(Cycles cycles) const { return cycles.real() / clock_mhz; }
  Cycles launch_cycles() const { return whole_cycles(launch.fixed_us * clock_mhz); }

  Bytes ub_of_kernel(isa::FreedUb freed) const;

  // Checks the key and the value's range, and throws RequestError.
  void set(std::string_view key, const Figure& figure);
};

// Whether the figure takes whole numbers only.
bool is_whole_figure(std::string_view key);

// For a figure that stored chip files may set, but whose mechanism is gone: what models that effect now.
std::optional<std::string_view> successor_of(std::string_view key);

// The keys that a chip of this architecture has, in the order in which they are shown.
std::vector<std::string> figure_keys(isa::Architecture architecture);

}  // namespace ascsim::models
