// Which lines L2 holds. It replaces the oldest line first, and writes one back only then.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/machine/region.hpp"
#include "models/chips/chip_spec.hpp"

namespace ascsim::models {

// Warm: as if the same work had run just before. sim/run/warm_l2.hpp says what that leaves.
enum class L2Start : uint8_t { Warm, Cold };

class L2Cache {
 public:
  // Counts the lines that a transfer's bursts touch. A line that is touched twice counts twice.
  struct Lookup {
    int64_t lines = 0;
    int64_t missed = 0;  // read from HBM
    int64_t written_back = 0;
    uint64_t newest_found = 0;  // the later arrival of its first and last line, of those that were there; else 0
  };

  struct HeldLine {
    uint64_t number : 63;
    uint64_t is_dirty : 1;
  };

  L2Cache(const ChipSpec& chip, L2Start start);

  L2Start start() const { return start_; }

  // Lines are numbered from 1 as they come in. This is the last number so far.
  uint64_t arrivals() const { return arrivals_; }

  Lookup access(const isa::Region& region);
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
  static constexpr int kPageShift = 9;
  static constexpr size_t kPageLines = size_t{1} << kPageShift;

  // Until L2 first drops a line, this says all about one. It is small, so that the host's cache holds many.
  using Tag = uint8_t;
  static constexpr Tag kHasCome = 1;
  static constexpr Tag kIsWritten = 2;  // the line was written after it arrived

  struct Page {
    std::array<Tag, kPageLines> tags;
    std::array<uint64_t, kPageLines> arrivals;  // numbered from 1
  };
  struct Line {
    Tag& tag;
    uint64_t& arrival;
  };

  struct KnownPage {
    int64_t number = -1;
    Page* page = nullptr;
  };

  KnownPage known_page(int64_t number);
  Line line_at(int64_t number);
  Page& page_at(int64_t number);
  bool holds(Line line) const { return line.tag != 0 && arrivals_ - line.arrival < dirty_.size(); }
  void touch(Line line, bool writes, Lookup& lookup);
  void bring_in(Line line, Lookup& lookup);

  L2Start start_;
  int line_shift_;
  bool gives_new_lines_;
  int64_t lines_touched_ = 0;
  uint64_t arrivals_ = 0;
  std::vector<uint8_t> dirty_;  // a ring, in the order in which the lines arrived
  std::unordered_map<int64_t, std::unique_ptr<Page>> pages_;
  std::array<KnownPage, 1024> recent_pages_;
};

}  // namespace ascsim::models
