#include "isa/machine/region.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <span>

#include "isa/machine/hash.hpp"

namespace ascsim::isa {
namespace {

using Steps = boost::container::static_vector<Repetition, 4>;

// A region's bytes from its lowest, with the longest stride first and none that is negative.
struct Lattice {
  int64_t first;
  int64_t burst;
  std::span<const Repetition> steps;

  int64_t length() const {
    int64_t total = burst;
    for (const Repetition& step : steps) total += (step.count - 1) * step.stride;
    return total;
  }
  int64_t outer_stride() const { return steps.empty() ? 0 : steps.front().stride; }
  Lattice part(int64_t index) const { return {first + index * outer_stride(), burst, steps.subspan(1)}; }
};

Lattice lattice_of(const Region& region, Steps& steps) {
  for (const auto& [count, stride] : region.repetitions) {
    if (count > 1 && stride != 0) steps.push_back({count, std::abs(stride)});
  }
  std::ranges::sort(steps, std::greater{}, &Repetition::stride);
  int64_t burst = region.burst;
  for (; !steps.empty() && steps.back().stride <= burst; steps.pop_back()) {
    burst += (steps.back().count - 1) * steps.back().stride;
  }
  return {region.extent().first, burst, {steps.data(), steps.size()}};
}

int64_t floor_div(int64_t value, int64_t step) { return value / step - (value % step < 0 ? 1 : 0); }

// Only the parts of `a` that lie across `b` are tried. With equal strides, only the distance between two parts counts.
bool intersect(const Lattice& a, const Lattice& b) {
  if (a.outer_stride() < b.outer_stride()) return intersect(b, a);
  if (a.steps.empty()) return a.first < b.first + b.burst && b.first < a.first + a.burst;
  const int64_t stride = a.outer_stride();
  const bool in_step = b.outer_stride() == stride;
  const Lattice target = in_step ? b.part(0) : b;
  const int64_t lowest = std::max(in_step ? 1 - b.steps.front().count : 0,
                                  floor_div(target.first - a.first - a.part(0).length(), stride) + 1);
  const int64_t highest =
      std::min(a.steps.front().count - 1, floor_div(target.first + target.length() - 1 - a.first, stride));
  for (int64_t index = lowest; index <= highest; ++index) {
    if (intersect(a.part(index), target)) return true;
  }
  return false;
}

}  // namespace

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

bool Region::overlaps(const Region& other) const {
  if (empty() || other.empty()) return false;
  Steps own_steps, other_steps;
  return intersect(lattice_of(*this, own_steps), lattice_of(other, other_steps));
}

size_t Region::hash_of_bytes() const {
  return hash_of(base, burst, repetitions[0].count, repetitions[0].stride, repetitions[1].count);
}

}  // namespace ascsim::isa
