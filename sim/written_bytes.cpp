#include "sim/written_bytes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim::sim {
namespace {

constexpr int64_t kBits = 64;

// The bits of `word` that stand for bytes of the extent.
uint64_t mask_of(int64_t word, isa::Region::Extent bytes) {
  const int64_t low = std::max<int64_t>(bytes.first - word * kBits, 0),
                high = std::min(bytes.end - word * kBits, kBits);
  return ~uint64_t{0} >> (kBits - (high - low)) << low;
}

}  // namespace

WrittenBytes::WrittenBytes(isa::Bytes size) : size_(size.count()), missing_(size_) {
  constexpr int64_t kWordsOfPage = 512;
  const int64_t words = size_ / kBits + 1;
  if (words <= kWordsOfPage) {
    few_bits_.resize(static_cast<size_t>(words));
  } else {
    many_bits_ = models::map_memory(isa::Bytes(words * 8));
  }
}

std::span<uint64_t> WrittenBytes::words() const {
  if (!many_bits_) return few_bits_;
  return {reinterpret_cast<uint64_t*>(many_bits_.get()), static_cast<size_t>(size_ / kBits + 1)};
}

bool WrittenBytes::mark(Extent bytes, bool written) {
  bytes.end = std::min(bytes.end, size_);
  int64_t changed = 0;
  for (int64_t index = bytes.first / kBits; bytes.first < bytes.end && index * kBits < bytes.end; ++index) {
    uint64_t& word = words()[static_cast<size_t>(index)];
    if (word == (written ? ~uint64_t{0} : 0)) continue;
    const uint64_t flipped = (written ? ~word : word) & mask_of(index, bytes);
    if (flipped == 0) continue;
    word ^= flipped;
    changed += flipped == ~uint64_t{0} ? kBits : std::popcount(flipped);
  }
  missing_ += written ? -changed : changed;
  return changed != 0;
}

void WrittenBytes::clear() {
  if (std::exchange(missing_, size_) != size_) std::ranges::fill(words(), 0);
}

int64_t WrittenBytes::find(Extent bytes, bool written) const {
  for (int64_t index = bytes.first / kBits; bytes.first < bytes.end && index * kBits < bytes.end; ++index) {
    const uint64_t word = words()[static_cast<size_t>(index)];
    if (word == (written ? 0 : ~uint64_t{0})) continue;
    const uint64_t found = (written ? word : ~word) & mask_of(index, bytes);
    if (found != 0) return index * kBits + std::countr_zero(found);
  }
  return bytes.end;
}

std::optional<WrittenBytes::Extent> WrittenBytes::first_gap(Extent bytes) const {
  bytes.end = std::min(bytes.end, size_);
  const int64_t first = find(bytes, false);
  if (first == bytes.end) return std::nullopt;
  return Extent{first, find({first, bytes.end}, true)};
}

uint64_t WrittenBytes::hash(Extent bytes) const {
  uint64_t sum = 0;
  for (int64_t index = bytes.first / kBits; index * kBits < std::min(bytes.end, size_); ++index) {
    sum = std::rotl((sum ^ words()[static_cast<size_t>(index)]) * 0x9e3779b97f4a7c15U, 31) + 1;
  }
  return sum;
}

}  // namespace ascsim::sim
