#include "models/memory/l2_cache.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace ascsim::models {

L2Cache::L2Cache(const ChipSpec& chip, L2Start start)
    : start_(start),
      line_shift_(std::countr_zero(static_cast<uint64_t>(chip.l2.line_bytes))),
      gives_new_lines_(start == L2Start::Warm),
      dirty_(static_cast<size_t>(chip.l2.capacity.count() >> line_shift_)) {}

L2Cache::Page& L2Cache::page_at(int64_t number) {
  std::unique_ptr<Page>& page = pages_[number];
  if (!page) page = std::make_unique<Page>();
  return *page;
}

inline L2Cache::Line L2Cache::line_at(int64_t number) {
  const int64_t page = number >> kPageShift;
  KnownPage& known = recent_pages_[static_cast<size_t>(page) % recent_pages_.size()];
  if (known.number != page) known = {page, &page_at(page)};
  const size_t index = static_cast<size_t>(number) % kPageLines;
  return {known.page->tags[index], known.page->arrivals[index]};
}

void L2Cache::bring_in(Line line, Lookup& lookup) {
  lines_touched_ += line.tag.has_come ? 0 : 1;
  line.tag = {.has_come = true};
  line.arrival = ++arrivals_;
  lookup.written_back += std::exchange(dirty_[arrivals_ % dirty_.size()], 0);
}

void L2Cache::touch(Line line, bool writes, Lookup& lookup) {
  if (!holds(line)) {
    const bool is_given = gives_new_lines_ && !line.tag.has_come && lines_touched_ < std::ssize(dirty_);
    lookup.missed += is_given || writes ? 0 : 1;
    bring_in(line, lookup);
  }
  if (!writes || line.tag.is_written) return;
  line.tag.is_written = true;
  dirty_[line.arrival % dirty_.size()] = 1;
}

L2Cache::Lookup L2Cache::access(const isa::Region& region, size_t core) {
  Lookup lookup;
  int64_t lines = 0, foreign = 0;
  const bool writes = region.access != isa::Access::Read;
  const auto user = static_cast<uint8_t>(core + 1);
  bool has_dropped = arrivals_ > dirty_.size();
  region.for_each_burst([&, shift = line_shift_, burst = region.burst](int64_t address) {
    const int64_t first = address >> shift, last = (address + burst - 1) >> shift;
    lines += last - first + 1;
    for (int64_t number = first; number <= last; ++number) {
      const Line line = line_at(number);
      if (has_dropped || !(writes ? line.tag.is_written : line.tag.has_come)) {
        touch(line, writes, lookup);
        has_dropped = arrivals_ > dirty_.size();
      }
      foreign += static_cast<int64_t>(line.tag.core != 0) & static_cast<int64_t>(line.tag.core != user);
      line.tag.core = user;
    }
  });
  lookup.lines = lines;
  lookup.foreign = foreign;
  return lookup;
}

void L2Cache::prefetch(int64_t address, Bytes size) {
  // Of more than fits, the end stays.
  const int64_t end = ((address + std::min(size.count(), int64_t{1} << 48) - 1) >> line_shift_) + 1;
  Lookup ignored;
  for (int64_t number = std::max(address >> line_shift_, end - std::ssize(dirty_)); number < end; ++number) {
    if (const Line line = line_at(number); !holds(line)) bring_in(line, ignored);
  }
}

void L2Cache::forget(int64_t address, Bytes size) {
  const int64_t end = ((address + size.count() - 1) >> line_shift_) + 1;
  for (int64_t number = address >> line_shift_; number < end; ++number) {
    if (!pages_.contains(number >> kPageShift)) {
      number |= (1 << kPageShift) - 1;
    } else if (std::exchange(line_at(number).tag, {}).has_come) {
      --lines_touched_;
    }
  }
  // Addresses are seldom used again, so a program that allocates in a loop would pile up empty pages.
  for (int64_t number = address >> line_shift_ >> kPageShift; number <= (end - 1) >> kPageShift; ++number) {
    const auto page = pages_.find(number);
    if (page == pages_.end() || std::ranges::any_of(page->second->tags, [](Tag tag) { return tag.has_come; })) continue;
    recent_pages_[static_cast<size_t>(number) % recent_pages_.size()] = {};
    pages_.erase(page);
  }
}

std::vector<L2Cache::HeldLine> L2Cache::contents() const {
  std::vector<std::optional<HeldLine>> by_age(dirty_.size());
  for (const auto& [page_number, page] : pages_) {
    const uint64_t first = static_cast<uint64_t>(page_number) << kPageShift;
    for (size_t index = 0; index < kPageLines; ++index) {
      const Line line{page->tags[index], page->arrivals[index]};
      if (holds(line)) by_age[arrivals_ - line.arrival] = {first + index, line.tag.is_written ? 1U : 0U, line.tag.core};
    }
  }
  std::vector<HeldLine> held;
  for (const std::optional<HeldLine>& line : by_age) {
    if (line) held.push_back(*line);
  }
  std::ranges::reverse(held);
  return held;
}

void L2Cache::restore(std::span<const HeldLine> contents) {
  pages_.clear();
  recent_pages_ = {};
  std::ranges::fill(dirty_, 0);
  lines_touched_ = std::ssize(contents);
  for (const HeldLine& held : contents) {
    const Line line = line_at(static_cast<int64_t>(held.number));
    line.tag = {static_cast<uint8_t>(held.core), true, held.is_dirty != 0};
    line.arrival = ++arrivals_;
    dirty_[arrivals_ % dirty_.size()] = held.is_dirty;
  }
}

}  // namespace ascsim::models
