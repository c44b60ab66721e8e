// A bit for each byte of a buffer or an allocation: whether it holds something that was put there on purpose.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/machine/region.hpp"
#include "models/buffers/mapping.hpp"

namespace ascsim::sim {

// Bytes past the end count as written.
class WrittenBytes {
 public:
  using Extent = isa::Region::Extent;

  // Takes memory only where bytes get written.
  explicit WrittenBytes(isa::Bytes size);

  // Says whether any byte changed.
  bool mark(Extent bytes, bool written);
  void clear();

  bool is_complete() const { return missing_ == 0; }
  // The first run of bytes within these that are not written.
  std::optional<Extent> first_gap(Extent bytes) const;
  uint64_t hash(Extent bytes) const;

 private:
  std::span<uint64_t> words() const;
  int64_t find(Extent bytes, bool written) const;

  int64_t size_;
  int64_t missing_;
  // A mapping takes a whole page, which is too much for each of many small allocations.
  mutable std::vector<uint64_t> few_bits_;
  models::Mapping many_bits_;
};

}  // namespace ascsim::sim
