#include "models/process.hpp"

#include <utility>

// The library refers to this entry point, though ascsim starts the simulation from its own main().
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace ascsim::models {
namespace {

sc_core::sc_time duration(Cycles cycles) { return sc_core::sc_time::from_value(static_cast<uint64_t>(cycles.count())); }

}  // namespace

Process::Process(const sc_core::sc_module_name& name, const Clock& clock, size_t stack_bytes)
    : sc_module(name), clock_(clock) {
  SC_THREAD(thread);
  set_stack_size(stack_bytes);
}

void Process::abandon() {
  abandoned_ = true;
  wake_.notify(sc_core::SC_ZERO_TIME);
}

void Process::sleep() {
  asleep_ = true;
  wait(wake_);
  asleep_ = false;
  if (std::exchange(abandoned_, false)) throw Abandoned{};
}

void Process::sleep_until(Cycles time) {
  if (time > now()) wait(duration(time - now()));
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
    }
  }
}

}  // namespace ascsim::models
