// The unit flag: one bit for each 512 bytes of L0C, by which FixPipe follows the cube block by block.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "isa/machine/region.hpp"
#include "models/cause.hpp"

namespace ascsim::models {

class UnitFlags {
 public:
  static constexpr int64_t kBlockBytes = 512;

  // A unit flips a bit as soon as it knows when that will happen, so that nobody has to wake for every block.
  struct Bit {
    bool readable = false;
    DeferredCause since;                 // when the bit takes that value; this may lie ahead
    Cycles decided;                      // when that became known
    std::optional<uint64_t> flipped_by;  // the sequence number of a product if it is readable, and else of a store
  };

  void reset(Bytes capacity) {
    bits_.assign(static_cast<size_t>(capacity.count() / kBlockBytes), {});
    note_flip();
  }

  // The bits of a region of L0C, in the order in which both units walk it: by rising address.
  void collect(const isa::Region& region, std::vector<Bit*>& bits) {
    bits.clear();
    if (region.empty()) return;
    region.for_each_burst([&](int64_t address) {
      for (int64_t block = address / kBlockBytes; block * kBlockBytes < address + region.burst; ++block) {
        bits.push_back(&bits_[static_cast<size_t>(block)]);
      }
    });
  }

  // Rises whenever a unit may have flipped a bit.
  int64_t version() const { return version_; }
  void note_flip() { ++version_; }

  int64_t address_of(const Bit* bit) const { return (bit - bits_.data()) * kBlockBytes; }

  std::optional<isa::Region::Extent> first_readable_run() const {
    const auto first = std::ranges::find(bits_, true, &Bit::readable);
    if (first == bits_.end()) return std::nullopt;
    const auto end = std::ranges::find(first, bits_.end(), false, &Bit::readable);
    return {{(first - bits_.begin()) * kBlockBytes, (end - bits_.begin()) * kBlockBytes}};
  }

 private:
  std::vector<Bit> bits_;
  int64_t version_ = 0;
};

}  // namespace ascsim::models
