// The scalar unit: it runs the kernel's code, and issues each call in order into the queue of its pipe.
#pragma once

#include <csetjmp>
#include <functional>

#include "isa/executor.hpp"
#include "models/units/queued_unit.hpp"

namespace ascsim::models {

class Scalar : public Unit, private isa::Executor {
 public:
  Scalar(const sc_core::sc_module_name& name, CoreState& core);

  void begin_launch() override;
  std::optional<Blocked> blocked() const override;

  // Runs `program` from now on, and calls `on_finish` once all of the core's pipes have drained after it.
  void start_block(const Program& program, const isa::CoreRegisters& registers, const Cause& dispatched,
                   std::function<void()> on_finish);
  // Of when the last of the core's pipes drains.
  Cause core_drained() const;

  // Between launches no core's statics are in place, and no kernel code may call in.
  static void leave_kernel_code();

  // For a signal handler: gives up the running kernel. Returns if this thread is not in kernel code.
  static void escape_from_kernel(int signal);
  // The same, if no kernel code has made a call for long. It is called twice in each runaway limit's time.
  static void escape_if_spinning(uintptr_t address, size_t hash_of_registers);

 private:
  struct CallInIssue {
    const isa::Invocation& invocation;
    const CallOrigin& origin;
    std::string_view name;
    void* result;  // for its last step
    bool has_begun = false;
    bool has_guessed = false;  // its lowering has read a value that this run does not compute
  };

  void run() override;
  bool run_kernel(const Program& program);
  void enter_kernel_code();
  template <typename Body>
  void outside_kernel(Body&& body);
  void forget_kernel_code();
  bool look_ahead();
  void follow_alone();
  isa::AddressRange around_ub() const;
  CallOrigin origin_of(isa::Site site, bool needs_place = false);
  void refuse_pointer(const std::string& reason);
  [[noreturn]] void refuse(const Event& event, const std::string& reason,
                           RequestError::Kind kind = RequestError::Kind::Invalid);

  void issue(const isa::Definition& definition, const void* record, isa::Site site, void* result) override;
  uint64_t read_register(isa::Register which) override;
  void synchronise(const isa::Sync& sync) override;
  uint64_t read_system_counter() override;
  void note_core_identity_read() override;
  const char* exchange_stage(const char* name) override { return std::exchange(stage_, name); }
  void follow_pointer(const isa::PlainAccess& access) override;
  void insert_flags() override;
  uint32_t new_tile(isa::Space space, uint32_t bytes, isa::Site declared) override;
  void retain_tile(uint32_t stand_in) override;
  void release_tile(uint32_t stand_in) override;
  void reserve_bytes(isa::Space space, uint32_t first, uint32_t bytes, isa::Site declared) override;

  Assembler& assembler();
  void issue_assembled(MoreCalls more);
  void issue_call(const isa::Invocation& call, const CallOrigin& origin);
  void issue_steps(std::span<const isa::Step> steps, CallInIssue& call);
  void account_for_guesses(const isa::Form& form, const CallInIssue& call);
  void issue_part(const isa::SharedPart& part, const CallInIssue& call);
  void report(const isa::Form& form, const CallOrigin& origin);
  Event event_of(std::string_view name, const CallOrigin& origin) const;
  void check_modes_left_set();
  void issue_sync(const isa::Sync& sync, const CallOrigin& origin);

  Operation& new_operation(EventKind kind, isa::Site site);
  Operation& new_call(EventKind kind, const CallOrigin& origin);
  void watch(const Operation& operation);
  [[noreturn]] void stop_runaway(Runaway::Kind kind);
  bool prepare(Operation& operation);
  void charge_issue();
  void charge_inner_issue(int64_t instructions);
  void note_issue(const Event& call);
  void retire_issue_run();
  void start_here(Operation& operation);
  void enqueue(Operation& operation, isa::Pipe pipe);
  void wait_for_room(const QueuedUnit& unit, int64_t most_slots, const Event& call);
  void access_memory(Operation& operation, bool is_for_kernel);
  void wait_for_pipes(Operation& operation, std::span<const isa::Pipe> pipes);
  QueuedUnit* queued_unit(isa::Pipe pipe) const;

  const Program* program_ = nullptr;
  isa::CoreRegisters registers_;
  isa::SharedConfiguration configuration_;
  Event mode_setter_;  // the call that last changed a mode which outlasts the block
  std::function<void()> on_finish_;
  std::vector<std::byte> statics_;
  std::jmp_buf kernel_exit_ = {};
  isa::AddressRange stack_;  // the part that kernel code may use
  const char* stage_ = nullptr;
  std::unique_ptr<Assembler> assembler_;
  Event last_call_;
  int64_t last_polled_ = 0;
  bool has_flushed_ = false;  // since its last access

  // The scalar unit runs ahead of the simulation until it has to wait; this is its own time.
  Cycles time_;
  int64_t unretired_calls_ = 0;
  Cycles unretired_time_;
  uint64_t scalar_reads_done_ = 0;
  uint64_t sequence_ = 0;
  Operation* held_up_ = nullptr;      // its waits on a full queue, while more may follow
  const Event* held_call_ = nullptr;  // the call that a full queue has no room for
};

}  // namespace ascsim::models
