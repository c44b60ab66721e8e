#include "models/chip.hpp"

#include <cstdlib>

#include "models/crash_guard.hpp"
#include "models/dispatcher.hpp"
#include "models/host_stack.hpp"
#include "models/look_ahead.hpp"
#include "models/spin_guard.hpp"

namespace ascsim::models {
namespace {

constexpr size_t kCoreCount = size_t{kMaxAiCores} * kCoresPerAiCore;

class Chip : public sc_core::sc_module {
 public:
  explicit Chip(const sc_core::sc_module_name& name)
      : sc_module(name),
        global_memory_("global_memory", state_.clock, state_.spec, kCoreCount * isa::kPipeCount),
        dispatcher_("dispatcher", state_, cores_) {
    state_.global_memory = &global_memory_;
    for (int ai_core = 0; ai_core < kMaxAiCores; ++ai_core) {
      for (int part = 0; part < kCoresPerAiCore; ++part) {
        const std::string core_name = "core" + std::to_string(ai_core) + "_" + std::to_string(part);
        cores_.push_back(std::make_unique<Core>(core_name.c_str(), state_, CoreId{ai_core, part}));
      }
    }
  }

  void configure(const ChipSpec& spec) {
    state_.spec = spec;
    if (state_.forms.architecture() != spec.architecture) state_.forms = isa::Forms(spec.architecture);
    for (const auto& core : cores_) core->release_buffers();
  }

  LaunchResult run(const Launch& launch) {
    const ChipSpec& spec = state_.spec;
    state_.launch = &launch;
    state_.refusal.reset();
    state_.crash.reset();
    state_.runaway.reset();
    state_.watchdog.begin_launch(launch.runaway_limit);
    state_.program_memory.begin_launch(launch.arguments);
    state_.clock.set(launch.begin);
    state_.retirement.begin_launch(static_cast<size_t>(spec.cores) * kCoresPerAiCore, launch.listeners);
    state_.cross_core.begin_launch(launch.blocks, launch.blocks * (launch.cube ? 2 : 1));
    global_memory_.begin_launch(*launch.l2);
    const std::vector<Core*> used = dispatcher_.begin_launch();
    prefer_huge_pages_for_heap();  // after the threads have their stacks, which are mostly never touched

    const CrashGuard guard(Scalar::escape_from_kernel);
    const SpinGuard spin_guard(state_.watchdog.spin_period(), Scalar::escape_if_spinning);
    // This returns when no event is left: either the launch is over or everyone waits.
    simulate();
    if (state_.watchdog.is_following())
      end_rehearsal_with(state_.runaway ? LookAhead::kEndless : state_.watchdog.calls_to_get_on());

    LaunchResult result{.end = dispatcher_.last_finish().time(),
                        .unstarted_blocks = dispatcher_.unstarted_blocks(),
                        .runaway = state_.runaway,
                        .crash = state_.crash,
                        .refusal = state_.refusal};
    for (const Core* core : used) result.cores.push_back(core->id());
    Cause ending = dispatcher_.last_finish();
    if (dispatcher_.all_finished()) {
      for (const Core* core : used) core->collect_unclaimed(result.unclaimed);
      result.untaken = state_.cross_core.untaken();
    } else {
      for (const Core* core : used) core->collect_blocked(result.deadlocked);
      // Let work that is in flight land, so that the unfinished waits reach the end of the timeline.
      result.end = std::max(state_.clock.now(), state_.retirement.latest());
      for (Core* core : used) result.end = std::max(result.end, core->scalar().earliest_wake());
      state_.clock.set(result.end);
      for (Core* core : used) ending.take_if_later(core->scalar().core_drained());
      ending = ending.then({.kind = Activity::Kind::Hang, .name = "hang"}, std::max(result.end, ending.time()));
      for (Core* core : used) core->abandon();
      simulate();
    }
    state_.retirement.retire_before(Cycles(INT64_MAX));
    state_.retirement.finish_values();
    Scalar::leave_kernel_code();
    const std::vector<PathStep> critical_path = ending.steps(result.end);
    for (Listener* listener : launch.listeners) listener->on_launch_end(critical_path);
    return result;
  }

 private:
  void simulate() {
    sc_core::sc_start();
    show_host_stack_to_sanitizer();
    state_.clock.catch_up();
  }

  ChipState state_;
  std::vector<std::unique_ptr<Core>> cores_;
  GlobalMemory global_memory_;
  Dispatcher dispatcher_;
};

Chip& the_chip() {
  // Never destroyed: SystemC does not take its modules down once a simulation has run.
  static Chip* const kChip = [] {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
    auto* chip = new Chip("chip");
    sc_core::sc_start(sc_core::SC_ZERO_TIME);  // ends the elaboration
    return chip;
  }();
  return *kChip;
}

}  // namespace

void configure_chip(const ChipSpec& spec) { the_chip().configure(spec); }

LaunchResult run_on_chip(const Launch& launch) { return the_chip().run(launch); }

}  // namespace ascsim::models
