// What the scalar unit and the pipes share: a clock of their own, the syncs, and the record of each instruction.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "models/launch.hpp"
#include "models/log.hpp"
#include "models/sync/buffer_mutexes.hpp"
#include "models/sync/ffts.hpp"
#include "models/sync/flag_bank.hpp"
#include "models/units/jitter.hpp"

namespace ascsim::models {

// What a unit is built with.
struct UnitPlace {
  Clock& clock;
  const ChipSpec& chip;
  CoreId core;
};

class Unit : public sc_core::sc_module, public Waiter {
 public:
  sc_core::sc_port<LogIf> log{"log"};
  sc_core::sc_port<FlagIf> flags{"flags"};
  sc_core::sc_port<MutexIf> mutexes{"mutexes"};
  sc_core::sc_port<CrossCoreIf> cross_core{"cross_core"};

  virtual void begin_launch(std::optional<uint64_t> jitter_seed);

  // These are for a launch in which nothing can move any more.
  virtual std::optional<Blocked> blocked() const;
  virtual void abandon() = 0;
  virtual Cycles last_activity() const { return std::max(now_, drained_at_); }

 protected:
  Unit(const sc_core::sc_module_name& name, const UnitPlace& place, isa::Pipe pipe);

  // Whether SystemC's time has reached the unit's own. If not, the unit is woken when it has.
  virtual bool is_in_present() = 0;

  void start(const Ticket& ticket);
  // False if the sync has to wait for another unit. It is tried again when this one is woken.
  bool try_sync();
  // Logs the running instruction, which is complete at `done`.
  void finish(Cycles done);
  void cut_off();

  Doing doing(Activity::Kind kind = Activity::Kind::Pipe, Limit limit = Limit::Own) const {
    return {&running_.label(), lane_, kind, limit};
  }

  Clock& clock_;
  const ChipSpec& chip_;
  const uint16_t lane_;
  bool is_running_ = false;
  Cycles now_;         // never behind SystemC's while the unit has work
  Cycles drained_at_;  // when all that it has started will be complete
  Cause free_;         // why the unit could not go on sooner
  Cause drained_;
  ShortId latest_;  // its last instruction that took time
  record::Finished running_;
  Jitter jitter_;

 private:
  Signal signal_after_earlier_work(Activity::Kind kind) const;
  void receive(const Signal& signal);
  bool set_flag();
  bool wait_flag();
  bool signal_cores();
  bool wait_for_cores();
  bool wait_for_releases();
  bool release_buffer();
  void pass_barrier();
};

}  // namespace ascsim::models
