// Which lines L2 holds. It replaces the oldest line first, and writes one back only then.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/machine/region.hpp"
#include "models/chip_spec.hpp"

namespace ascsim::models {

// Warm: as if the same work had run just before. sim/run/warm_l2.hpp says what that leaves.
enum class L2Start : uint8_t { Warm, Cold };

class L2Cache {
 public:
  // Of the lines that a transfer's bursts touch, each as often as it is touched.
  struct Lookup {
    int64_t lines = 0;
    int64_t missed = 0;   // read from HBM
    int64_t foreign = 0;  // last used by another core
    int64_t written_back = 0;
  };

  struct HeldLine {
    uint64_t number : 55;
    uint64_t is_dirty : 1;
    uint64_t core : 8;
  };

  L2Cache(const ChipSpec& chip, L2Start start);

  L2Start start() const { return start_; }

  Lookup access(const isa::Region& region, size_t core);
  void prefetch(int64_t address, Bytes size);
  // The memory has been freed, and its addresses may be used again.
  void forget(int64_t address, Bytes size);

  // Whether a line that was never touched counts as being there, as long as there is room for all that were.
  void give_new_lines(bool gives) { gives_new_lines_ = gives; }
  // The lines that were touched, and not freed since, are more than it holds.
  bool has_overflowed() const { return lines_touched_ > std::ssize(dirty_); }

  // Oldest first.
  std::vector<HeldLine> contents() const;
  void restore(std::span<const HeldLine> contents);

 private:
  // A line's number in the order of arrival, from 1, and its last core, from 1. 0 is a line that was never there.
  struct Line {
    uint64_t arrival : 56;
    uint64_t core : 8;
  };
  static constexpr int kPageShift = 9;
  using Page = std::array<Line, size_t{1} << kPageShift>;

  struct KnownPage {
    int64_t number = -1;
    Page* page = nullptr;
  };

  Line& line_at(int64_t number);
  Page& page_at(int64_t number);
  bool holds(const Line& line) const { return line.arrival != 0 && arrivals_ - line.arrival < dirty_.size(); }
  void fetch(Line& line, bool writes, Lookup& lookup);
  void bring_in(Line& line, Lookup& lookup);

  L2Start start_;
  int line_shift_;
  bool gives_new_lines_;
  int64_t lines_touched_ = 0;
  uint64_t arrivals_ = 0;
  std::vector<uint8_t> dirty_;  // by arrival, round and round
  std::unordered_map<int64_t, std::unique_ptr<Page>> pages_;
  std::array<KnownPage, 512> recent_pages_;
};

}  // namespace ascsim::models
