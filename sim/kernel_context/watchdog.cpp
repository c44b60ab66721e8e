#include "sim/kernel_context/watchdog.hpp"

#include <algorithm>

namespace ascsim::sim {

void Watchdog::begin_launch(int64_t limit) {
  constexpr int64_t kLongestLimit = int64_t{1} << 40;
  limit_ = std::min(limit, kLongestLimit);
  cores_ = {};
  reached_.clear();
  note_progress();
}

std::chrono::microseconds Watchdog::spin_period() const {
  constexpr int64_t kShortestSpin = 200'000;
  return std::chrono::microseconds(std::max(limit_, kShortestSpin) / 2);
}

Watchdog::Verdict Watchdog::judge(models::CoreId id) {
  if (followed_) {
    if (followed_->step != steps_) return Verdict::GotOn;
    if (followed_->is_mixed ? id.ai_core != followed_->id.ai_core : id != followed_->id) return Verdict::StandStill;
    if (id == followed_->id) ++followed_->calls;
  }
  Core& core = cores_[id.index()];
  if (core.looked_at_step != steps_) return Verdict::LookAhead;
  if (core.sure_calls > 0) {
    --core.sure_calls;
    ++pardons_;
    calls_ = limit_;
  }
  int64_t& own = core.calls.count;
  if (std::exchange(core.pardons, pardons_) != pardons_) own = std::min(own, limit_);
  const int64_t patience = kPatienceWithValues * limit_;
  if (own >= patience) return Verdict::Stop;

  // A core that waits for others tells less than one that they may be waiting for, so its turn comes later.
  const int64_t turn = patience + (core.waited_at_step == steps_ ? limit_ : 0);
  if (calls_ - own < turn || followed_at_step_ == steps_) return Verdict::GoOn;
  followed_at_step_ = steps_;
  return Verdict::Follow;
}

// A core among many has made only its share of the first `limit` calls.
int64_t Watchdog::most_sure_calls(models::CoreId id) const {
  return kLookAhead * limit_ + std::max<int64_t>(limit_ - cores_[id.index()].calls.count, 0);
}

void Watchdog::note_look_ahead(models::CoreId id, int64_t sure_calls) {
  cores_[id.index()].looked_at_step = steps_;
  cores_[id.index()].sure_calls = sure_calls;
}

// Each further core would take as long to give no answer.
void Watchdog::note_failed_look_ahead() {
  for (Core& core : cores_) core.looked_at_step = steps_;
}

void Watchdog::follow(models::CoreId id, bool is_mixed) { followed_ = Followed{id, is_mixed, steps_}; }

}  // namespace ascsim::sim
