#include "models/buffers/l0c.hpp"

#include <algorithm>

namespace ascsim::models {

void L0c::begin_launch() {
  bits_.clear();
  waiters_ = {};
  ++version_;
}

std::optional<isa::Region::Extent> L0c::first_readable_run() const {
  const auto first = std::ranges::find(bits_, true, &Bit::readable);
  if (first == bits_.end()) return std::nullopt;
  const auto end = std::ranges::find(first, bits_.end(), false, &Bit::readable);
  return {{(first - bits_.begin()) * kBlockBytes, (end - bits_.begin()) * kBlockBytes}};
}

void L0c::collect(const isa::Region& region, std::vector<Bit*>& bits) {
  bits_.resize(static_cast<size_t>(capacity().count() / kBlockBytes));
  bits.clear();
  region.for_each_burst([&](int64_t address) {
    for (int64_t block = address / kBlockBytes; block * kBlockBytes < address + region.burst; ++block)
      bits.push_back(&bits_[static_cast<size_t>(block)]);
  });
}

int64_t L0c::await(const Bit& bit, Waiter& waiter) {
  waiters_[bit.readable ? 1 : 0] = &waiter;
  return (&bit - bits_.data()) * kBlockBytes;
}

void L0c::note_flips() {
  ++version_;
  for (Waiter*& waiter : waiters_) wake_and_forget(waiter);
}

}  // namespace ascsim::models
