// What the pictures share: which tracks they show, the time axis, and what a slice spends its time on.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "traces/pictures/pictures.hpp"

namespace ascsim::traces::pictures {

// 0 if the timeline is empty.
int first_ai_core(const Timeline& timeline);

// Those that have a slice which takes time.
std::vector<const Track*> tracks_of(const Timeline& timeline, int ai_core);

inline bool does_work(const Slice& slice) { return slice.kind == SliceKind::Work || slice.kind == SliceKind::Issue; }

// Until then, a slice that does work waits on the unit flag.
inline Cycles work_begin(const Slice& slice) { return std::max(slice.begin, std::min(slice.held_until, slice.end)); }

// A stretch of a picture's width, in columns or pixels.
struct Extent {
  double left = 0;
  double right = 0;

  double width() const { return right - left; }

  // Calls `visit(column, share)` for each whole column that it touches.
  template <typename Visit>
  void for_each_column(Visit visit) const {
    for (auto column = static_cast<size_t>(left); static_cast<double>(column) < right; ++column) {
      const auto start = static_cast<double>(column);
      visit(column, std::min(right, start + 1) - std::max(left, start));
    }
  }
};

struct Tick {
  double position = 0;
  std::string label;  // microseconds, without the unit
};

// In microseconds, so that chips with different clocks can share it.
class TimeAxis {
 public:
  TimeAxis(std::span<const Panel> panels, int width);

  int width() const { return width_; }
  double column_us() const { return length_us_ / width_; }
  // Cut to the axis.
  Extent extent(const Timeline& timeline, Cycles begin, Cycles end) const;
  // At round times, and at least `spacing` apart.
  std::vector<Tick> ticks(int spacing) const;

 private:
  double position(double us) const { return std::clamp((us - begin_us_) / column_us(), 0.0, 1.0 * width_); }

  int width_;
  double begin_us_ = 0;
  double length_us_ = 1;
};

}  // namespace ascsim::traces::pictures
