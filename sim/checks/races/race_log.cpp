#include "sim/checks/races/race_log.hpp"

#include <algorithm>

#include "sim/checks/races/race_finding.hpp"

namespace ascsim::sim {
namespace {

uint64_t distance_of(const Race& race) {
  return is_on_one_core(race) ? race.later.touch.id.sequence - race.earlier.touch.id.sequence : UINT64_MAX;
}

bool is_within_pipe(const Race& race) {
  return is_on_one_core(race) && race.earlier.touch.id.pipe == race.later.touch.id.pipe;
}

bool has_same_remedy(const Race& a, const Race& b) {
  const Touch &a1 = a.earlier.touch, &a2 = a.later.touch, &b1 = b.earlier.touch, &b2 = b.later.touch;
  // Two writes of one pipe are ordered by the flags to and from the reader between them.
  if (is_within_pipe(b) && !is_within_pipe(a) && b.earlier.use != Use::Read && b.later.use != Use::Read) {
    return a1.place == b1.place || a2.place == b2.place;
  }
  if (is_on_one_core(a) != is_on_one_core(b)) return false;
  // Between cores, which side came first is chance.
  if (!is_on_one_core(a) && a1.place == b2.place && a2.place == b1.place) return true;
  return a1.id.pipe == b1.id.pipe && a2.id.pipe == b2.id.pipe && a.cause == b.cause &&
         (a1.place == b1.place || a2.place == b2.place);
}

}  // namespace

std::optional<RaceTiming> Race::timing() const {
  using enum RaceTiming::Kind;
  if (cause != Cause::Unordered) return std::nullopt;
  const Touch &first = earlier.touch, &second = later.touch;
  const auto between_cores = [](const Side& leader) { return leader.use == Use::Read ? ReadFirst : Missed; };
  const bool is_local = is_on_one_core(*this);
  if (second.started >= first.end)
    return RaceTiming{is_local ? Missed : between_cores(earlier), second.started - first.end};
  if (first.started >= second.end)
    return RaceTiming{is_local ? Reversed : between_cores(later), first.started - second.end};
  return RaceTiming{Overlapped, std::min(first.end, second.end) - std::max(first.started, second.started)};
}

void RaceLog::add(Race race, uint64_t serial) {
  if (is_on_one_core(race) && race.earlier.touch.id.sequence > race.later.touch.id.sequence) {
    std::swap(race.earlier, race.later);
  }
  race.distance = distance_of(race);
  const Touch &earlier = race.earlier.touch, &later = race.later.touch;
  const auto [found, is_new] =
      races_.try_emplace({earlier.place, later.place, earlier.id.pipe, later.id.pipe}, Entry{race, serial});
  if (is_new) return;
  Entry& known = found->second;
  race.count = known.race.count += std::exchange(known.serial, serial) == serial ? 0 : 1;
  // The pair that is shown is the one that came closest to doing harm, and else the closest in the program.
  const std::optional<RaceTiming> timing = race.timing(), known_timing = known.race.timing();
  const bool is_worse = timing && known_timing && timing->is_worse_than(*known_timing);
  const bool is_milder = timing && known_timing && known_timing->is_worse_than(*timing);
  const bool takes_over = is_worse || (!is_milder && race.distance < distance_of(known.race));
  race.distance = known.race.distance = std::min(race.distance, known.race.distance);
  if (takes_over) known.race = std::move(race);
}

// A line may turn out to poll only after its first tries have been logged.
std::vector<const Race*> RaceLog::real_races() const {
  const auto polls = [&](const Race::Side& side) {
    return side.use == Use::Read && side.touch.id.pipe == isa::Pipe::Scalar && polls_.is_polling(side.touch.place);
  };
  std::vector<const Race*> real;
  for (const auto& [key, entry] : races_) {
    const Race& race = entry.race;
    if (race.cause == Race::Cause::StalePoll || (!polls(race.earlier) && !polls(race.later))) real.push_back(&race);
  }
  return real;
}

void RaceLog::report(const DeviceMemory& memory, const FlagLedger& flags, isa::Architecture architecture,
                     Findings& findings) const {
  std::vector<const Race*> open = real_races();
  // A flag between the two closest instructions also orders those further out.
  std::ranges::stable_sort(open, {}, [](const Race* race) { return std::pair(is_within_pipe(*race), race->distance); });
  const auto is_silenced = [&](const Race& race) {
    return findings.silences(FindingKind::Race, findings.site_of(race.earlier.touch.place)) ||
           findings.silences(FindingKind::Race, findings.site_of(race.later.touch.place));
  };
  while (!open.empty()) {
    const Race& closest = *open.front();
    const auto rest = std::stable_partition(open.begin(), open.end(), [&](const Race* race) {
      return has_same_remedy(closest, *race) && is_silenced(*race) == is_silenced(closest);
    });
    findings.add(explain_races({open.begin(), rest}, memory, flags, architecture, findings));
    open.erase(open.begin(), rest);
  }
}

}  // namespace ascsim::sim
