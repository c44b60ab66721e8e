// How the scalar unit issues the machine instructions that a call becomes.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ascsim/machine/reorder.hpp"
#include "models/units/scalar.hpp"

namespace ascsim::models {

void Scalar::issue_call(const isa::Invocation& call, const CallOrigin& origin) {
  isa::Forms& forms = core_.chip.forms;
  isa::SharedForm form = forms.of(call, configuration_);
  // A scalar may be what the unit has just read, and so may an address. The instruction cannot leave without it.
  const uint64_t before = sequence_;
  if (call.has_scalar()) scalar_reads_done_ = before;

  CallInIssue issuing{call, origin, form->name};
  if (form->is_steered) {
    form = forms.follow(call, configuration_, [&](std::span<const isa::Step> steps, void* result) {
      issuing.result = result;
      issue_steps(steps, issuing);
      scalar_reads_done_ = sequence_;
      issuing.has_guessed = !core_.chip.launch->compute_values;
    });
  }
  if (issuing.has_guessed) account_for_guesses(*form, issuing);
  if (form->error || !form->problems.empty()) report(*form, origin);
  issuing.result = call.result();
  issue_steps(form->steps, issuing);
  charge_inner_issue(form->last_register_writes);

  if (call.definition().layout.global) scalar_reads_done_ = std::max(scalar_reads_done_, before);
  if (form->after == configuration_) return;
  if (!form->after->has_modes_of(*configuration_)) mode_setter_ = event_of(form->name, origin);
  configuration_ = form->after;
}

// Without values, a call that is steered by them goes by made-up ones. Nothing later may rely on those.
void Scalar::account_for_guesses(const isa::Form& form, const CallInIssue& call) {
  if (&call.invocation.definition() == isa::ops::address_list_load.untyped) {
    refuse(event_of(call.name, call.origin), "reads addresses, and --timing-only computes none; drop the option",
           RequestError::Kind::NeedsValues);
  }
  for (const isa::Plan& plan : form.reach) {
    isa::Region region = plan.footprint.front();
    if (region.space != isa::Space::Gm || region.access == isa::Access::Read) continue;
    region.move_by(call.invocation.global());
    core_.chip.launch->monitor->on_values_skipped(region);
  }
}

void Scalar::issue_steps(std::span<const isa::Step> steps, CallInIssue& call) {
  void* const result = call.result;
  for (const isa::Step& step : steps) {
    charge_inner_issue(step.register_writes);
    std::exchange(call.has_begun, true) ? charge_inner_issue(1) : charge_issue();
    call.result = &step == &steps.back() ? result : nullptr;
    if (const auto* part = std::get_if<isa::SharedPart>(&step.what)) {
      issue_part(*part, call);
    } else {
      isa::Sync sync = std::get<isa::Sync>(step.what);
      sync.site = {call.origin.site.file, call.origin.site.line};
      issue_sync(sync, call.origin);
    }
  }
}

void Scalar::issue_part(const isa::SharedPart& part, const CallInIssue& call) {
  Operation& operation = new_call(EventKind::Work, call.origin);
  operation.event.name = call.name;
  operation.event.part = part.get();
  operation.part = part;
  operation.global = call.invocation.global();
  operation.bypasses_l2 = call.invocation.bypasses_l2();
  operation.result = call.result;
  operation.scalar_reads_done = scalar_reads_done_;
  const isa::Footprint* footprint = &part->footprint;
  if (part->reaches_global_memory) {
    footprint = &(operation.bound_footprint = part->footprint);
    for (isa::Region& region : operation.bound_footprint) {
      if (region.space != isa::Space::Gm) continue;
      region.move_by(operation.global);
      if (call.has_guessed) region.role = isa::Role::Indexed;
    }
  }
  operation.event.footprint = {footprint->data(), footprint->size()};
  if (!prepare(operation)) return core_.chip.retirement.discard(operation);

  watch(operation);
  if (part->pipe == isa::Pipe::Scalar) return access_memory(operation, call.result == call.invocation.result());

  enqueue(operation, part->pipe);
}

Event Scalar::event_of(std::string_view name, const CallOrigin& origin) const {
  return {.id = {core_.id, isa::Pipe::Scalar, sequence_},
          .block = registers_.block_idx,
          .name = name,
          .site = origin.site,
          .place = origin.place,
          .begin = time_};
}

void Scalar::report(const isa::Form& form, const CallOrigin& origin) {
  Monitor& monitor = *core_.chip.launch->monitor;
  const Event call = event_of(form.name, origin);
  for (const isa::Problem& problem : form.problems) monitor.on_problem(call, problem);
  if (!form.error) return;
  charge_issue();
  monitor.on_operand_error(call, *form.error);
}

void Scalar::check_modes_left_set() {
  for (const isa::Problem& problem : configuration_->modes_left_set())
    core_.chip.launch->monitor->on_problem(mode_setter_, problem);
}

void Scalar::watch(const Operation& operation) {
  Watchdog& watchdog = core_.chip.watchdog;
  const auto footprint = operation.footprint();
  const auto* scalar = std::get_if<isa::ScalarWork>(&operation.part->work);
  if (footprint.empty()) {
    has_flushed_ = has_flushed_ || (scalar != nullptr && scalar->waits_for_l2);
    return;
  }
  for (const isa::Region& region : footprint) {
    if (region.space == isa::Space::Gm) watchdog.note_global_access(region.base, region.access != isa::Access::Read);
  }
  // An ordinary loop may read its bound again on every pass, but it does not look past the cache.
  const bool looks_afresh = std::exchange(has_flushed_, false) || (scalar != nullptr && scalar->may_poll);
  const bool polls = looks_afresh && scalar != nullptr && footprint[0].space == isa::Space::Gm &&
                     footprint[0].access == isa::Access::Read;
  if (polls) watchdog.note_wait_for_others(core_.id);
  const int64_t polled = polls ? footprint[0].base : 0;
  if (std::exchange(last_polled_, polled) != polled || !polls) return watchdog.note_work();
  if (!watchdog.is_one_poll_too_many(core_.id)) return;

  // A long instruction of another core may yet lead to the answer.
  if (core_.chip.retirement.latest() <= time_ + spec().l2.latency + spec().scalar.memory_access) {
    stop_runaway(Runaway::Kind::Polls);
  }
  watchdog.note_work();
}

// Says whether the part may run.
bool Scalar::prepare(Operation& operation) {
  operation.memory = &core_.memory;
  operation.has_values = core_.chip.launch->compute_values;

  const isa::CoreKind kind = core_.id.kind();
  const auto is_elsewhere = [&](const isa::Region& region) {
    return region.owner == isa::Owner::Issuer && !has_buffer(kind, region.space);
  };
  if (!has_pipe(kind, operation.part->pipe) || std::ranges::any_of(operation.footprint(), is_elsewhere)) {
    refuse(operation.event, fmt::format("cannot run on a {} core with these tiles; choose the core with "
                                        "--cce-aicore-arch, or in a mixed kernel keep it under #ifdef {}",
                                        name_of(kind), kind == isa::CoreKind::Cube ? "__DAV_VEC__" : "__DAV_CUBE__"));
  }
  const auto* move = std::get_if<isa::MoveWork>(&operation.part->work);
  if (move != nullptr && spec().paths[isa::index_of(move->path)].bytes_per_cycle == 0) {
    refuse(operation.event, fmt::format("needs a data path that {} lacks", spec().name));
  }
  const auto is_foreign = [](const isa::Region& region) { return region.owner != isa::Owner::Issuer; };
  if (!(core_.chip.launch->cube && core_.chip.launch->vector) &&
      std::ranges::any_of(operation.footprint(), is_foreign)) {
    refuse(operation.event, "reaches a core that this launch does not use; build the kernel for both kinds of core");
  }
  operation.event.id.pipe = operation.part->pipe;
  return operation.monitor->admit(operation);
}

}  // namespace ascsim::models
