// Computes instructions' values behind the simulation, in batches. An AI core's tasks keep their order and run on one
// thread, which also keeps its buffers in the host's cache. AI cores that share bytes of global memory count as one.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/host_threads.hpp"
#include "sim/monitor.hpp"

namespace ascsim::sim {

class ValueTasks {
 public:
  struct Task : Issue {
    const isa::CoreMemory* memory;
    int64_t global;
  };

  // A fault in the data, such as a bad index, goes to the monitor.
  explicit ValueTasks(Monitor& monitor) : monitor_(monitor) {}

  static Task task_of(const Operation& operation) {
    const models::Event& event = operation.event;
    return {{operation.instruction, event.id, event.block, event.begin}, operation.memory, operation.global};
  }

  void add(const Task& task);
  // Afterwards memory holds the results of all tasks so far.
  void finish();
  // After finish(). A value for the kernel goes to `result`.
  void compute_now(const Task& task, void* result);

 private:
  struct GlobalAccess {
    isa::Region region;
    isa::Region::Extent extent;
    int ai_core;
  };
  struct Fault {
    const Task* task;
    isa::OperandError error;
  };
  struct Group {
    std::vector<const Task*> tasks;
    std::vector<Fault> faults;
  };

  void start_batch();
  void finish_batch();
  std::array<int, models::kMaxAiCores> group_ai_cores();
  static void run(Group& group);

  Monitor& monitor_;
  std::vector<Task> filling_;
  std::vector<GlobalAccess> accesses_;  // what those tasks do to global memory
  std::vector<Task> running_;
  std::vector<Group> groups_;
  std::optional<ParallelWork> work_;
};

}  // namespace ascsim::sim
