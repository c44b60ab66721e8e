// What one core's kernel code runs in: its statics and registers, the guards against crashes and endless loops, and the
// way from its calls to the scalar unit.
#pragma once

#include <csetjmp>

#include "isa/executor.hpp"
#include "models/units/scalar.hpp"
#include "sim/kernel_context/execution.hpp"

namespace ascsim::sim {

class KernelContext final : private isa::Executor {
 public:
  // Fills in the core's memory. Throws MappingRefused.
  KernelContext(Execution& run, models::Scalar& unit, isa::CoreMemory& memory);

  models::Kernel::Exit run_block(const isa::CoreRegisters& registers);
  // One of the call that it is in the middle of, or null.
  const models::Instruction* instruction_in_issue() const { return in_issue_; }

  // Between launches no core's statics are in place, and no kernel code may call in.
  static void leave_kernel_code();

  // For a signal handler: gives up the running kernel. Returns if this thread is not in kernel code.
  static void escape_from_kernel(int signal);
  // The same, if no kernel code has made a call for long. It is called twice in each runaway limit's time.
  static void escape_if_spinning(uintptr_t address, size_t hash_of_registers);

 private:
  using Abandoned = models::Scalar::Abandoned;

  struct CallInIssue {
    const isa::Invocation& invocation;
    const CallOrigin& origin;
    bool has_begun = false;
    bool has_result = false;   // among its parts so far
    bool has_guessed = false;  // its lowering has read a value that this run does not compute
  };

  bool run_code();
  void enter_kernel_code();
  template <typename Body>
  void outside_kernel(Body&& body);
  bool look_ahead();
  void follow_alone();
  [[noreturn]] void stop_runaway(Runaway::Kind kind);
  models::Event last_call() const;
  isa::AddressRange around_ub() const;
  const CallOrigin& origin_of(isa::Site site, bool needs_place = false);
  void refuse_pointer(const std::string& reason);
  Assembler& assembler();
  void issue_assembled(MoreCalls more);
  void catch_up_with_code();
  void let_pipes_finish();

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

  // These are in issue.cpp.
  [[noreturn]] void refuse(const models::Event& event, const std::string& reason,
                           RequestError::Kind kind = RequestError::Kind::Invalid);
  models::Event event_of(std::string_view name, const CallOrigin& origin) const;
  void charge(const isa::ScalarCode& code);
  void issue_call(const isa::Invocation& invocation, const CallOrigin& origin);
  void pass_over(const isa::Form& form, const CallOrigin& origin);
  void order_as_compiler(const isa::Plan& plan, const CallInIssue& call);
  void issue_steered(CallInIssue& call, std::string_view name);
  void account_for_guesses(const isa::Form& form, const CallInIssue& call, std::string_view name);
  void issue_form(const isa::Form& form, std::span<const Descriptor> steps, CallInIssue& call);
  void issue_steps(std::span<const Descriptor> steps, CallInIssue& call, void* result);
  void issue_part(const Descriptor& part, CallInIssue& call, void* result);
  bool is_in_bounds(const models::Ticket& ticket);
  Operation& operation_of(const models::Ticket& ticket, void* result = nullptr);
  void access_memory(const models::Ticket& ticket, void* result, bool is_for_kernel);
  void watch(const models::Ticket& ticket);
  void issue_sync(const isa::Sync& sync, const CallOrigin& origin);
  void issue_sync(const Descriptor& descriptor);
  void check_modes_left_set();

  Execution& run_;
  const Launch& launch_;
  Monitor& monitor_;
  Watchdog& watchdog_;
  models::Scalar& unit_;
  const models::CoreId core_;
  const CoreCode& code_;
  const isa::CoreMemory& memory_;

  isa::AddressRange stack_;  // the part that kernel code may use
  const char* stage_ = nullptr;
  const CallOrigin* last_origin_ = nullptr;
  models::Cycles last_call_time_;
  const models::Instruction* in_issue_ = nullptr;
  isa::SharedConfiguration configuration_;
  std::unique_ptr<Assembler> assembler_;
  std::optional<CompilerSyncs> compiler_syncs_;  // from the first call that they apply to
  uint64_t scalar_reads_done_ = 0;               // the scalar reads before this place in the core's sequence are over
  int64_t last_polled_ = 0;
  bool has_written_mask_ = false;  // since its last vector instruction
  bool has_flushed_ = false;       // since its last access
  bool stores_by_itself_ = false;  // the access in issue is a store through a plain pointer

  isa::CoreRegisters registers_;
  std::vector<std::byte> statics_;
  models::Event mode_setter_;  // the call that last changed a mode which outlasts the block
  Operation operation_;
  std::jmp_buf kernel_exit_ = {};
};

}  // namespace ascsim::sim
