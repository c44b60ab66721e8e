#include "models/memory/l2_cache.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "isa/machine/hash.hpp"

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

L2Cache::KnownPage L2Cache::known_page(int64_t number) {
  KnownPage& known = recent_pages_[isa::hash_of(number) % recent_pages_.size()];
  if (known.number != number) known = {number, &page_at(number)};
  return known;
}

L2Cache::Line L2Cache::line_at(int64_t number) {
  Page& page = *known_page(number >> kPageShift).page;
  const size_t index = static_cast<size_t>(number) % kPageLines;
  return {page.tags[index], page.arrivals[index]};
}

void L2Cache::bring_in(Line line, Lookup& lookup) {
  lines_touched_ += line.tag == 0 ? 1 : 0;
  line.tag = kHasCome;
  line.arrival = ++arrivals_;
  lookup.written_back += std::exchange(dirty_[arrivals_ % dirty_.size()], 0);
}

void L2Cache::touch(Line line, bool writes, Lookup& lookup) {
  if (!holds(line)) {
    const bool is_given = gives_new_lines_ && line.tag == 0 && lines_touched_ < std::ssize(dirty_);
    lookup.missed += is_given || writes ? 0 : 1;
    bring_in(line, lookup);
  }
  if (!writes || (line.tag & kIsWritten) != 0) return;
  line.tag |= kIsWritten;
  dirty_[line.arrival % dirty_.size()] = 1;
}

L2Cache::Lookup L2Cache::access(const isa::Region& region) {
  Lookup lookup;
  const bool writes = region.access != isa::Access::Read;
  if (const isa::Region::Extent extent = region.extent(); !writes) {
    for (const int64_t address : {extent.first, extent.end - 1}) {
      if (const Line line = line_at(address >> line_shift_); holds(line))
        lookup.newest_found = std::max(lookup.newest_found, line.arrival);
    }
  }
  int64_t lines = 0;
  const Tag settled = writes ? kIsWritten : kHasCome;
  bool has_dropped = arrivals_ > dirty_.size();
  KnownPage known;
  region.for_each_burst([&, shift = line_shift_, burst = region.burst](int64_t address) {
    const int64_t first = address >> shift, last = (address + burst - 1) >> shift;
    lines += last - first + 1;
    for (int64_t number = first; number <= last; ++number) {
      if (number >> kPageShift != known.number) known = known_page(number >> kPageShift);
      const size_t index = static_cast<size_t>(number) % kPageLines;
      if (has_dropped || (known.page->tags[index] & settled) == 0) [[unlikely]] {
        touch({known.page->tags[index], known.page->arrivals[index]}, writes, lookup);
        has_dropped = arrivals_ > dirty_.size();
      }
    }
  });
  lookup.lines = lines;
  return lookup;
}

void L2Cache::prefetch(int64_t address, Bytes size) {
  // If it is more than fits, only its end stays in L2.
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
    } else if (std::exchange(line_at(number).tag, 0) != 0) {
      --lines_touched_;
    }
  }
  // Addresses are seldom used again, so a program that allocates in a loop would pile up empty pages.
  for (int64_t number = address >> line_shift_ >> kPageShift; number <= (end - 1) >> kPageShift; ++number) {
    const auto page = pages_.find(number);
    if (page == pages_.end() || std::ranges::any_of(page->second->tags, [](Tag tag) { return tag != 0; })) continue;
    recent_pages_[isa::hash_of(number) % recent_pages_.size()] = {};
    pages_.erase(page);
  }
}

std::vector<L2Cache::HeldLine> L2Cache::contents() const {
  std::vector<std::optional<HeldLine>> by_age(dirty_.size());
  for (const auto& [page_number, page] : pages_) {
    const uint64_t first = static_cast<uint64_t>(page_number) << kPageShift;
    for (size_t index = 0; index < kPageLines; ++index) {
      const Line line{page->tags[index], page->arrivals[index]};
      if (holds(line)) by_age[arrivals_ - line.arrival] = {first + index, dirty_[line.arrival % dirty_.size()]};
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
    line.tag = static_cast<Tag>(kHasCome | (held.is_dirty != 0 ? kIsWritten : 0));
    line.arrival = ++arrivals_;
    dirty_[arrivals_ % dirty_.size()] = held.is_dirty;
  }
}

}  // namespace ascsim::models
