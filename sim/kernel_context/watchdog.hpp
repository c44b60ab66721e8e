// Tells a kernel that will never end from one that is only long.
#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <unordered_map>
#include <utility>

#include "models/chips/chip_spec.hpp"
#include "sim/kernel_context/launch.hpp"

namespace ascsim::sim {

// A launch gets on when a block ends, or when it reaches global memory that it has not reached before. Once it has not
// for `limit` calls, each core is asked for how many more its code is sure to go on, and those are not held against it.
// The rest are counted for each core alone. Many cores would take long to reach the limit together, so one of them is
// followed there in a rehearsal in which the others stand still.
class Watchdog {
 public:
  enum class Verdict : uint8_t { GoOn, LookAhead, Follow, Stop, StandStill, GotOn };

  void begin_launch(int64_t limit);
  std::chrono::microseconds spin_period() const;

  void note_block_end(models::CoreId core) {
    cores_[core.index()].sure_calls = 0;
    note_work();
    note_progress();
  }
  void note_global_access(int64_t address, bool writes) {
    constexpr int64_t kGranule = 32;
    const auto granule = static_cast<uint64_t>(address / kGranule);
    has_written_ = has_written_ || (writes && calls_ > limit_);
    auto bit = reached_[granule / kGranulesPerPage][granule % kGranulesPerPage];
    if (!bit) note_progress();
    bit = true;
  }
  // Any core did something other than read the same word again.
  void note_work() { ++works_; }
  void note_wait_for_others(models::CoreId id) { cores_[id.index()].waited_at_step = steps_; }
  bool is_one_poll_too_many(models::CoreId id, int64_t works_of_pipes) {
    return ++cores_[id.index()].idle_polls.since(works_ + works_of_pipes) > limit_ / kCallsPerPoll;
  }

  Verdict note_call(models::CoreId id) {
    ++cores_[id.index()].calls.since(steps_);
    return ++calls_ <= limit_ && !followed_ ? Verdict::GoOn : judge(id);
  }

  // How many further calls a core may be sure to make.
  int64_t most_sure_calls(models::CoreId id) const;
  void note_look_ahead(models::CoreId id, int64_t sure_calls);
  void note_failed_look_ahead();

  // In the rehearsal that follows a core. A mixed kernel needs all of that AI core.
  void follow(models::CoreId id, bool is_mixed);
  bool is_following() const { return followed_.has_value(); }
  bool follows_one_core() const { return followed_ && !followed_->is_mixed; }
  // How many calls of that core it took for the launch to get on, or 0 if it has not.
  int64_t calls_to_get_on() const { return followed_->step == steps_ ? 0 : followed_->calls + 1; }
  // A core that never ends alone may yet do so with what others write.
  bool may_depend_on_others(models::CoreId id) const {
    return has_written_ && cores_[id.index()].waited_at_step == steps_;
  }

 private:
  static constexpr size_t kGranulesPerPage = 1 << 14;

  // Starts again from 0 in each new period, so that no loop over all cores has to clear it.
  struct Count {
    int64_t period = 0;
    int64_t count = 0;

    int64_t& since(int64_t present) {
      if (std::exchange(period, present) != present) count = 0;
      return count;
    }
  };

  struct Core {
    Count calls;       // since the last step
    Count idle_polls;  // since the last work
    int64_t looked_at_step = 0;
    int64_t waited_at_step = 0;
    int64_t sure_calls = 0;
    int64_t pardons = 0;
  };

  struct Followed {
    models::CoreId id;
    bool is_mixed;
    int64_t step;
    int64_t calls = 0;
  };

  Verdict judge(models::CoreId id);
  void note_progress() {
    calls_ = 0;
    has_written_ = false;
    ++steps_;
  }

  int64_t limit_ = 0;
  int64_t steps_ = 0;  // how often the launch has got on
  int64_t calls_ = 0;  // the calls of all cores since then
  int64_t works_ = 0;
  int64_t pardons_ = 0;  // sure calls, each of which excuses all cores, as they may be waiting for the one that made it
  int64_t followed_at_step_ = 0;
  bool has_written_ = false;  // global memory, since the launch became suspect
  std::optional<Followed> followed_;
  std::array<Core, size_t{models::kMaxAiCores} * models::kCoresPerAiCore> cores_;
  std::unordered_map<uint64_t, std::bitset<kGranulesPerPage>> reached_;
};

}  // namespace ascsim::sim
