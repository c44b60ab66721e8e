#include "sim/checks/races/pipe_hazards.hpp"

#include <algorithm>

namespace ascsim::sim {
namespace {

// An instruction is taken to sweep each of its regions once, by rising address.
double repeats_between(const isa::Region& written, int64_t writing, int64_t gap, const isa::Region& read,
                       int64_t reading) {
  const isa::Region::Extent a = written.extent(), b = read.extent();
  const auto share = [](isa::Region::Extent extent, int64_t address) {
    return static_cast<double>(address - extent.first) / static_cast<double>(extent.end - extent.first);
  };
  const auto distance_at = [&](int64_t address) {
    return (1 - share(a, address)) * static_cast<double>(writing) + share(b, address) * static_cast<double>(reading);
  };
  return static_cast<double>(gap) +
         std::min(distance_at(std::max(a.first, b.first)), distance_at(std::min(a.end, b.end)));
}

Hazard vector_hazard(const TouchedRegion& entry, const Touch& earlier, const isa::Work& work, const isa::Region& region,
                     const Touch& later, int64_t safe_repeats) {
  const auto& vector = std::get<isa::VectorWork>(work);
  const int64_t gap = later.repeats_so_far - vector.repeats() - earlier.repeats_so_far;
  if (gap >= safe_repeats || earlier.precedes_barrier || region.follows_barrier) return Hazard::None;
  if (region.space == isa::Space::Results) return Hazard::Documented;
  if (repeats_between(entry.region, earlier.sweep, gap, region, vector.opening_repeats) >=
      static_cast<double>(safe_repeats)) {
    return Hazard::None;
  }
  // A repeat reads its blocks before any later one writes, and instructions of one kind write in their order.
  const bool keeps_order = region.access == isa::Access::Write && earlier.name == later.name;
  return entry.use == Use::Read || keeps_order ? Hazard::Documented : Hazard::Real;
}

}  // namespace

Hazard hazard_within_pipe(const TouchedRegion& entry, const Touch& earlier, const isa::Work& work,
                          const isa::Region& region, const Touch& later, const models::ChipSpec& chip) {
  constexpr int64_t kAccumulatorFractalBytes = 1024;
  switch (later.id.pipe) {
    case isa::Pipe::Scalar: return Hazard::None;
    case isa::Pipe::Vector: return vector_hazard(entry, earlier, work, region, later, chip.vector.safe_repeats);
    case isa::Pipe::Cube:
      return region.access == isa::Access::Update &&
                     region.bytes().count() < chip.cube.safe_fractals * kAccumulatorFractalBytes
                 ? Hazard::Real
                 : Hazard::None;
    default:
      // PTO puts a barrier between loading FixPipe's scales and using them on A2/A3 only.
      return region.space == isa::Space::Scaling ? Hazard::Documented : Hazard::Real;
  }
}

}  // namespace ascsim::sim
