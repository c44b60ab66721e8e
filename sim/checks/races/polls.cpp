#include "sim/checks/races/polls.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/kernel_context/rehearsal.hpp"

namespace ascsim::sim {
namespace {

constexpr int64_t kShortTrialCalls = 20'000, kShortTrialLaps = 1024;
constexpr int64_t kFewestLapsOfWait = 64;
// A condition may read its word several times, so that smaller differences in laps say nothing about a count.
constexpr int64_t kDistinctLaps = 4;
constexpr int64_t kLongTrialCalls = 400'000;
constexpr std::chrono::seconds kLongestTrial(1);

size_t width_of(const isa::Region& word) { return std::min(static_cast<size_t>(word.burst), sizeof(uint64_t)); }
void* address_of(const isa::Region& word) { return reinterpret_cast<void*>(word.base); }

uint64_t value_of(const isa::Region& word) {
  uint64_t value = 0;
  std::memcpy(&value, address_of(word), width_of(word));
  return value;
}

uint64_t mask_of(const isa::Region& word) { return UINT64_MAX >> (64 - 8 * width_of(word)); }

}  // namespace

void Polls::examine_fresh_read(const Operation& read) {
  Line& line = lines_[read.event.place];
  if (!is_rehearsing() && !line.is_examined) examine(line, read, std::nullopt);
  if (is_rehearsing() || line.kind != Kind::Polls) return;
  if (line.retry && gives_up(*line.retry, read)) line.kind = Kind::Counts;
}

// A loop may not wait for any value on one pass and do so on the next, so a line gets a few more chances.
void Polls::examine_racing_read(const Operation& read, std::optional<uint64_t> overwritten) {
  Line& line = lines_[read.event.place];
  if (is_rehearsing() || line.kind != Kind::Reads) return;
  if (std::ranges::count(std::array{1, 4, 16, 64}, ++line.racing_reads) != 0) examine(line, read, overwritten);
}

void Polls::examine(Line& line, const Operation& read, std::optional<uint64_t> overwritten) {
  const isa::Region& word = read.footprint().front();
  const uint64_t now = value_of(word);
  const bool is_first_read = !std::exchange(line.is_examined, true);
  const std::array likely = {now, overwritten.value_or(now), uint64_t{0}, now == 0 ? 0 : now - 1, now + 1};
  LapsByValue tried;
  if (!would_wait(read, likely, tried)) return;
  line.kind = counts_to_value(read, tried) ? Kind::Counts : Kind::Polls;

  // Only from its first read on does a loop show all of its tries.
  const Laps& laps = tried[now];
  const auto ends_sooner = [&](const auto& other) { return other.second.idle + 2 <= laps.idle; };
  const auto ends_later = [&](const auto& other) { return other.second.here > laps.here; };
  const bool is_refused =
      std::ranges::any_of(tried, ends_sooner) && (laps.outlasts_trial || std::ranges::none_of(tried, ends_later));
  if (is_first_read && is_refused && laps.here > 0) {
    line.retry = Retry{.address = word.base, .refused = now};
    if (!laps.outlasts_trial) line.retry->most_tries = laps.here + 1;
  }
}

bool Polls::would_wait(const Operation& read, std::span<const uint64_t> likely, LapsByValue& tried) {
  const isa::Region& word = read.footprint().front();
  const uint64_t now = value_of(word), far = mask_of(word) / 4 + 1;

  // A loop that does nothing else may poll if the value decides how long it goes on.
  for (const uint64_t value : likely) try_briefly(read, value, tried);
  for (const uint64_t value : {UINT64_MAX, now - far, now + far}) try_briefly(read, value, tried);
  const auto changes_the_wait = [&](const auto& other) { return std::abs(other.second.idle - tried[now].idle) >= 2; };
  if (is_rehearsing() || std::ranges::any_of(tried, changes_the_wait)) return true;

  // One that works meanwhile, or waits for none of these values, may poll if it goes on and on.
  return std::ranges::any_of(std::set(likely.begin(), likely.end()), [&](uint64_t value) {
    if (!try_briefly(read, value, tried).outlasts_trial) return false;
    return try_value(read, value, kLongTrialCalls, INT64_MAX, {.outlasts_trial = true}).outlasts_trial ||
           is_rehearsing();
  });
}

// A wait either accepts a value or goes on for as long as it may. A loop that counts to the value has lengths in
// between, and they lie where the length starts to differ from that for the present value.
bool Polls::counts_to_value(const Operation& read, LapsByValue& tried) {
  const isa::Region& word = read.footprint().front();
  constexpr uint64_t kStride = 15, kFarthestCount = 1 << 24;  // each probe is a fork, so the search is kept short
  const uint64_t now = value_of(word), mask = mask_of(word);
  const auto length = [](const Laps& laps) {
    return laps.outlasts_trial && laps.here > 0 ? kShortTrialLaps + kDistinctLaps : laps.here;
  };
  const auto differs = [&](const Laps& laps) { return std::abs(length(laps) - length(tried[now])) >= kDistinctLaps; };
  const auto is_between = [&](const auto& middle) {
    const int64_t own = length(middle.second);
    // Waits for rising values, with work between them, are shorter for a higher value. They are no count.
    const auto is_shorter = [&](const auto& other) {
      return length(other.second) + kDistinctLaps <= own &&
             (other.first < middle.first || middle.second.idle == middle.second.all);
    };
    const auto is_longer = [&](const auto& other) { return length(other.second) >= own + kDistinctLaps; };
    return std::ranges::any_of(tried, is_shorter) && std::ranges::any_of(tried, is_longer);
  };

  const auto is_decided = [&] { return is_rehearsing() || std::ranges::any_of(tried, is_between); };
  for (const bool is_above : {true, false}) {
    uint64_t alike = 0, unlike = mask;  // distances from the present value
    for (const auto& [value, laps] : tried) {
      if (differs(laps)) unlike = std::min(unlike, (is_above ? value - now : now - value) & mask);
    }
    while (unlike != mask && unlike - alike > 1 && alike < kFarthestCount && !is_decided()) {
      const uint64_t distance = alike + std::min(kStride * alike + 1, (unlike - alike) / 2);
      (differs(try_briefly(read, is_above ? now + distance : now - distance, tried)) ? unlike : alike) = distance;
    }
  }
  return is_decided();
}

// A reader that gives up goes on with the value from before the write, and so is not ordered by it.
bool Polls::gives_up(Retry& retry, const Operation& read) {
  const isa::Region& word = read.footprint().front();
  if (word.base != retry.address) return false;
  int64_t& tries = retry.tries[read.event.id.core.index()];
  tries = value_of(word) == retry.refused ? tries + 1 : 0;
  if (!retry.most_tries && tries == kFewestLapsOfWait) {
    const Laps rest = try_value(read, retry.refused, kLongTrialCalls, INT64_MAX, {.outlasts_trial = true});
    retry.most_tries = rest.outlasts_trial ? INT64_MAX : tries + rest.here;
  }
  return tries == retry.most_tries;
}

const Polls::Laps& Polls::try_briefly(const Operation& read, uint64_t value, LapsByValue& tried) {
  const auto [entry, is_new] = tried.try_emplace(value & mask_of(read.footprint().front()));
  if (is_new) entry->second = try_value(read, value, kShortTrialCalls, kShortTrialLaps, {});
  return entry->second;
}

Polls::Laps Polls::try_value(const Operation& read, uint64_t value, int64_t most_calls, int64_t most_laps,
                             Laps if_too_slow) {
  if (is_rehearsing()) return {};
  if (const auto answer = begin_rehearsal(kLongestTrial)) return answer_or(*answer, if_too_slow);
  const isa::Region& word = read.footprint().front();
  std::memcpy(address_of(word), &value, width_of(word));
  trial_ = Trial{.word = word, .place = read.event.place, .calls_left = most_calls, .most_laps = most_laps};
  return {};
}

void Polls::follow(const Operation& call) {
  Trial& trial = *trial_;
  if (--trial.calls_left == 0 || trial.laps.all == trial.most_laps) {
    trial.laps.outlasts_trial = trial.laps.all >= kFewestLapsOfWait;
    end_rehearsal();
  }
  if (call.event.kind != models::EventKind::Work) return;

  const auto* scalar = std::get_if<isa::ScalarWork>(&call.part->work);
  for (const isa::Region& region : call.footprint()) {
    const bool reads = scalar != nullptr && region.access == isa::Access::Read;
    if (reads && region.space == isa::Space::Gm && region.base == trial.word.base) {
      if (!std::exchange(trial.has_flushed, false) && !scalar->may_poll) continue;
      ++trial.laps.all;
      trial.laps.here += call.event.place == trial.place ? 1 : 0;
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
  call.part->compute(call.memory_of_call());
}

void Polls::end_rehearsal() const { end_rehearsal_with(trial_->laps); }

}  // namespace ascsim::sim
