// Which lines of global memory a scalar unit's cache holds. Each line has one place in it.
#pragma once

#include <utility>
#include <vector>

#include "isa/machine/units.hpp"

namespace ascsim::models {

class DataCache {
 public:
  static constexpr int64_t kLineBytes = 64;

  // A cache without a size never misses.
  void reset(isa::Bytes size) {
    places_ = static_cast<size_t>(size.count() / kLineBytes);
    clear();
  }
  void clear() { lines_.clear(); }
  void drop(int64_t address) {
    if (!lines_.empty() && place_of(address) == line_of(address)) place_of(address) = kNoLine;
  }

  // The line is there afterwards.
  bool misses(int64_t address) {
    if (places_ == 0) return false;
    lines_.resize(places_, kNoLine);
    return std::exchange(place_of(address), line_of(address)) != line_of(address);
  }

 private:
  static constexpr uint64_t kNoLine = UINT64_MAX;

  static uint64_t line_of(int64_t address) { return static_cast<uint64_t>(address) / kLineBytes; }
  uint64_t& place_of(int64_t address) { return lines_[line_of(address) % places_]; }

  size_t places_ = 0;
  std::vector<uint64_t> lines_;  // empty while it holds nothing, as most kernels never use it
};

}  // namespace ascsim::models
