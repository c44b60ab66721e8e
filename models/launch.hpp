// A launch as the chip receives it, and how it ended.
#pragma once

#include <vector>

#include "ascsim/core.hpp"
#include "models/log_records.hpp"

namespace ascsim::models {

class L2Cache;
class Scalar;

// Where the scalar units get their instructions.
class Kernel {
 public:
  struct Exit {
    bool has_finished = false;
    const Label* last_call = nullptr;  // what the unit's time after its last instruction is put down to
  };

  // Issues one block's instructions for one core, on that unit's thread.
  virtual Exit run(Scalar& unit, const isa::CoreRegisters& registers) = 0;
  // Then no further block starts.
  virtual bool has_failed() const = 0;
  // The bytes of global memory that a running instruction's indices name at present. Empty if those are not known.
  virtual std::vector<isa::Region::Extent> indexed_runs(const Ticket& /*running*/) { return {}; }

 protected:
  ~Kernel() = default;
};

struct Job {
  Kernel& kernel;
  LogSink& log;
  L2Cache& l2;
  bool uses_cube = false;
  bool uses_vector = false;
  int vectors_per_cube = 2;  // where it uses both
  int64_t blocks = 1;
  Cycles begin;
  std::optional<uint64_t> jitter_seed;
};

// A pipe that waits for something that will never come.
struct Blocked {
  Event event;
  std::optional<isa::Pipe> full_queue;  // the pipe that has no room for the scalar unit's call
  int64_t l0c_address = 0;              // where the block lies whose unit flag is awaited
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

struct JobResult {
  Cycles end;
  std::vector<CoreId> cores;
  int64_t unstarted_blocks = 0;
  std::vector<Blocked> deadlocked;
  std::vector<Unclaimed> unclaimed;
  std::vector<UntakenSignals> untaken;
  std::vector<PathStep> critical_path;
};

}  // namespace ascsim::models
