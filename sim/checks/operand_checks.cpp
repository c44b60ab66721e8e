#include "sim/checks/operand_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

std::string_view verb_of(const isa::Region& region) { return region.access == isa::Access::Read ? "reads" : "writes"; }

}  // namespace

bool OperandChecks::admit(const models::Operation& operation) {
  const bool admitted = std::ranges::all_of(operation.plan.footprint, [&](const isa::Region& region) {
    return region.empty() || (is_inside(operation.event, region) && is_aligned(operation.event, region));
  });
  has_dropped_ = has_dropped_ || !admitted;
  return admitted;
}

bool OperandChecks::is_inside(const models::Event& event, const isa::Region& region) {
  const auto [first, end] = region.extent();
  if (region.space != isa::Space::Gm) {
    const int64_t size = chip_.capacity[isa::index_of(region.space)].count();
    if (first >= 0 && end <= size) return true;
    report(
        FindingKind::OutOfBounds, event,
        fmt::format("{} bytes {} to {} of {}, which has {}", verb_of(region), first, end, name_of(region.space), size),
        fmt::format("move the tile down by at least {} bytes with TASSIGN, or make it smaller", end - size));
    return false;
  }

  const DeviceMemory::Reach reach = memory_.reach({first, end}, region.access);
  if (reach == DeviceMemory::Reach::Inside) return true;
  const DeviceMemory::Allocation* allocation = memory_.nearest(region.base);
  const int64_t start = allocation == nullptr ? 0 : allocation->address;
  const int64_t size = allocation == nullptr ? 0 : allocation->size.count();

  // Far from any allocation, an offset would only confuse.
  constexpr int64_t kNear = 1 << 24;
  const bool is_near = allocation != nullptr && region.base > start - kNear && region.base < start + size + kNear;
  report(FindingKind::OutOfBounds, event,
         is_near ? fmt::format("{} bytes {} to {} of '{}' in global memory, which has {}", verb_of(region),
                               first - start, end - start, allocation->name, size)
                 : fmt::format("{} global memory outside every allocation", verb_of(region)),
         "check the GlobalTensor's pointer, shape and strides against the allocation");
  return reach == DeviceMemory::Reach::Slack;
}

bool OperandChecks::is_aligned(const models::Event& event, const isa::Region& region) {
  const int64_t excess = region.base % region.alignment;
  if (excess == 0) return true;
  const bool is_global = region.space == isa::Space::Gm;
  report(FindingKind::Misaligned, event,
         fmt::format("{} {} at {}, which is not a multiple of {}", verb_of(region), name_of(region.space),
                     is_global ? "an address" : fmt::format("byte {}", region.base), region.alignment),
         is_global ? "point the GlobalTensor at a whole element"
                   : fmt::format("place the tile at {} or {}", region.base - excess,
                                 region.base - excess + region.alignment));
  return false;
}

void OperandChecks::on_operand_error(const models::Event& event, const isa::OperandError& error) {
  has_dropped_ = true;
  const bool misaligned = error.kind() == isa::OperandError::Kind::Misaligned;
  report(misaligned ? FindingKind::Misaligned : FindingKind::OutOfBounds, event,
         fmt::format("cannot run: {}", error.what()), error.fix());
}

void OperandChecks::on_flag_misuse(const models::Event& event, const std::string& problem, const std::string& fix) {
  report(FindingKind::FlagMisuse, event, "is wrong: " + problem, fix);
}

void OperandChecks::report(FindingKind kind, const models::Event& event, const std::string& problem, std::string fix) {
  const std::string what = event.kind == models::EventKind::Sync ? describe(event.sync) : std::string(event.name);
  add_finding(findings_, {kind,
                          fmt::format("{} on {} (block {}) {}", what, event.id.core.name(), event.block, problem),
                          std::move(fix),
                          {SourceLine(event.site)}});
}

}  // namespace ascsim::sim
