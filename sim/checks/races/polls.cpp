#include "sim/checks/races/polls.hpp"

#include <algorithm>
#include <cstring>

#include "models/rehearsal.hpp"

namespace ascsim::sim {
namespace {

constexpr int64_t kShortTrialCalls = 20'000, kShortTrialLaps = 64;
constexpr int64_t kLongTrialCalls = 400'000;
constexpr std::chrono::seconds kLongestTrial(1);

size_t width_of(const isa::Region& word) { return std::min(static_cast<size_t>(word.burst), sizeof(uint64_t)); }
void* address_of(const isa::Region& word) { return reinterpret_cast<void*>(word.base); }

}  // namespace

void Polls::examine_fresh_read(const models::Operation& read) {
  Line& line = lines_[read.event.place];
  if (!is_rehearsing() && !std::exchange(line.is_examined, true)) line.polls = would_wait(read, std::nullopt);
}

// A loop may not wait for any value on one pass and do so on the next, so a line gets a few more chances.
void Polls::examine_racing_read(const models::Operation& read, std::optional<uint64_t> overwritten) {
  Line& line = lines_[read.event.place];
  if (is_rehearsing() || line.polls) return;
  line.is_examined = true;
  if (std::ranges::count(std::array{1, 4, 16, 64}, ++line.racing_reads) != 0)
    line.polls = would_wait(read, overwritten);
}

bool Polls::would_wait(const models::Operation& read, std::optional<uint64_t> overwritten) {
  const isa::Region& word = read.plan.footprint.front();
  uint64_t now = 0;
  std::memcpy(&now, address_of(word), width_of(word));
  const uint64_t far = uint64_t{1} << (8 * width_of(word) - 2);
  const std::array likely = {now, overwritten.value_or(now), uint64_t{0}, now == 0 ? 0 : now - 1, now + 1};
  const std::array extreme = {UINT64_MAX, now - far, now + far};

  // A loop that does nothing else polls if the value decides how long it goes on.
  std::map<uint64_t, Laps> tried;
  const auto changes_the_wait = [&](uint64_t value) {
    if (!tried.contains(value)) tried[value] = try_value(word, value, kShortTrialCalls, kShortTrialLaps, {});
    return is_rehearsing() || std::abs(tried[value].idle - tried[now].idle) >= 2;
  };
  if (std::ranges::any_of(likely, changes_the_wait) || std::ranges::any_of(extreme, changes_the_wait)) return true;

  // One that works meanwhile, or waits for none of these values, polls if it goes on and on.
  return std::ranges::any_of(likely, [&](uint64_t value) {
    if (!std::exchange(tried[value].outlasts_trial, false)) return false;
    return try_value(word, value, kLongTrialCalls, INT64_MAX, {.outlasts_trial = true}).outlasts_trial ||
           is_rehearsing();
  });
}

Polls::Laps Polls::try_value(const isa::Region& word, uint64_t value, int64_t most_calls, int64_t most_laps,
                             Laps if_too_slow) {
  if (const auto answer = models::begin_rehearsal(kLongestTrial)) return models::answer_or(*answer, if_too_slow);
  std::memcpy(address_of(word), &value, width_of(word));
  trial_ = Trial{.word = word, .calls_left = most_calls, .most_laps = most_laps};
  return {};
}

void Polls::follow(const models::Operation& call) {
  Trial& trial = *trial_;
  if (--trial.calls_left == 0 || trial.laps.all == trial.most_laps) {
    trial.laps.outlasts_trial = trial.laps.all >= kShortTrialLaps;
    end_rehearsal();
  }
  if (call.event.kind != models::EventKind::Work) return;

  const auto* scalar = std::get_if<isa::ScalarWork>(&call.plan.work);
  for (const isa::Region& region : call.plan.footprint) {
    const bool reads = scalar != nullptr && region.access == isa::Access::Read;
    if (reads && region.space == isa::Space::Gm && region.base == trial.word.base) {
      if (!std::exchange(trial.has_flushed, false) && !scalar->may_poll) continue;
      ++trial.laps.all;
      trial.laps.idle += trial.has_worked ? 0 : 1;
    } else {
      trial.has_worked = trial.has_worked || !reads;
      // A loop that moves on to other addresses is not waiting.
      if (trial.first_lap.emplace(region.space, region.base).second && trial.laps.all > 0) end_rehearsal();
    }
  }
  if (scalar == nullptr) return;
  if (scalar->route == isa::ScalarRoute::FlushLine || scalar->route == isa::ScalarRoute::FlushAll)
    trial.has_flushed = true;
  call.instruction.definition->execute(call.instruction, *call.memory);
}

void Polls::end_rehearsal() const { models::end_rehearsal_with(trial_->laps); }

}  // namespace ascsim::sim
