// Inserts the flags and barriers that a core's calls need, by the bytes that they really touch. A flag is set straight
// after the instruction that must finish, awaited straight before the one that needs it, and left out if others imply
// it.
#pragma once

#include <bitset>
#include <deque>

#include "isa/machine/form.hpp"
#include "models/sync/sync_rules.hpp"
#include "sim/automatic/kept_order.hpp"
#include "sim/automatic/log.hpp"
#include "sim/checks/races/pipe_hazards.hpp"
#include "sim/checks/races/region_table.hpp"
#include "sim/kernel_context/assembler.hpp"

namespace ascsim::sim {

enum class OwnFlags : uint8_t { Kept, Dropped };

class FlagInserter {
 public:
  FlagInserter(const models::ChipSpec& chip, isa::CoreKind core, bool is_mixed, OwnFlags own, AutomaticLog& log)
      : chip_(chip), core_(core), is_mixed_(is_mixed), own_(own), log_(log) {}

  // Another core reaches these bytes, so their use is ordered with every signal.
  void share(isa::Space space, isa::Region::Extent bytes) { shared_.emplace_back(space, bytes); }

  void add(const Call& call);
  // Calls are held back, unless `is_awaited`, so that a set can still be put behind them.
  std::optional<Call> next(bool is_awaited);

 private:
  // A call that a flag can follow.
  struct Source {
    int64_t position = 0;
    CallOrigin origin;
    Positions known;  // to be complete when its pipe has got past it
  };

  struct Held {
    Call call;
    std::bitset<isa::kPipeCount> pipes;
    Source source;
    std::vector<Call> sets;  // the set_flag calls that follow it
  };

  // The inserted flags from one pipe to another take their ids in turn.
  struct FlagPair {
    int64_t used = 0;
    std::array<int64_t, models::kFlagIds> awaited_at = {};
  };

  void add_instruction(const Call& call, const isa::Form& form, int64_t global);
  std::vector<isa::Plan> plans_within_reach(const isa::Form& form, int64_t global) const;
  void order_before(const isa::Plan& plan, const Touch& touch, const CallOrigin& origin);
  void note_work(const isa::Plan& plan, Touch touch);
  void add_sync(const Call& call, const isa::Sync& sync);
  Positions conflicts_of(const isa::Plan& plan, const Touch& touch);
  bool is_seen_by_others(const isa::Region& region) const;
  const KeptOrder::Earlier& kept_before(isa::Pipe pipe) const;

  void order(Positions needed, isa::Pipe pipe, const CallOrigin& origin);
  void add_flag(isa::Pipe from, int64_t position, isa::Pipe to, const CallOrigin& origin);
  void add_barrier(int cce_pipe, const CallOrigin& origin);
  void pass_barrier(std::optional<isa::Pipe> pipe);
  void learn(isa::Pipe pipe, const Positions& complete);
  void hold(const Call& call, isa::Pipe pipe);

  RegionTable& table_of(const isa::Region& region);
  Positions& known(isa::Pipe pipe) { return known_[isa::index_of(pipe)]; }
  Held* held_at(int64_t position);
  const Source& source_at(int64_t position, isa::Pipe pipe);

  const models::ChipSpec& chip_;
  isa::FormsInTurn forms_{chip_.architecture};
  isa::CoreKind core_;
  bool is_mixed_;
  OwnFlags own_;
  AutomaticLog& log_;

  std::map<std::pair<isa::Space, isa::Owner>, RegionTable> tables_;
  std::vector<std::pair<isa::Space, isa::Region::Extent>> shared_;
  KeptOrder kept_;
  std::array<Positions, isa::kPipeCount> known_;
  Positions latest_;
  int64_t vector_repeats_ = 0;
  std::array<std::array<FlagPair, isa::kPipeCount>, isa::kPipeCount> pairs_;

  int64_t position_ = 0;  // the last call's place in the program
  std::deque<Held> held_;
  std::deque<Call> due_;  // sets that go before all that is held
  std::array<Source, isa::kPipeCount> last_issued_;
};

}  // namespace ascsim::sim
