// Reads the log. It puts what the units have finished into one fixed order, and in that order lets it take effect and
// tells the listeners.
#pragma once

#include <boost/circular_buffer.hpp>
#include <unordered_set>

#include "models/log_records.hpp"
#include "sim/log/earliest_lane.hpp"
#include "sim/monitor.hpp"
#include "sim/values/launch_values.hpp"
#include "sim/values/watcher.hpp"

namespace ascsim::sim {

class Retirement {
 public:
  // `memories` are those of the cores, by their index.
  Retirement(std::span<const isa::CoreMemory> memories, Monitor& monitor, LaunchValues& values,
             std::vector<models::Listener*> listeners, std::vector<ValueWatcher*> watchers);

  // Then retires all that ends before `now`.
  void read(std::span<const models::Record> records, models::Cycles now);
  // The scalar unit's accesses are left to the kernel's context, as its code waits for them.
  void take_effect(const Operation& operation);

  // A rehearsal must leave no trace.
  void forget_listeners() { listeners_.clear(); }
  const std::vector<models::Listener*>& listeners() const { return listeners_; }

  // These give the latest end among all that it has read, and how many of those were work on a pipe.
  models::Cycles latest() const;
  int64_t works() const { return works_; }
  void list_unretired(std::unordered_set<const models::Instruction*>& instructions) const;

 private:
  struct Pending {
    models::record::Finished finished;  // a span of the scalar unit has no instruction in it
    models::Cycles begin;
    int32_t block;
    bool has_details;
  };

  // What only some events have.
  struct Details {
    models::Traffic traffic;
    models::record::Stalled stalled;
    models::ShortId follows;
    std::array<models::ShortId, 2> senders;
    models::EventKind span_kind = models::EventKind::Issue;
    uint32_t calls = 0;
    const models::Label* held = nullptr;
  };

  struct Lane {
    boost::circular_buffer<Pending> pending;
    models::Cycles last_end;   // the next event begins no sooner than this
    models::Cycles due;        // when the first pending event retires
    models::ShortId effected;  // all up to this one have taken effect
    bool has_open_details = false;
    boost::circular_buffer<Details> details;  // the last may be open: that of an instruction which has not finished
    models::record::Handshake running;
  };

  Lane& lane_at(size_t lane);
  Details& open_details(size_t lane);
  void add_pending(size_t lane, const models::record::Finished& finished, models::Cycles begin);

  void note(const models::record::BlockStart& start);
  void note(const models::record::Issued& issued);
  void note(const models::record::Finished& finished);
  void note(const models::record::Transferred& transferred);
  void note(const models::record::Stalled& stalled);
  void note(const models::record::Received& received);
  void note(const models::record::Handshake& handshake);
  void note(const models::record::Span& span);

  void retire_before(models::Cycles time);
  void retire_first(size_t number);
  void describe(const Pending& pending, const Details* details, Operation& operation) const;
  void take_effect_early(models::ShortId last, models::ShortId for_whom);

  std::span<const isa::CoreMemory> memories_;
  Monitor& monitor_;
  LaunchValues& values_;
  std::vector<models::Listener*> listeners_;
  std::vector<ValueWatcher*> watchers_;
  std::vector<ValueWatcher*> looking_;  // at the operation that is taking effect
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<int32_t> blocks_;  // the block that each core is running
  EarliestLane earliest_;
  int64_t works_ = 0;
  Operation operation_;
  Operation early_;
};

}  // namespace ascsim::sim
