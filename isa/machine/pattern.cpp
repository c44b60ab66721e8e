#include "isa/machine/pattern.hpp"

#include <algorithm>

namespace ascsim::isa {
namespace {

// The place for a repetition around all that the region has; past the end if there is none.
size_t next_dimension(const Region& region) {
  size_t used = region.repetitions.size();
  while (used > 0 && region.repetitions[used - 1].count == 1) --used;
  return used;
}

bool can_follow(const Region& region, Region next) {
  const bool is_aligned = (next.base - region.base) % region.alignment == 0;
  next.base = region.base;
  return is_aligned && next == region && next_dimension(region) < region.repetitions.size();
}

// Whether `next` lies from `last` as the second of the series lies from the first.
bool keeps_step(const Footprint& first, const Footprint& second, const Footprint& last, const Footprint& next) {
  for (size_t i = 0; i < first.size(); ++i) {
    if (next[i].base - last[i].base != second[i].base - first[i].base) return false;
  }
  return true;
}

}  // namespace

void fold(std::vector<Pattern>& patterns, const std::function<bool(const Pattern&, const Pattern&)>& may_join) {
  for (size_t before = 0; patterns.size() != before;) {
    before = patterns.size();
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < before; first = end) {
      Pattern& series = patterns[first];
      const auto goes_on = [&] {
        const Pattern& next = patterns[end];
        return next.members == series.members && std::ranges::equal(series.footprint, next.footprint, can_follow) &&
               keeps_step(series.footprint, patterns[first + 1].footprint, patterns[end - 1].footprint,
                          next.footprint) &&
               (!may_join || may_join(series, next));
      };
      for (end = first + 1; end < before && goes_on();) ++end;
      for (size_t i = 0; i < series.footprint.size() && end > first + 1; ++i) {
        Region& region = series.footprint[i];
        region.repetitions[next_dimension(region)] = {static_cast<int64_t>(end - first),
                                                      patterns[first + 1].footprint[i].base - region.base};
      }
      series.members *= end - first;
      if (kept++ != first) patterns[kept - 1] = std::move(series);
    }
    patterns.resize(kept);
  }
}

}  // namespace ascsim::isa
