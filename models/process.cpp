#include "models/process.hpp"

#include <sysc/kernel/sc_spawn.h>

#include <new>
#include <utility>

#include "models/memory/mapping.hpp"

// The library refers to this entry point, though ascsim starts the simulation from its own main().
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace ascsim::models {
namespace {

sc_core::sc_time duration(Cycles cycles) { return sc_core::sc_time::from_value(static_cast<uint64_t>(cycles.count())); }

}  // namespace

Process::Process(const sc_core::sc_module_name& name, Clock& clock, size_t stack_bytes)
    : sc_module(name), clock_(clock), stack_bytes_(stack_bytes) {}

void Process::start_thread() {
  if (has_thread_) return;
  // SystemC cannot go on after it has failed to get a stack, so the room is tried first.
  map_memory(Bytes(static_cast<int64_t>(2 * stack_bytes_)));
  has_thread_ = true;
  sc_core::sc_spawn_options options;
  options.set_stack_size(static_cast<int>(stack_bytes_));
  options.set_sensitivity(&wake_);
  sc_core::sc_spawn([this] { thread(); }, nullptr, &options);
}

void Process::abandon() {
  abandoned_ = true;
  wake_.notify(sc_core::SC_ZERO_TIME);
}

void Process::await(const void* change, Cycles earliest) {
  awaited_ = change;
  earliest_wake_ = earliest;
  wait();
  clock_.catch_up();
  awaited_ = nullptr;
  if (std::exchange(abandoned_, false)) throw Abandoned{};
}

void Process::resume_at(Cycles time) {
  awaited_ = nullptr;
  time > now() ? wake_.notify(duration(time - now())) : wake_.notify();
}

void Process::sleep_for(Cycles cycles) {
  wake_.notify(duration(cycles));
  wait();
  clock_.catch_up();
}

void Process::wake_at(Cycles time) {
  wake_.cancel();
  wake_.notify(duration(time - now()));
}

void Process::thread() {
  for (;;) {
    try {
      run();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the body starts afresh
    } catch (const MappingRefused&) {
      // The simulation cannot go on without this unit, so it ends as it does after a failed `new`.
      if (const std::new_handler out_of_memory = std::get_new_handler()) out_of_memory();
      throw;
    }
  }
}

}  // namespace ascsim::models
