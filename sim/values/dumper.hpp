// Keeps what the lines of --dump write.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/checks/source/places.hpp"
#include "sim/options/dump_choice.hpp"
#include "sim/values/dump.hpp"
#include "sim/values/passes.hpp"
#include "sim/values/result_shape.hpp"
#include "sim/values/watcher.hpp"

namespace ascsim::sim {

// For one launch. It adds to the run's dumps and their tally.
class Dumper : public ValueWatcher {
 public:
  struct Setting {
    DumpChoice choice;
    const models::ChipSpec& chip;
    const Places& places;
    int64_t launch;  // from 1
    bool is_mixed;
  };

  Dumper(Setting setting, std::vector<Dump>& dumps, DumpTally& tally);

  bool looks_at(const Operation& operation) override;
  void after(const Operation& operation) override;
  void end_launch();

 private:
  // A call may write one result in several parts.
  struct Result {
    Dump dump;
    std::map<int64_t, std::string> bursts;  // by address, if it has no shape
    std::optional<std::pair<int64_t, int64_t>> source_shape;
  };
  using Operand = std::tuple<isa::Space, isa::Owner, uint8_t>;
  using Results = std::vector<std::pair<Operand, Result>>;  // in the order of the call's operands

  bool is_asked_for(const Operation& operation);
  std::string stem_of(const models::Event& event) const;
  Result& result_for(const Operation& operation, const isa::Region& region);
  bool keep_matrix(const Operation& operation, const isa::Region& region, Dump& dump);
  void keep_bursts(const Operation& operation, const isa::Region& region, Result& result);
  static void join_bursts(Result& result);

  Setting setting_;
  std::vector<Dump>& dumps_;
  DumpTally& tally_;
  Passes passes_;
  int64_t pass_ = 0;                      // the pass of the operation in hand
  std::map<std::string, Results> calls_;  // by the stem of their files' names
  std::vector<std::string> order_;        // those stems, in the order of their calls
  int64_t files_;
  isa::Bytes bytes_;
};

}  // namespace ascsim::sim
