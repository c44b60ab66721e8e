// The little of SystemC that the modules need: a thread that sleeps until a cycle, or until what it awaits has changed.
#pragma once

#include <sysc/kernel/sc_event.h>
#include <sysc/kernel/sc_module.h>
#include <sysc/kernel/sc_simcontext.h>

#include <algorithm>

#include "models/cycles.hpp"

namespace ascsim::models {

// One tick of SystemC's time is one cycle, whatever the chip's clock.
class Clock {
 public:
  Cycles now() const { return now_; }
  // SystemC's time cannot be turned back, so each launch says what cycle it is.
  void set(Cycles now) {
    origin_ = ticks() - now;
    now_ = now;
  }
  // For whoever SystemC has just resumed.
  void catch_up() { now_ = ticks() - origin_; }

 private:
  static Cycles ticks() { return Cycles(static_cast<int64_t>(sc_core::sc_time_stamp().value())); }

  Cycles origin_;
  Cycles now_;
};

// A switch between threads costs more than most instructions do. So a sleeper names what it awaits, by its address,
// and a waker names the cycle from which it is of use.
class Process : public sc_core::sc_module {
 public:
  void wake(const void* changed, Cycles from = {}) {
    if (awaited_ == changed) resume_at(std::max(from, earliest_wake_));
  }
  // Of the present sleep, or else of the last.
  Cycles earliest_wake() const { return earliest_wake_; }

  // Makes the present sleep throw Abandoned. Called between runs of the simulation.
  void abandon();

 protected:
  struct Abandoned {};

  // Values and listeners run on whichever unit retires an instruction. Pages are touched only as they are used.
  static constexpr size_t kSmallStack = size_t{256} << 10;
  static constexpr size_t kKernelStack = size_t{1} << 20;

  Process(const sc_core::sc_module_name& name, Clock& clock, size_t stack_bytes);

  // Makes the thread, unless it exists. A run pays only for the units that it uses.
  void start_thread();
  // The thread's body. It is entered again after it returns or is abandoned.
  virtual void run() = 0;

  Cycles now() const { return clock_.now(); }
  // Callers check their condition again afterwards.
  void await(const void* change, Cycles earliest = {});
  void sleep_until(Cycles time) {
    if (time > now()) sleep_for(time - now());
  }
  // Returns in the same cycle, once every process that can run in it has run.
  void let_others_run() { wait(sc_core::SC_ZERO_TIME); }
  // Ends any sleep at that time, and replaces a wake that was planned before.
  void wake_at(Cycles time);

 private:
  [[noreturn]] void thread();
  void resume_at(Cycles time);
  void sleep_for(Cycles cycles);

  Clock& clock_;
  const void* awaited_ = nullptr;
  Cycles earliest_wake_;
  bool abandoned_ = false;
  bool has_thread_ = false;
  sc_core::sc_event wake_;
  size_t stack_bytes_;
};

}  // namespace ascsim::models
