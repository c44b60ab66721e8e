#include "traces/pictures/layout.hpp"

#include <fmt/format.h>

#include <limits>

namespace ascsim::traces::pictures {

int first_ai_core(const Timeline& timeline) {
  return timeline.tracks.empty() ? 0 : timeline.tracks.front().core.ai_core;
}

std::vector<const Track*> tracks_of(const Timeline& timeline, int ai_core) {
  const auto shows = [](const Slice& slice) { return slice.end > slice.begin || !slice.finished; };
  std::vector<const Track*> tracks;
  for (const Track& track : timeline.tracks) {
    if (track.core.ai_core == ai_core && std::ranges::any_of(track.slices, shows)) tracks.push_back(&track);
  }
  return tracks;
}

TimeAxis::TimeAxis(std::span<const Panel> panels, int width) : width_(width) {
  double begin = std::numeric_limits<double>::max(), end = 0;
  for (const Panel& panel : panels) {
    begin = std::min(begin, panel.timeline->begin.real() / panel.timeline->clock_mhz);
    end = std::max(end, panel.timeline->end.real() / panel.timeline->clock_mhz);
  }
  if (end <= begin) return;
  begin_us_ = begin;
  length_us_ = end - begin;
}

Extent TimeAxis::extent(const Timeline& timeline, Cycles begin, Cycles end) const {
  return {position(begin.real() / timeline.clock_mhz), position(end.real() / timeline.clock_mhz)};
}

std::vector<Tick> TimeAxis::ticks(int spacing) const {
  constexpr double kSlack = 1e-9;  // for rounding errors
  const double least = spacing * column_us() * (1 - kSlack);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + kSlack)));
  const double first = std::abs(std::ceil(begin_us_ / step - kSlack));
  std::vector<Tick> ticks;
  for (int i = 0; i <= width_ / spacing; ++i) {
    const double us = (first + i) * step;
    if (us > begin_us_ + length_us_ * (1 + kSlack)) break;
    ticks.push_back({position(us), fmt::format("{:.{}f}", us, decimals)});
  }
  return ticks;
}

}  // namespace ascsim::traces::pictures
