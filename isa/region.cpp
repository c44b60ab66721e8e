#include "isa/region.hpp"

#include <algorithm>

namespace ascsim::isa {

bool Region::empty() const {
  return burst == 0 || std::ranges::any_of(repetitions, [](const Repetition& r) { return r.count == 0; });
}

Bytes Region::bytes() const {
  int64_t total = burst;
  for (const Repetition& repetition : repetitions) total *= repetition.count;
  return Bytes(total);
}

Region::Extent Region::extent() const {
  constexpr int64_t kFar = int64_t{1} << 58;
  const int64_t start = std::clamp(base, -8 * kFar, 8 * kFar);
  Extent extent{start, start + burst};
  for (const Repetition& repetition : repetitions) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(repetition.count - 1, repetition.stride, &reach)) reach = kFar;
    (reach < 0 ? extent.first : extent.end) += std::clamp(reach, -kFar, kFar);
  }
  return extent;
}

}  // namespace ascsim::isa
