// A kernel's code with all that is to watch it, and what came of running it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "isa/errors.hpp"
#include "models/launch.hpp"
#include "sim/kernel_context/assembler.hpp"
#include "sim/kernel_context/compiler_syncs.hpp"
#include "sim/kernel_context/core_code.hpp"

namespace ascsim::sim {

class DeviceMemory;
class Monitor;
class ValueWatcher;

inline constexpr int64_t kDefaultRunawayLimit = 4'000'000;
inline constexpr int64_t kCallsPerPoll = 40;       // a loop that only polls is stopped that much sooner
inline constexpr int64_t kLookAhead = 8;           // a loop that would end within so many limits is let run
inline constexpr int64_t kPatienceWithValues = 4;  // limits for a loop whose end cannot be foreseen

struct Launch {
  std::optional<CoreCode> cube;
  std::optional<CoreCode> vector;
  int64_t blocks = 1;
  void* const* arguments = nullptr;

  models::Cycles begin;
  bool compute_values = true;
  bool locates_calls = true;
  std::optional<uint64_t> jitter_seed;
  int64_t runaway_limit = kDefaultRunawayLimit;
  models::L2Cache* l2 = nullptr;
  DeviceMemory* memory = nullptr;
  Monitor* monitor = nullptr;
  std::vector<models::Listener*> listeners;
  // It is called for a block that asks for an assembler, or for all if the next is set.
  std::function<std::unique_ptr<Assembler>(isa::CoreKind)> make_assembler;
  bool always_assembles = false;
  bool runs_in_steps = false;
  std::vector<ValueWatcher*> watchers = {};

  bool is_mixed() const { return cube && vector; }
};

struct Runaway {
  enum class Kind : uint8_t { Polls, Calls, CallsOnValues, Spins };

  Kind kind;
  models::Event last_call;
  uintptr_t address = 0;  // where the code spins
};

// A fatal signal in kernel code.
struct Crash {
  models::CoreId core;
  int64_t block = 0;
  isa::Site last_call;  // line 0 if there was none
  int signal = 0;
};

// Why the kernel's code was given up, if it was.
struct CodeFailure {
  std::optional<Runaway> runaway;
  std::optional<Crash> crash;
  std::optional<RequestError> refusal;
  std::optional<isa::Problem::Kind> stop;  // a call has stopped the kernel, and reported why
};

struct LaunchResult : models::JobResult, CodeFailure {
  std::optional<isa::Site> first_read;  // the read that made a launch without values compute them
  std::vector<SyncTally::Row> compiler_syncs;
};

}  // namespace ascsim::sim
