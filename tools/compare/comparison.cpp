#include "tools/compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace ascsim::compare {
namespace {

template <typename Key, typename Value>
std::set<Key> keys_of(const std::map<Key, Value>& a, const std::map<Key, Value>& b) {
  std::set<Key> keys;
  for (const auto* side : {&a, &b}) {
    for (const auto& [key, value] : *side) keys.insert(key);
  }
  return keys;
}

template <typename Key, typename Value>
std::optional<Value> value_of(const std::map<Key, Value>& map, const Key& key) {
  return map.contains(key) ? std::optional(map.at(key)) : std::nullopt;
}

std::vector<SettingPair> changed_settings(const Result& a, const Result& b) {
  std::vector<SettingPair> settings;
  if (a.is_from_board || b.is_from_board) return settings;
  for (const std::string& name : keys_of(a.settings, b.settings)) {
    const SettingPair pair{name, value_of(a.settings, name), value_of(b.settings, name)};
    if (pair.a != pair.b) settings.push_back(pair);
  }
  return settings;
}

std::vector<TimePair> paired_times(const Result& a, const Result& b) {
  std::vector<TimePair> times;
  for (const Measure& measure : keys_of(a.times, b.times)) {
    TimePair pair{measure, value_of(a.times, measure), value_of(b.times, measure)};
    const auto holders =
        std::ranges::count(a.sections, measure.section) + std::ranges::count(b.sections, measure.section);
    if (holders == 1) continue;
    if (holders == 2) pair = {measure, pair.a.value_or(0), pair.b.value_or(0)};
    times.push_back(pair);
  }
  return times;
}

std::vector<LinePair> changed_lines(const std::vector<Line>& a, const std::vector<Line>& b) {
  std::vector<LinePair> lines = match_lines(a, b);
  const auto size = [](const LinePair& pair, double Line::*time) { return std::abs(change_of(pair, time)); };
  std::erase_if(lines, [&](const LinePair& pair) {
    return pair.a != nullptr && pair.b != nullptr && pair.a->count == pair.b->count &&
           std::max({size(pair, &Line::critical_us), size(pair, &Line::busy_us), size(pair, &Line::wait_us)}) <
               kLeastChangeUs;
  });
  // Waits come last, as most only follow from a change elsewhere.
  std::ranges::stable_sort(lines, std::greater(), [&](const LinePair& pair) {
    const double largest = std::max(size(pair, &Line::critical_us), size(pair, &Line::busy_us));
    return std::pair(largest < kLeastChangeUs ? 0 : largest, size(pair, &Line::wait_us));
  });
  return lines;
}

}  // namespace

double change_of(const LinePair& pair, double Line::*time) {
  return (pair.b != nullptr ? pair.b->*time : 0) - (pair.a != nullptr ? pair.a->*time : 0);
}

Comparison compare_results(const Result& a, const Result& b) {
  Comparison comparison{a, b, changed_settings(a, b), paired_times(a, b)};
  if (a.lines && b.lines) comparison.lines = changed_lines(*a.lines, *b.lines);
  return comparison;
}

}  // namespace ascsim::compare
