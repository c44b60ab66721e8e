// Shows one launch to every check.
#pragma once

#include "sim/checks/memory/fractal_pitches.hpp"
#include "sim/checks/memory/garbage.hpp"
#include "sim/checks/memory/operand_checks.hpp"
#include "sim/checks/races/races.hpp"
#include "sim/checks/sync/unit_flag_ledger.hpp"
#include "sim/kernel_context/launch.hpp"
#include "sim/monitor.hpp"

namespace ascsim::sim {

inline int64_t runaway_limit_of(const RunOptions& options) {
  return static_cast<int64_t>(options.runaway_limit.value_or(kDefaultRunawayLimit));
}

// What the checks keep from one launch to the next.
struct RunChecks {
  explicit RunChecks(const RunOptions& run_options) : options(run_options) {}

  const RunOptions& options;
  Places places;
  Findings findings{options, places};
  Findings imprecise_calls{options, places};  // advice, which is given at the end
  Redundancy redundancy;
  Polls polls;
};

class LaunchChecks : public Monitor {
 public:
  LaunchChecks(const models::ChipSpec& chip, DeviceMemory& memory, const Launch& launch, RunChecks& run);

  // Reports what can be judged only at the end.
  void conclude(const LaunchResult& result, std::string_view kernel);

  bool has_dropped_an_instruction() const { return has_dropped_; }

 private:
  // The checks that --no-checks leaves out.
  struct Thorough {
    Thorough(const models::ChipSpec& chip, DeviceMemory& memory, bool is_mixed, RunChecks& run)
        : order(chip.cores, run.redundancy),
          races(chip, is_mixed, order, run.redundancy, run.polls),
          garbage(chip, memory),
          pitches(chip.cores, run.findings) {}

    Order order;
    Races races;
    Garbage garbage;
    FractalPitches pitches;
  };

  models::PlaceId locate(const CallStack& calls, isa::Site& site) override { return run_.places.locate(calls, site); }
  bool admit(const Operation& operation) override;
  bool is_sound(isa::Pipe pipe, const isa::Region& region) override { return operands_.is_sound(pipe, region); }
  bool wants_every_call() const override { return run_.polls.is_rehearsing(); }
  void on_code_end() override;
  void on_issue(const Issue& issue) override;
  void on_effect(const Operation& operation) override;
  void on_block_end(const models::Event& block) override;
  void on_core_identity_read() override;
  void on_problem(const models::Event& event, const isa::Problem& problem) override;
  void on_operand_error(const models::Event& event, const isa::OperandError& error) override;
  void on_flag_misuse(const models::Event& event, const std::string& problem, const std::string& fix) override;

  const models::ChipSpec& chip_;
  DeviceMemory& memory_;
  RunChecks& run_;
  OperandChecks operands_;
  FlagLedger flags_;
  UnitFlagLedger unit_flags_;
  std::optional<Thorough> thorough_;
  bool has_dropped_ = false;
  bool has_lost_order_ = false;
};

}  // namespace ascsim::sim
