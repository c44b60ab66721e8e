// The latest products and stores on each core's L0C, to say where the two sides of the unit flag do not match.
#pragma once

#include <map>

#include "models/launch.hpp"
#include "sim/checks/findings.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

class UnitFlagLedger {
 public:
  struct Step {
    models::Event event;
    isa::Region region;
    isa::UnitFlag flag;

    // "TMATMUL_ACC with AccPhase::Partial"
    std::string describe() const;
  };

  // Without `findings` it only remembers.
  explicit UnitFlagLedger(Findings* findings) : findings_(findings) {}

  // For work on the cube and on FixPipe.
  void on_effect(const Operation& operation);
  void on_launch_end(const std::vector<models::Unclaimed>& unclaimed) const;

  // The pipe's last step that covered the byte; null if there is none.
  const Step* last_at(models::CoreId core, isa::Pipe pipe, int64_t address) const;

 private:
  Findings* findings_;
  std::map<std::pair<models::CoreId, isa::Pipe>, std::vector<Step>> steps_;  // one for each region
};

}  // namespace ascsim::sim
