#include "models/clock.hpp"

#include <sysc/kernel/sc_spawn.h>

// The library refers to this entry point, though ascsim starts the simulation from its own main().
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace ascsim::models {

void Alarm::set(Cycles time) {
  if (!event_) {
    event_ = std::make_unique<sc_core::sc_event>();
    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.dont_initialize();
    options.set_sensitivity(event_.get());
    const auto ring = [this] {
      clock_.catch_up();
      ring_();
    };
    sc_core::sc_spawn(ring, nullptr, &options);
  }
  event_->notify(clock_.time_until(time));
}

}  // namespace ascsim::models
