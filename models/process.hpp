// The little of SystemC that the modules need: a thread that sleeps until a cycle, or until it is woken.
#pragma once

#define SC_ALLOW_DEPRECATED_IEEE_API  // SystemC 2 needs the SC_HAS_PROCESS that 3 warns of
#include <sysc/kernel/sc_event.h>
#include <sysc/kernel/sc_module.h>
#include <sysc/kernel/sc_simcontext.h>

#include "models/cycles.hpp"

namespace ascsim::models {

// One tick of SystemC's time is one cycle, whatever the chip's clock.
class Clock {
 public:
  Cycles now() const { return ticks() - origin_; }
  // SystemC's time cannot be turned back, so each launch says what cycle it is.
  void set(Cycles now) { origin_ = ticks() - now; }

 private:
  static Cycles ticks() { return Cycles(static_cast<int64_t>(sc_core::sc_time_stamp().value())); }

  Cycles origin_;
};

class Process : public sc_core::sc_module {
 public:
  // Callers check their condition again after every wake, so a needless one does no harm.
  void wake() {
    if (asleep_) wake_.notify();
  }

  // Makes the present sleep throw Abandoned. Called between runs of the simulation.
  void abandon();

 protected:
  struct Abandoned {};

  // Values and listeners run on whichever unit retires an instruction. Pages are touched only as they are used.
  static constexpr size_t kSmallStack = size_t{256} << 10;
  static constexpr size_t kKernelStack = size_t{1} << 20;

  Process(const sc_core::sc_module_name& name, const Clock& clock, size_t stack_bytes);

  // The thread's body. It is entered again after it returns or is abandoned.
  virtual void run() = 0;

  Cycles now() const { return clock_.now(); }
  void sleep();
  void sleep_until(Cycles time);
  // Returns in the same cycle, once every process that can run in it has run.
  void let_others_run() { wait(sc_core::SC_ZERO_TIME); }
  // Replaces any wake that was planned before.
  void wake_at(Cycles time);

 private:
  SC_HAS_PROCESS(Process);
  [[noreturn]] void thread();

  const Clock& clock_;
  sc_core::sc_event wake_;
  bool asleep_ = false;
  bool abandoned_ = false;
};

}  // namespace ascsim::models
