// Finds accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include "sim/checks/races/pipe_hazards.hpp"
#include "sim/checks/races/race_log.hpp"
#include "sim/checks/races/region_table.hpp"
#include "sim/checks/races/scalar_cache.hpp"

namespace ascsim::sim {

class Races {
 public:
  // `is_mixed`: a block takes a whole AI core.
  Races(const models::ChipSpec& chip, bool is_mixed, Order& order, Redundancy& redundancy, Polls& polls);

  // Between Order::begin and Order::finish.
  void on_work(const Operation& operation);
  void on_block_end(const models::Event& block);
  void on_core_identity_read() { knows_cores_ = true; }

  const RaceLog& log() const { return log_; }

 private:
  struct Access {
    RegionTable* table;
    const TouchedRegion* entry;
    isa::Region region;
    ScalarCache::Line* line = nullptr;  // if it goes through the cache
    bool was_cached = false;
    bool follows_flush = false;  // a load that fetches its line anew after a dcci, as a polling loop does
  };

  struct Core {
    std::array<RegionTable, isa::kSpaceCount> buffers;
    ScalarCache cache;
    int64_t repeats = 0;
    int64_t polled_in_block = -1;  // the last block in which it read another block's signal from memory
    int64_t last_flushed = 0;      // the line of its last dcci, or kEveryLine
  };

  Core& core_of(models::CoreId id);
  Touch touch_of(const Operation& operation);
  void list_accesses(const Operation& operation);
  void add_access(const Operation& operation, const isa::Region& region);
  void add_cached_access(const models::Event& event, const isa::Region& region);

  void check(const Operation& operation, const Access& access, const Touch& touch);
  bool is_ordered_by_blocks(const Touch& earlier, const Touch& later);
  bool shares_seat(models::CoreId a, models::CoreId b) const { return is_mixed_ ? a.ai_core == b.ai_core : a == b; }
  void log_race(const Operation& operation, const Access& access, const Touch& touch, const TouchedRegion& rival,
                const Touch& earlier);
  void acquire(const Touch& reader, const TouchedRegion& entry, const Touch& write);
  void record(const Access& access, Touch touch, bool may_poll);

  const models::ChipSpec& chip_;
  bool is_mixed_;
  Order& order_;
  Redundancy& redundancy_;
  Polls& polls_;
  bool knows_cores_ = false;
  RegionTable global_;
  std::vector<std::unique_ptr<Core>> cores_;
  RaceLog log_{polls_};
  uint64_t serial_ = 0;
  uint64_t last_examined_ = 0;
  std::vector<Access> accesses_;
  std::vector<isa::Region::Extent> runs_;
};

}  // namespace ascsim::sim
