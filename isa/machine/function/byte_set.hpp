// A set of a register's 256 bytes, or of a predicate's bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace ascsim::isa {

class ByteSet {
 public:
  static constexpr int kSize = 256;

  static ByteSet all() { return ~ByteSet(); }
  static ByteSet run(int first, int end) {
    const auto below = [](int bits) { return bits <= 0 ? 0 : bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; };
    ByteSet set;
    for (int word = 0; word < 4; ++word) set.words_[word] = below(end - 64 * word) & ~below(first - 64 * word);
    return set;
  }
  // The bytes from `first` to `end` of each lane.
  static ByteSet in_lanes(int width, int first, int end) {
    return ByteSet().map(
        [=](uint64_t) { return lowest_of_lanes(width) * ((uint64_t{1} << end) - (uint64_t{1} << first)); });
  }

  bool operator==(const ByteSet&) const = default;
  bool empty() const { return *this == ByteSet(); }
  bool has(int byte) const { return (words_[byte / 64] >> (byte % 64) & 1) != 0; }
  void add(int byte) { words_[byte / 64] |= uint64_t{1} << (byte % 64); }

  ByteSet operator~() const {
    return map([](uint64_t word) { return ~word; });
  }
  ByteSet& operator|=(const ByteSet& other) {
    for (size_t word = 0; word < 4; ++word) words_[word] |= other.words_[word];
    return *this;
  }
  ByteSet operator&(const ByteSet& other) const { return ~(~*this |= ~other); }

  // Lanes have up to 32 bytes. These are the whole lanes whose first byte is in the set, and those with any byte in it.
  ByteSet active_lanes(int width) const {
    return map([=](uint64_t word) { return (word & lowest_of_lanes(width)) * ((uint64_t{1} << width) - 1); });
  }
  ByteSet touched_lanes(int width) const {
    const auto fold = [=](uint64_t word) {
      for (int by = 1; by < width; by *= 2) word |= word >> by;
      return word;
    };
    return map(fold).active_lanes(width);
  }

  // `visit` takes the first byte and the end.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (int first = next(0), end = 0; first < kSize; first = next(end)) visit(first, end = (~*this).next(first));
  }

 private:
  static uint64_t lowest_of_lanes(int width) { return ~uint64_t{0} / ((uint64_t{1} << width) - 1); }

  template <typename Change>
  ByteSet map(Change change) const {
    ByteSet result;
    std::ranges::transform(words_, result.words_.begin(), change);
    return result;
  }

  int next(int from) const {
    for (; from < kSize; from = (from / 64 + 1) * 64) {
      if (const uint64_t rest = words_[from / 64] >> (from % 64); rest != 0) return from + std::countr_zero(rest);
    }
    return kSize;
  }

  std::array<uint64_t, 4> words_ = {};
};

}  // namespace ascsim::isa
