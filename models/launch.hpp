// A kernel as the chip receives it, and what came of running it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ascsim/launch.hpp"
#include "isa/errors.hpp"
#include "models/assembler.hpp"
#include "models/monitor.hpp"

namespace ascsim::models {

class L2Cache;

// A kernel's code for one kind of core.
struct Program {
  void (*entry)(void* const* arguments) = nullptr;
  // The code's writable data, and what that holds at the start. Each core runs with a copy of its own.
  std::span<std::byte> statics;
  std::span<const std::byte> initial_statics;
  isa::FreedUb freed_ub = {};
};

inline constexpr int64_t kDefaultRunawayLimit = 4'000'000;
inline constexpr int64_t kCallsPerPoll = 40;       // a loop that only polls is stopped that much sooner
inline constexpr int64_t kLookAhead = 8;           // a loop that would end within so many limits is let run
inline constexpr int64_t kPatienceWithValues = 4;  // limits for a loop whose end cannot be foreseen

struct Launch {
  std::optional<Program> cube;
  std::optional<Program> vector;
  int64_t blocks = 1;
  void* const* arguments = nullptr;

  Cycles begin;
  bool compute_values = true;
  bool locates_calls = true;
  std::optional<uint64_t> jitter_seed;
  int64_t runaway_limit = kDefaultRunawayLimit;
  L2Cache* l2 = nullptr;
  Monitor* monitor = nullptr;
  std::vector<Listener*> listeners;
  // For a block that asks for one, or for every block.
  std::function<std::unique_ptr<Assembler>(isa::CoreKind)> make_assembler;
  bool always_assembles = false;
};

// A pipe that waits for something that will never come.
struct Blocked {
  Event event;
  std::optional<isa::Pipe> full_queue;  // the pipe that has no room for the scalar unit's call
  int64_t l0c_address = 0;              // of the block whose unit flag is awaited
};

struct Runaway {
  enum class Kind : uint8_t { Polls, Calls, CallsOnValues, Spins };

  Kind kind;
  Event last_call;
  uintptr_t address = 0;  // of the code that spins
};

// Blocks of L0C whose unit flag a product has set and no store has cleared.
struct Unclaimed {
  CoreId core;
  isa::Region::Extent bytes;
};

// What a cross-core counter still holds.
struct UntakenSignals {
  CoreId core;
  isa::Sync wait;  // the call that would take one
  EventId sender;
  int64_t count = 0;
};

// A fatal signal in kernel code.
struct Crash {
  CoreId core;
  int64_t block = 0;
  isa::Site last_call;  // line 0 if there was none
  int signal = 0;
};

struct LaunchResult {
  Cycles end;
  std::vector<CoreId> cores;
  int64_t unstarted_blocks = 0;
  std::vector<Blocked> deadlocked;
  std::vector<Unclaimed> unclaimed;
  std::vector<UntakenSignals> untaken;
  std::optional<Runaway> runaway;
  std::optional<Crash> crash;
  std::optional<RequestError> refusal;  // why a core could not go on with the kernel
};

}  // namespace ascsim::models
