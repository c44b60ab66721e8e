#include "traces/bandwidth.hpp"

#include <algorithm>
#include <utility>

namespace ascsim::traces {
namespace {

constexpr size_t kMostIntervals = 2048;
constexpr size_t kReads = 5, kWrites = 6, kHbm = 7;

}  // namespace

void Bandwidth::add(const models::Event& transfer) {
  if (transfer.bytes == isa::Bytes(0) || !crosses_global_memory(transfer.path) || transfer.end <= origin_) return;
  while (transfer.end > start_of(kMostIntervals)) double_length();
  const auto interval_of = [&](Cycles time) { return static_cast<size_t>((time - origin_).count() / length_.count()); };
  const size_t last = interval_of(transfer.end - Cycles(1));
  intervals_.resize(std::max(intervals_.size(), last + 1));

  const size_t first = interval_of(std::max(transfer.started, origin_));
  first_changed_ = std::min(first_changed_, first);
  for (size_t i = first; i <= last; ++i) {
    const Cycles inside = std::min(transfer.end, start_of(i + 1)) - std::max(transfer.started, start_of(i));
    const double share = inside.real() / (transfer.end - transfer.started).real();
    intervals_[i][isa::index_of(transfer.path)] += share * transfer.bytes.real();
    intervals_[i][reads_global_memory(transfer.path) ? kReads : kWrites] += share * transfer.bytes.real();
    intervals_[i][kHbm] += share * (transfer.traffic.from_hbm + transfer.traffic.to_hbm).real();
  }
}

void Bandwidth::double_length() {
  std::vector<BytesByCurve> longer((intervals_.size() + 1) / 2);
  for (size_t i = 0; i < intervals_.size(); ++i) {
    for (size_t curve = 0; curve < kCurves.size(); ++curve) longer[i / 2][curve] += intervals_[i][curve];
  }
  intervals_ = std::move(longer);
  length_ = 2 * length_;
  first_changed_ = 0;
}

Bandwidth::Changes Bandwidth::take_changes() {
  const size_t first = std::exchange(first_changed_, intervals_.size());
  return {length_, first, {intervals_.begin() + static_cast<ptrdiff_t>(first), intervals_.end()}};
}

void Bandwidth::apply(const Changes& changes) {
  length_ = changes.length;
  intervals_.resize(changes.first);
  intervals_.insert(intervals_.end(), changes.intervals.begin(), changes.intervals.end());
}

}  // namespace ascsim::traces
