// A module on its own, reached through ports alone. SystemC elaborates once, so each rig is built before main().
#pragma once

#include <vector>

#include "models/chip.hpp"
#include "tests/models/round_chip.hpp"

namespace ascsim::test {

using models::Cycles;

struct CountingWaiter final : models::Waiter {
  void wake() override { ++wakes; }

  int wakes = 0;
};

class Rig : public sc_core::sc_module {
 public:
  explicit Rig(const sc_core::sc_module_name& name) : sc_module(name) {}

  // At cycle 0 of a round chip.
  void reset(Settings changes = {}, std::string_view base = "910b1") {
    models::Chip::get();  // it ends the elaboration
    chip = round_chip(changes, base);
    clock.set({});
  }

  void simulate() {
    sc_core::sc_start();
    clock.catch_up();
  }

  models::Clock clock;
  models::ChipSpec chip;
};

// Never destroyed, like the chip.
template <typename AnyRig>
AnyRig& build_rig(const char* name) {
  return *new AnyRig(name);
}

}  // namespace ascsim::test
