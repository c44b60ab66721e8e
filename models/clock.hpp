// Time as the modules see it. A unit works ahead of SystemC on a clock of its own, and stamps what it does with that.
#pragma once

#include <sysc/communication/sc_interface.h>
#include <sysc/communication/sc_port.h>
#include <sysc/kernel/sc_event.h>
#include <sysc/kernel/sc_module.h>
#include <sysc/kernel/sc_simcontext.h>

#include <functional>
#include <memory>
#include <utility>

#include "models/cycles.hpp"

namespace ascsim::models {

// SystemC lets a context build its modules only once, and never takes them down. So each set of modules gets a context
// of its own, which is entered as it is made.
class Context {
 public:
  Context() { enter(); }
  void enter() const { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_; }

 private:
  sc_core::sc_simcontext* context_ = new sc_core::sc_simcontext;
};

// SystemC's time, before which nothing more can happen. One tick is one cycle, whatever the chip's frequency.
class Clock {
 public:
  Cycles now() const { return now_; }
  sc_core::sc_time time_until(Cycles time) const {
    return sc_core::sc_time::from_value(static_cast<uint64_t>((time - now_).count()));
  }

  // SystemC's time cannot be turned back, so each launch says what cycle it is.
  void set(Cycles now) {
    origin_ = ticks() - now;
    now_ = now;
  }
  // A process calls this when SystemC has just resumed it.
  void catch_up() { now_ = ticks() - origin_; }

 private:
  static Cycles ticks() { return Cycles(static_cast<int64_t>(sc_core::sc_time_stamp().value())); }

  Cycles origin_;
  Cycles now_;
};

// A module that cannot answer a call yet remembers the caller, and wakes it when it should ask again.
class Waiter {
 public:
  virtual void wake() = 0;

 protected:
  ~Waiter() = default;
};

inline void wake_and_forget(Waiter*& waiter) {
  if (waiter != nullptr) std::exchange(waiter, nullptr)->wake();
}

// A method process that runs at a chosen cycle. It is spawned at first use, so a run pays only for the units it uses.
class Alarm {
 public:
  Alarm(Clock& clock, std::function<void()> ring) : clock_(clock), ring_(std::move(ring)) {}

  // If it is set twice, the earlier time stays. Set to the present cycle, it rings after all else in that cycle.
  void set(Cycles time);

 private:
  Clock& clock_;
  std::function<void()> ring_;
  std::unique_ptr<sc_core::sc_event> event_;
};

}  // namespace ascsim::models
