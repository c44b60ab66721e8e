// What a scalar unit's data cache holds, as far as order goes. Nothing keeps it coherent: a line is read when it is
// first used and not again, and what is written to it is sure to reach memory only at a dcci or at the block's end.
#pragma once

#include <unordered_map>

#include "sim/checks/races/touch.hpp"

namespace ascsim::sim {

class ScalarCache {
 public:
  static constexpr int64_t kLineBytes = 64;
  static constexpr int64_t kUnflushed = INT64_MAX;  // as a stamp's count, which no clock covers

  struct Line {
    SharedClock filled_with;  // null until it is filled
    std::vector<const TouchedRegion*> dirty;
  };

  static int64_t line_of(int64_t address) { return address / kLineBytes * kLineBytes; }

  Line& line(int64_t address) { return lines_[line_of(address)]; }

  // The line's writes are complete at `done`, when the core knows `known`.
  void write_back(int64_t address, Stamp done, const SharedClock& known) {
    if (const auto found = lines_.find(line_of(address)); found != lines_.end()) write_back(found->second, done, known);
  }
  void flush(int64_t address, Stamp done, const SharedClock& known) {
    write_back(address, done, known);
    lines_.erase(line_of(address));
  }
  void flush_all(Stamp done, const SharedClock& known) {
    for (auto& [address, held] : lines_) write_back(held, done, known);
    lines_ = {};
  }

 private:
  static void write_back(Line& held, Stamp done, const SharedClock& known) {
    for (const TouchedRegion* entry : std::exchange(held.dirty, {})) {
      for (Touch& touch : entry->touches) {
        if (touch.stamp.strand != done.strand || touch.stamp.count != kUnflushed) continue;
        touch.stamp = done;
        if (touch.published) touch.published = known;
      }
    }
  }

  std::unordered_map<int64_t, Line> lines_;
};

}  // namespace ascsim::sim
