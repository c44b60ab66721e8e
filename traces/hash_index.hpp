// Owns items, which stay where they are, and finds them by a hash. A search misses the host's cache twice, where
// std::unordered_map does so about five times, and the checks and the trace search for every instruction.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace ascsim::traces {

template <typename Item>
class HashIndex {
 public:
  // The item that `matches`, or else a new one from `make`, and whether it is new.
  template <typename Matches, typename Make>
  std::pair<Item&, bool> find_or_add(uint64_t hash, Matches matches, Make make) {
    if (2 * items_.size() >= slots_.size()) grow();
    Slot& slot = search(hash, matches);
    if (slot.item != nullptr) return {*slot.item, false};
    slot = {hash, items_.emplace_back(std::make_unique<Item>(make())).get()};
    return {*slot.item, true};
  }

  size_t size() const { return items_.size(); }
  // In the order in which they were added.
  const Item& operator[](size_t index) const { return *items_[index]; }

 private:
  struct Slot {
    uint64_t hash = 0;
    Item* item = nullptr;
  };

  template <typename Matches>
  Slot& search(uint64_t hash, Matches matches) {
    for (uint64_t position = hash * 0x9e3779b97f4a7c15U >> 32;; ++position) {
      Slot& slot = slots_[position & (slots_.size() - 1)];
      if (slot.item == nullptr || (slot.hash == hash && matches(*slot.item))) return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::max<size_t>(16, 2 * slots_.size())))) {
      if (slot.item != nullptr) search(slot.hash, [](const Item&) { return false; }) = slot;
    }
  }

  std::vector<Slot> slots_;  // a power of two, at most half full
  std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace ascsim::traces
