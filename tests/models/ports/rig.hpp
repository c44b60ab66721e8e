// A module on its own, reached through ports alone.
#pragma once

#include "models/dispatcher.hpp"
#include "tests/models/round_chip.hpp"

namespace ascsim::test {

using models::Cycles;

struct CountingWaiter final : models::Waiter {
  void wake() override { ++wakes; }

  int wakes = 0;
};

class Rig : public sc_core::sc_module {
 public:
  Rig(const sc_core::sc_module_name& name, models::ChipSpec spec) : sc_module(name), chip(std::move(spec)) {}

  void simulate() {
    sc_core::sc_start();
    clock.catch_up();
  }

  models::Clock clock;
  models::ChipSpec chip;
};

// At cycle 0 of a round chip. It is never destroyed, as SystemC does not take modules down.
template <typename AnyRig>
AnyRig& build_rig(Settings changes = {}, std::string_view base = "910b1") {
  static auto& built = *new std::vector<AnyRig*>;
  const models::Context context;
  AnyRig& rig = *built.emplace_back(new AnyRig("rig", round_chip(changes, base)));
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  return rig;
}

}  // namespace ascsim::test
