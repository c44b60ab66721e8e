// The scalar unit: it issues a kernel's instructions in order into the queues of the pipes. It is the core's one
// thread, as the kernel's code needs a stack.
#pragma once

#include <functional>

#include "models/buffers/buffer.hpp"
#include "models/memory/data_cache.hpp"
#include "models/memory/global_memory.hpp"
#include "models/units/pipe.hpp"

namespace ascsim::models {

class Scalar final : public Unit {
 public:
  static constexpr size_t kStackBytes = size_t{1} << 20;

  // What any call that waits throws once the launch is given up.
  struct Abandoned {};

  sc_core::sc_port<PipeIf, 0> pipes{"pipes"};
  sc_core::sc_port<StorageIf, 0> buffers{"buffers"};
  sc_core::sc_port<GlobalMemoryIf> global_memory{"global_memory"};

  Scalar(const sc_core::sc_module_name& name, const UnitPlace& place) : Unit(name, place, isa::Pipe::Scalar) {}

  void begin_launch(std::optional<uint64_t> jitter_seed) override;
  std::optional<Blocked> blocked() const override;
  void abandon() override;
  void wake() override;
  Cycles last_activity() const override { return is_running_ ? running_.started : now_; }

  // Runs the kernel from now on, and calls `on_finish` once all of the core's pipes have drained after it.
  void start_block(Kernel& kernel, const isa::CoreRegisters& registers, const Cause& dispatched,
                   std::function<void()> on_finish);
  // Why the last of the core's pipes drains no sooner.
  Cause core_drained() const;
  int64_t block() const { return registers_.block_idx; }

  // The rest is for the kernel.
  CoreId core() const { return core_of_lane(lane_); }
  Cycles time() const { return now_; }
  // Numbers the core's events in program order.
  uint64_t next_sequence() const { return sequence_; }
  ShortId take_id(isa::Pipe pipe) {
    return {lane_ + isa::index_of(pipe) - isa::index_of(isa::Pipe::Scalar), sequence_++};
  }

  void charge_call() {
    ++unlogged_calls_;
    charge(chip_.scalar.issue);
  }
  // For the further instructions of a call, and for writes to registers.
  void charge_inner(int64_t instructions) { charge(instructions * chip_.scalar.inner_issue); }
  // Charges the kernel's own arithmetic and branches.
  void charge_operations(int64_t operations) {
    uncharged_ += static_cast<double>(operations) * chip_.scalar.operation_cycles;
    const Cycles whole(static_cast<int64_t>(uncharged_));
    uncharged_ -= whole.real();
    charge(whole);
  }
  // On the critical path, what has been charged since the last instruction goes to this and not to the next.
  void attribute_to(const Label& label) { free_.go_on({&label, lane_}, now_); }

  // An instruction for the scalar unit itself starts in SystemC's present, and a sync for it also ends there.
  void issue(Ticket ticket);
  // Returns when SystemC's time has reached the unit's own.
  void meet_simulation();
  // Issues nothing for so long.
  void pause(Cycles time);
  [[noreturn]] void stand_still();

 private:
  void charge(Cycles time) {
    now_ += time;
    unlogged_time_ += time;
  }

  void end_of_elaboration() override;
  bool is_in_present() override;
  [[noreturn]] void thread();
  void run_block();
  void sleep();

  void enqueue(const Ticket& ticket, PipeIf& pipe);
  void wait_for_room(PipeIf& pipe, int64_t slots, const Ticket& held);
  void note_held_up(const Ticket& held, Cycles until, ShortId waker);
  void run_here(const Ticket& ticket);
  void access_memory(const Ticket& ticket);
  void fetch_line(int64_t address);
  void wait_for_pipes();
  PipeIf::Drained wait_until_idle(PipeIf& pipe);
  void log_issue_run();

  std::array<PipeIf*, isa::kPipeCount> by_pipe_ = {};  // null for those that this kind of core lacks
  uint64_t sequence_ = 0;
  uint32_t unlogged_calls_ = 0;
  int issued_since_meeting_ = 0;
  Cycles unlogged_time_;
  double uncharged_ = 0;  // the part of a cycle that the kernel's operations have begun
  DataCache data_cache_;
  std::optional<record::Span> held_up_;  // its waits on a full queue, while more may follow
  const Ticket* held_ = nullptr;         // the instruction that a full queue has no room for
  bool was_held_back_ = false;           // a full queue has stopped it since its last instruction

  std::unique_ptr<sc_core::sc_event> resume_;
  bool is_waiting_ = false;
  bool is_abandoned_ = false;
  Kernel* kernel_ = nullptr;
  isa::CoreRegisters registers_;
  std::function<void()> on_finish_;
};

}  // namespace ascsim::models
