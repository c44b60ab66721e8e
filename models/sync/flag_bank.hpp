// The flags between the pipes of one core: a bit for each source, destination and id.
#pragma once

#include <array>
#include <vector>

#include "models/clock.hpp"
#include "models/sync/signal.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::models {

// A flag has one pipe that raises it and one that lowers it, and they take turns. So either may be ahead of the other.
class FlagIf : public virtual sc_core::sc_interface {
 public:
  struct Change {
    Signal signal;  // who changed the flag, and why it was no sooner
    Cycles time;    // the other pipe sees it from this time on
  };

  // `flag` is a flag_number(). The change that gave the flag that value, or null while it has the other.
  virtual Change* await(size_t flag, bool raised, Waiter& waiter) = 0;
  virtual void flip(size_t flag, Change change) = 0;
};

class FlagBank final : public sc_core::sc_module, public FlagIf {
 public:
  explicit FlagBank(const sc_core::sc_module_name& name) : sc_module(name) {}

  void begin_launch() {
    used_.clear();
    places_.assign(kFlagsOfCore, 0);
  }

  Change* await(size_t flag, bool raised, Waiter& waiter) override {
    Flag& state = state_of(flag);
    if (state.is_raised == raised) return &state.last;
    state.waiter = &waiter;
    return nullptr;
  }

  void flip(size_t flag, Change change) override {
    Flag& state = state_of(flag);
    state.is_raised = !state.is_raised;
    state.last = std::move(change);
    wake_and_forget(state.waiter);
  }

 private:
  struct Flag {
    Change last;
    Waiter* waiter = nullptr;
    bool is_raised = false;
  };

  Flag& state_of(size_t flag) {
    if (places_[flag] == 0) {
      used_.emplace_back();
      places_[flag] = static_cast<uint16_t>(used_.size());
    }
    return used_[places_[flag] - 1U];
  }

  // A kernel uses few flags, and those stay close together in the host's cache.
  std::vector<Flag> used_;
  std::vector<uint16_t> places_;  // each flag's place in that list, counted from 1
};

}  // namespace ascsim::models
