// Computes instructions' values behind the simulation, in batches. An AI core's tasks keep their order and run on one
// thread, which also keeps its buffers in the host's cache. AI cores that share bytes of global memory count as one.
#pragma once

#include "isa/machine/problem.hpp"
#include "models/chip_spec.hpp"
#include "models/host_threads.hpp"
#include "models/operation.hpp"

namespace ascsim::models {

class ValueTasks {
 public:
  void add(const Operation& operation);
  // Afterwards memory holds the results of all tasks so far.
  void finish();

 private:
  struct Task {
    isa::SharedPart part;
    const isa::CoreMemory* memory;
    int64_t global;
    void* result;
    std::string_view name;
    isa::Site site;
    EventId id;
    int64_t block;
    PlaceId place;
    Cycles time;
    std::unique_ptr<isa::OperandError> error;
  };

  struct GlobalAccess {
    isa::Region region;
    isa::Region::Extent extent;
    int ai_core;
  };

  void start_batch();
  void finish_batch();
  std::array<int, kMaxAiCores> group_ai_cores();
  void run_group(size_t group);

  Monitor* monitor_ = nullptr;
  std::vector<Task> filling_;
  std::vector<GlobalAccess> accesses_;  // of those
  std::vector<Task> running_;
  std::vector<std::vector<Task*>> groups_;
  std::optional<ParallelWork> work_;
};

}  // namespace ascsim::models
