// How a call's instructions reach the scalar unit, unless something is wrong with them.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ascsim/machine/reorder.hpp"
#include "sim/kernel_context/kernel_context.hpp"

namespace ascsim::sim {

using isa::SyncKind;

void KernelContext::refuse(const models::Event& event, const std::string& reason, RequestError::Kind kind) {
  std::optional<RequestError>& refusal = run_.failure.refusal;
  if (!refusal)
    refusal.emplace(fmt::format("{}:{}: {} {}", event.site.file, event.site.line, event.name, reason), kind);
  throw Abandoned{};
}

models::Event KernelContext::event_of(std::string_view name, const CallOrigin& origin) const {
  return {.id = {core_, isa::Pipe::Scalar, unit_.next_sequence()},
          .block = registers_.block_idx,
          .name = name,
          .site = origin.site,
          .place = origin.place,
          .begin = unit_.time()};
}

// A short stretch of code counts as a part of the call that it prepares. A long one has a line of its own.
void KernelContext::charge(const isa::ScalarCode& code) {
  constexpr int64_t kLongStretch = 32;
  unit_.charge_operations(code.operations);
  if (code.operations < kLongStretch) return;
  const CallOrigin& origin = run_.descriptors.origin_like({.site = code.site, .stage = stage_});
  unit_.attribute_to(run_.descriptors.label_of(origin, "scalar code", "scalar.operation_cycles"));
}

void KernelContext::issue_call(const isa::Invocation& invocation, const CallOrigin& origin) {
  // A scalar may be what the unit has just read, and so may an address. The instruction cannot leave without it.
  const uint64_t before = unit_.next_sequence();
  if (invocation.has_scalar()) scalar_reads_done_ = before;

  CallInIssue call{invocation, origin};
  if (const isa::SharedForm& form = run_.forms.of(invocation, configuration_);
      form->only_on.value_or(core_.kind()) != core_.kind()) {
    pass_over(*form, origin);
  } else if (form->is_steered) {
    issue_steered(call, form->name);
  } else {
    const DecodedCall& decoded = run_.descriptors.of(form, origin, core_.kind());
    issue_form(*decoded.form, decoded.steps, call);
  }
  in_issue_ = nullptr;
  if (invocation.definition().layout.global) scalar_reads_done_ = std::max(scalar_reads_done_, before);
}

// Mixed kernels rely on this. In any other, the call was meant to do something.
void KernelContext::pass_over(const isa::Form& form, const CallOrigin& origin) {
  if (launch_.is_mixed() || (form.steps.empty() && !form.error)) return;
  const bool is_cube = core_.kind() == isa::CoreKind::Cube;
  run_.caught_up_monitor().on_problem(
      event_of(form.name, origin),
      {isa::Problem::Kind::Risky,
       fmt::format("does nothing, as on a board: it is for a {} core, and this kernel has none",
                   is_cube ? "vector" : "cube"),
       fmt::format("declare the kernel as __mix__(1, 2) or {}, or remove the call",
                   is_cube ? "__vector__" : "__cube__")});
}

void KernelContext::order_as_compiler(const isa::Plan& plan, const CallInIssue& call) {
  // Where ascsim inserts flags of its own, they cover these.
  if (!code_.has_compiler_syncs || core_.kind() != isa::CoreKind::Vector || assembler_) return;
  if (!compiler_syncs_) compiler_syncs_.emplace(run_.chip.architecture, run_.compiler_syncs);
  for (const isa::Sync& sync : compiler_syncs_->before(plan, call.invocation.global(), call.origin))
    issue_sync(sync, call.origin);
  compiler_syncs_->note_work(plan, call.invocation.global(), call.origin);
}

void KernelContext::issue_steered(CallInIssue& call, std::string_view name) {
  const auto decode = [&](std::span<const isa::Step> steps) -> std::span<const Descriptor> {
    return run_.descriptors.of_steered(steps, name, call.origin, core_.kind()).steps;
  };
  const isa::SharedForm form =
      run_.forms.follow(call.invocation, configuration_, [&](std::span<const isa::Step> steps, void* result) {
        issue_steps(decode(steps), call, result);
        scalar_reads_done_ = unit_.next_sequence();
        call.has_guessed = !run_.values.are_computed();
      });
  if (call.has_guessed) account_for_guesses(*form, call, name);
  issue_form(*form, decode(form->steps), call);
}

// Without values, a call that is steered by them goes by made-up ones. Nothing later may rely on those.
void KernelContext::account_for_guesses(const isa::Form& form, const CallInIssue& call, std::string_view name) {
  if (&call.invocation.definition() == isa::ops::address_list_load.untyped) {
    refuse(event_of(name, call.origin), "reads addresses, and --timing-only computes none; drop the option",
           RequestError::Kind::NeedsValues);
  }
  isa::Footprint stored;
  for (const isa::Plan& plan : form.reach) {
    const isa::Region& region = plan.footprint.front();
    if (region.space == isa::Space::Gm && region.access != isa::Access::Read)
      stored.emplace_back(region).move_by(call.invocation.global());
  }
  run_.catch_up();
  run_.values.note_guess(stored);
}

void KernelContext::issue_form(const isa::Form& form, std::span<const Descriptor> steps, CallInIssue& call) {
  if (form.error || !form.problems.empty()) {
    const models::Event event = event_of(form.name, call.origin);
    Monitor& monitor = run_.caught_up_monitor();
    for (const isa::Problem& problem : form.problems) monitor.on_problem(event, problem);
    if (form.error) unit_.charge_call();
    if (form.error) monitor.on_operand_error(event, *form.error);
    if (const auto stop = std::ranges::find_if(form.problems, &isa::Problem::stops_kernel);
        stop != form.problems.end()) {
      run_.failure.stop = stop->kind;
      throw Abandoned{};
    }
  }
  for (const isa::Plan& plan : form.reach) {
    if (call.origin.site.is_ascend_c()) order_as_compiler(plan, call);
  }
  issue_steps(steps, call, call.invocation.result());
  unit_.charge_inner(form.last_register_writes);
  has_written_mask_ = has_written_mask_ || form.last_register_writes != 0;

  if (form.after == configuration_) return;
  if (!form.after->has_modes_of(*configuration_)) mode_setter_ = event_of(form.name, call.origin);
  configuration_ = form.after;
}

// The result is for the last step.
void KernelContext::issue_steps(std::span<const Descriptor> steps, CallInIssue& call, void* result) {
  for (const Descriptor& step : steps) {
    in_issue_ = &step;
    if (step.part && call.origin.site.is_ascend_c()) order_as_compiler(*step.part, call);
    unit_.charge_inner(step.register_writes);
    std::exchange(call.has_begun, true) ? unit_.charge_inner(1) : unit_.charge_call();
    step.part ? issue_part(step, call, &step == &steps.back() ? result : nullptr) : issue_sync(step);
  }
}

void KernelContext::issue_part(const Descriptor& part, CallInIssue& call, void* result) {
  const uint64_t since_reads = std::min<uint64_t>(unit_.next_sequence() - scalar_reads_done_, UINT32_MAX);
  // A call that sets the mask for its own instructions also sets it back after them.
  const bool sets_mask = part.register_writes != 0;
  const bool follows_mask_write =
      part.pipe == isa::Pipe::Vector && (std::exchange(has_written_mask_, sets_mask) || sets_mask);
  const models::Ticket ticket{.instruction = &part,
                              .id = unit_.take_id(part.pipe),
                              .operand = call.invocation.global(),
                              .since_scalar_reads = static_cast<uint32_t>(since_reads),
                              .is_guessed = call.has_guessed,
                              .bypasses_l2 = call.invocation.bypasses_l2(),
                              .follows_mask_write = follows_mask_write,
                              .is_first_result = part.part->has_result && !std::exchange(call.has_result, true)};
  if (!part.is_plain || !is_in_bounds(ticket) || monitor_.wants_every_call()) {
    if (part.refusal) refuse(operation_of(ticket).event, *part.refusal);
    if (!run_.caught_up_monitor().admit(operation_of(ticket, result))) return;
  }
  watch(ticket);
  if (part.pipe != isa::Pipe::Scalar) return unit_.issue(ticket);
  access_memory(ticket, result, result != nullptr && result == call.invocation.result());
}

bool KernelContext::is_in_bounds(const models::Ticket& ticket) {
  if (!ticket.part().reaches_global_memory) return true;
  return std::ranges::all_of(ticket.part().footprint, [&](const isa::Region& unbound) {
    if (unbound.space != isa::Space::Gm) return true;
    isa::Region region = unbound;
    ticket.bind(region);
    return monitor_.is_sound(ticket.instruction->pipe, region);
  });
}

Operation& KernelContext::operation_of(const models::Ticket& ticket, void* result) {
  operation_.become(ticket, registers_.block_idx, unit_.time());
  operation_.memory = &memory_;
  operation_.has_values = run_.values.are_computed();
  operation_.result = result;
  return operation_;
}

// A read that only steers a lowering goes on without its value.
void KernelContext::access_memory(const models::Ticket& ticket, void* result, bool is_for_kernel) {
  Operation& operation = operation_of(ticket, result);
  unit_.issue(ticket);
  run_.catch_up();

  LaunchValues& values = run_.values;
  const bool had_values = values.are_computed();
  if (is_for_kernel && !values.provide(operation.footprint())) {
    refuse(operation.event, "reads a value that --timing-only has skipped; drop the option",
           RequestError::Kind::NeedsValues);
  }
  if (values.are_computed() != had_values) run_.first_read = operation.event.site;
  if (std::exchange(stores_by_itself_, false)) values.note_direct_store();

  // Single words of global memory always have their values, so that cores can still signal through them.
  const isa::ScalarRoute route = std::get<isa::ScalarWork>(ticket.part().work).route;
  const bool is_word = route == isa::ScalarRoute::Word || route == isa::ScalarRoute::Cache;
  const bool is_guessed = std::ranges::count(operation.footprint(), isa::Role::Indexed, &isa::Region::role) != 0;
  operation.has_values = values.are_computed() || (is_word && !is_guessed);
  run_.retirement.take_effect(operation);
}

void KernelContext::watch(const models::Ticket& ticket) {
  const isa::Part& part = ticket.part();
  const auto* scalar = part.pipe == isa::Pipe::Scalar ? &std::get<isa::ScalarWork>(part.work) : nullptr;
  if (part.footprint.empty()) {
    has_flushed_ = has_flushed_ || (scalar != nullptr && scalar->waits_for_l2);
    return;
  }
  const auto address_of = [&](const isa::Region& region) {
    return static_cast<int64_t>(static_cast<uint64_t>(region.base) + static_cast<uint64_t>(ticket.operand));
  };
  for (const isa::Region& region : part.reaches_global_memory ? part.footprint : std::span<const isa::Region>()) {
    if (region.space == isa::Space::Gm)
      watchdog_.note_global_access(address_of(region), region.access != isa::Access::Read);
  }
  // An ordinary loop may read its bound again on every pass, but it does not look past the cache.
  const bool looks_afresh = std::exchange(has_flushed_, false) || (scalar != nullptr && scalar->may_poll);
  const isa::Region& first = part.footprint.front();
  const bool polls =
      looks_afresh && scalar != nullptr && first.space == isa::Space::Gm && first.access == isa::Access::Read;
  if (polls) watchdog_.note_wait_for_others(core_);
  const int64_t polled = polls ? address_of(first) : 0;
  if (std::exchange(last_polled_, polled) != polled || !polls) return watchdog_.note_work();
  run_.catch_up();
  if (!watchdog_.is_one_poll_too_many(core_, run_.retirement.works())) return;

  // A long instruction of another core may yet lead to the answer.
  if (run_.retirement.latest() <= unit_.time() + run_.chip.l2.latency + run_.chip.scalar.memory_access)
    stop_runaway(Runaway::Kind::Polls);
  watchdog_.note_work();
}

void KernelContext::issue_sync(const isa::Sync& sync, const CallOrigin& origin) {
  unit_.charge_call();
  issue_sync(run_.descriptors.of(sync, origin, core_.kind()));
}

void KernelContext::issue_sync(const Descriptor& descriptor) {
  const isa::Sync& sync = descriptor.label->sync;
  if (sync.kind == SyncKind::WaitCores) watchdog_.note_wait_for_others(core_);
  const bool meets_others =
      sync.kind == SyncKind::WaitCores || sync.kind == SyncKind::SignalCores || sync.kind == SyncKind::StoreSignal;
  if (meets_others && watchdog_.follows_one_core()) return;  // no other core runs to answer it

  const auto report = [&](const models::SyncProblem& misuse) {
    const models::Ticket dropped{&descriptor, unit_.take_id(isa::Pipe::Scalar)};
    run_.caught_up_monitor().on_flag_misuse(operation_of(dropped).event, misuse.problem, misuse.fix);
  };
  if (!descriptor.is_plain) return report(*descriptor.misuse);
  if (sync.kind == SyncKind::GetBuffer || sync.kind == SyncKind::ReleaseBuffer) {
    if (const std::optional<models::SyncProblem> misuse = unit_.mutexes->check_pairing(sync)) return report(*misuse);
  }
  const models::Ticket ticket{&descriptor, unit_.take_id(descriptor.pipe)};
  if (monitor_.wants_every_call() && !run_.caught_up_monitor().admit(operation_of(ticket))) return;
  unit_.issue(ticket);
  if (compiler_syncs_) compiler_syncs_->note_sync(sync);

  // A library that the kernel now calls may read the results unannounced.
  const bool has_waited_for_pipes =
      descriptor.pipe == isa::Pipe::Scalar && (sync.kind == SyncKind::WaitFlag || sync.kind == SyncKind::Barrier);
  if (has_waited_for_pipes && run_.values.are_computed()) run_.finish_values();
}

void KernelContext::check_modes_left_set() {
  for (const isa::Problem& problem : configuration_->modes_left_set())
    run_.caught_up_monitor().on_problem(mode_setter_, problem);
}

}  // namespace ascsim::sim
