#include "sim/kernel_context/execution.hpp"

#include "isa/machine/problem.hpp"
#include "models/chip.hpp"
#include "sim/huge_pages.hpp"
#include "sim/kernel_context/crash_guard.hpp"
#include "sim/kernel_context/host_stack.hpp"
#include "sim/kernel_context/kernel_context.hpp"
#include "sim/kernel_context/look_ahead.hpp"
#include "sim/kernel_context/spin_guard.hpp"

namespace ascsim::sim {
namespace {

using models::Chip;

// They are kept from one launch to the next.
isa::Forms& forms_for(isa::Architecture architecture) {
  static auto& forms = *new isa::Forms(architecture);
  if (forms.architecture() != architecture) forms = isa::Forms(architecture);
  return forms;
}

}  // namespace

void configure_chip(const models::ChipSpec& spec) { Chip::configure(spec); }

Execution::Execution(const Launch& its_launch)
    : launch(its_launch),
      chip(Chip::get().spec()),
      forms(forms_for(chip.architecture)),
      descriptors(launch, chip),
      memories(static_cast<size_t>(chip.cores) * models::kCoresPerAiCore, {chip.architecture}),
      contexts(memories.size()),
      values(launch.compute_values, *launch.memory, *launch.monitor),
      retirement(memories, *launch.monitor, values, launch.listeners, launch.watchers),
      pages([this](std::span<const models::Record> records, models::Cycles now) { retirement.read(records, now); }) {
  watchdog.begin_launch(launch.runaway_limit);
  program_memory.begin_launch(launch.arguments);
  for (size_t core = 0; core < memories.size(); ++core) {
    const isa::CoreMemory* cube = &memories[core - core % models::kCoresPerAiCore];
    memories[core].ai_core = {cube, cube + 1, cube + 2};
  }
}

Execution::~Execution() = default;

LaunchResult Execution::run_to_end() {
  const CrashGuard crash_guard(KernelContext::escape_from_kernel);
  const SpinGuard spin_guard(watchdog.spin_period(), KernelContext::escape_if_spinning);
  models::JobResult ending =
      Chip::get().run({.kernel = *this,
                       .log = pages,
                       .l2 = *launch.l2,
                       .uses_cube = launch.cube.has_value(),
                       .uses_vector = launch.vector.has_value(),
                       .vectors_per_cube = launch.is_mixed() && launch.cube->is_one_to_one ? 1 : 2,
                       .blocks = launch.blocks,
                       .begin = launch.begin,
                       .jitter_seed = launch.jitter_seed});
  show_host_stack_to_sanitizer();
  KernelContext::leave_kernel_code();
  if (watchdog.is_following()) end_rehearsal_with(failure.runaway ? LookAhead::kEndless : watchdog.calls_to_get_on());

  pages.catch_up(Chip::get().take_written_records(), models::Cycles(INT64_MAX));
  values.end_launch();
  for (models::Listener* listener : launch.listeners) listener->on_launch_end(ending.critical_path);
  return {std::move(ending), failure, first_read, compiler_syncs.list()};
}

models::Kernel::Exit Execution::run(models::Scalar& unit, const isa::CoreRegisters& registers) {
  prefer_huge_pages_for_heap();  // now that the threads have their stacks, which are mostly never touched
  const size_t core = unit.core().index();
  try {
    if (!contexts[core]) contexts[core] = std::make_unique<KernelContext>(*this, unit, memories[core]);
  } catch (const models::MappingRefused& refused) {
    if (!failure.refusal) failure.refusal = refused;
    return {.last_call = &descriptors.label_of(descriptors.origin_like({}), "issue")};
  }
  return contexts[core]->run_block(registers);
}

std::vector<isa::Region::Extent> Execution::indexed_runs(const models::Ticket& running) {
  std::vector<isa::Region::Extent> runs;
  if (!values.are_computed() || !running.part().list_indexed) return runs;
  finish_values();
  try {
    running.part().list_indexed(memories[running.id.full().core.index()].for_call(running.operand, nullptr), runs);
  } catch (const isa::OperandError&) {  // NOLINT(bugprone-empty-catch): computing the values reports the bad index
  }
  for (isa::Region::Extent& run : runs) run = {run.first + running.operand, run.end + running.operand};
  return runs;
}

void Execution::catch_up() { pages.catch_up(Chip::get().take_written_records(), Chip::get().now()); }

Monitor& Execution::caught_up_monitor() {
  catch_up();
  return *launch.monitor;
}

void Execution::finish_values() {
  catch_up();
  values.finish();
}

void Execution::bound_memory() {
  if (descriptors.is_full()) drop_unused_descriptors();
  if (!models::Cause::is_crowded()) return;
  catch_up();
  models::Cause::fold([&](models::CoreId core, models::Cycles time) {
    return std::ranges::any_of(retirement.listeners(),
                               [&](const auto* listener) { return listener->draws(core, time); });
  });
}

void Execution::drop_unused_descriptors() {
  finish_values();
  models::InstructionSet in_use;
  Chip::get().list_queued(in_use);
  retirement.list_unretired(in_use);
  values.list_skipped(in_use);
  for (const auto& context : contexts) {
    if (context) in_use.insert(context->instruction_in_issue());
  }
  descriptors.drop_calls_but(in_use);
}

}  // namespace ascsim::sim
