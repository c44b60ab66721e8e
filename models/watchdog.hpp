// Tells a kernel that will never end from one that is only long.
#pragma once

#include <bitset>
#include <unordered_map>

#include "models/chip_spec.hpp"
#include "models/launch.hpp"

namespace ascsim::models {

// A launch gets on when a block ends, or when it reaches global memory that it has not reached before. Once it has not
// for `limit` calls, each core is asked for how many more its code is sure to go on, and those are not held against it.
class Watchdog {
 public:
  enum class Verdict : uint8_t { GoOn, LookAhead, Stop };

  void begin_launch(int64_t limit) {
    limit_ = limit;
    idle_polls_ = 0;
    cores_ = {};
    reached_.clear();
    note_progress();
  }

  void note_block_end(CoreId core) {
    cores_[core.index()].sure_calls = idle_polls_ = 0;
    note_progress();
  }
  void note_global_access(int64_t address) {
    constexpr int64_t kGranule = 32;
    const auto granule = static_cast<uint64_t>(address / kGranule);
    auto bit = reached_[granule / kGranulesPerPage][granule % kGranulesPerPage];
    if (!bit) note_progress();
    bit = true;
  }
  // Any core did something other than read the same word again.
  void note_work() { idle_polls_ = 0; }

  Verdict note_call(CoreId id) {
    if (++calls_ <= limit_) return Verdict::GoOn;
    Core& core = cores_[id.index()];
    if (core.looked_at_step != steps_) return Verdict::LookAhead;
    if (core.sure_calls > 0) {
      --core.sure_calls;
      calls_ = limit_;
    }
    return calls_ / kPatienceWithValues < limit_ ? Verdict::GoOn : Verdict::Stop;
  }
  void note_look_ahead(CoreId id, int64_t sure_calls) { cores_[id.index()] = {steps_, sure_calls}; }
  // Each further core would take as long to give no answer.
  void note_failed_look_ahead() {
    for (Core& core : cores_) core.looked_at_step = steps_;
  }

  bool is_one_poll_too_many() { return ++idle_polls_ > limit_ / kCallsPerPoll; }

 private:
  static constexpr size_t kGranulesPerPage = 1 << 14;

  struct Core {
    int64_t looked_at_step = 0;
    int64_t sure_calls = 0;
  };

  void note_progress() {
    calls_ = 0;
    ++steps_;
  }

  int64_t limit_ = 0;
  int64_t steps_ = 0;  // how often the launch has got on
  int64_t calls_ = 0;  // since then
  int64_t idle_polls_ = 0;
  std::array<Core, size_t{kMaxAiCores} * kCoresPerAiCore> cores_;
  std::unordered_map<uint64_t, std::bitset<kGranulesPerPage>> reached_;
};

}  // namespace ascsim::models
