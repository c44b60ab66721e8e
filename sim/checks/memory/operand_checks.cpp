#include "sim/checks/memory/operand_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "sim/host_arrays.hpp"

namespace ascsim::sim {
namespace {

std::string_view verb_of(const isa::Region& region) { return region.access == isa::Access::Read ? "reads" : "writes"; }

bool is_scalar(const models::Event& event) { return event.id.pipe == isa::Pipe::Scalar; }

}  // namespace

bool OperandChecks::is_sound(isa::Pipe pipe, const isa::Region& region) {
  if (region.empty()) return !faults_on_address(pipe, region);
  if (region.base % region.alignment != 0) return false;
  const isa::Region::Extent extent = region.extent();
  if (region.space != isa::Space::Gm) {
    const Bytes size = region.space == isa::Space::Ub ? ub_of_kernel_ : chip_.capacity[isa::index_of(region.space)];
    return extent.first >= 0 && extent.end <= size.count();
  }
  if (memory_.reach(extent, region.access) != DeviceMemory::Reach::Inside) return false;
  memory_.addresses().open_widely(extent);
  return true;
}

bool OperandChecks::admit(const Operation& operation) {
  return std::ranges::all_of(operation.footprint(), [&](const isa::Region& region) {
    if (region.empty()) return is_addressable(operation.event, region);
    return (is_inside(operation.event, region) && is_aligned(operation.event, region));
  });
}

// The vector unit checks an operand's address even if it has no repeat to run.
bool OperandChecks::faults_on_address(isa::Pipe pipe, const isa::Region& empty) const {
  return pipe == isa::Pipe::Vector && chip_.architecture == isa::Architecture::A2A3 && empty.space == isa::Space::Ub &&
         empty.base >= chip_.capacity[isa::index_of(empty.space)].count();
}

bool OperandChecks::is_addressable(const models::Event& event, const isa::Region& region) {
  if (!faults_on_address(event.id.pipe, region)) return true;
  const int64_t size = chip_.capacity[isa::index_of(region.space)].count();
  findings_.add(FindingKind::Operand, event,
                fmt::format("issues an instruction with no elements at byte {} of UB, which has {}; a board faults on "
                            "the address all the same",
                            region.base, size),
                "leave at least 32 bytes of UB free behind the tile, or skip the call where it has nothing to do");
  return false;
}

bool OperandChecks::is_inside(const models::Event& event, const isa::Region& region) {
  if (region.space == isa::Space::Gm) return is_inside_allocation(event, region);
  const auto [first, end] = region.extent();
  const int64_t size = chip_.capacity[isa::index_of(region.space)].count();
  if (first >= 0 && end <= size) {
    // What goes by indices is known only to lie somewhere in its region.
    const int64_t surely_reached = region.role == isa::Role::Indexed ? first : end;
    if (region.space == isa::Space::Ub && surely_reached > ub_of_kernel_.count()) warn_of_reserved_ub(event, region);
    return true;
  }
  findings_.add(
      FindingKind::OutOfBounds, event,
      fmt::format("{} bytes {} to {} of {}, which has {}", verb_of(region), first, end, name_of(region.space), size),
      is_scalar(event)
          ? "check the index, and where the tile lies"
          : fmt::format("move the tile down by at least {} bytes with TASSIGN, or make it smaller", end - size));
  return false;
}

// No hardware guards these bytes, and upstream's PTO offers them, so the access runs.
void OperandChecks::warn_of_reserved_ub(const models::Event& event, const isa::Region& region) {
  const auto [first, end] = region.extent();
  findings_.add(FindingKind::OutOfBounds, event,
                fmt::format("{} bytes {} to {} of UB, of which the kernel has {} ({} KiB); the vendor's compiler keeps "
                            "the rest for spilled registers and Ascend C, so a board may overwrite it at any time",
                            verb_of(region), first, end, ub_of_kernel_.count(), ub_of_kernel_.count() / 1024),
                fmt::format("move the data down by at least {} bytes, or free the rest by compiling with "
                            "--cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf",
                            end - ub_of_kernel_.count()),
                Severity::Warning);
}

bool OperandChecks::is_inside_allocation(const models::Event& event, const isa::Region& region) {
  const auto [first, end] = region.extent();
  const DeviceMemory::Reach reach = memory_.reach({first, end}, region.access);
  if (reach != DeviceMemory::Reach::Nowhere) memory_.addresses().open_widely({first, end});
  if (reach == DeviceMemory::Reach::Inside) return true;
  if (const std::optional<HostArray> array = host_array_at(region.base)) {
    findings_.add(FindingKind::OutOfBounds, event,
                  fmt::format("{} bytes {} to {} of an array from Python, which has {}", verb_of(region),
                              first - array->first, end - array->first, array->end - array->first),
                  "check the shape and the strides against the array, or pad it to whole tiles");
    return reach != DeviceMemory::Reach::Nowhere;
  }
  // An overrun is far likelier than an access just before the next allocation.
  const DeviceMemory::Allocation* allocation = memory_.owner(region.base);
  if (allocation == nullptr) allocation = memory_.nearest(region.base);
  const int64_t start = allocation == nullptr ? 0 : allocation->address;
  const int64_t size = allocation == nullptr ? 0 : allocation->size.count();
  const auto bytes = [&, first = first, end = end] {
    return fmt::format("{} bytes {} to {} of '{}' in global memory", verb_of(region), first - start, end - start,
                       allocation->name);
  };

  // Far from any allocation, an offset would only confuse.
  constexpr int64_t kNear = 1 << 24;
  const bool is_near = allocation != nullptr && region.base > start - kNear && region.base < start + size + kNear;
  if (is_near && allocation->is_freed) {
    findings_.add(FindingKind::OutOfBounds, event, bytes() + ", which has been freed",
                  "call aclrtFree only after the last launch that uses the allocation");
  } else if (reach == DeviceMemory::Reach::Padding) {
    findings_.add(FindingKind::OutOfBounds, event,
                  fmt::format("{}, which has {}; a board lets it pass, as the runtime pads that to {}", bytes(), size,
                              allocation->padded_size.count()),
                  "allocate the bytes that the kernel touches, or touch fewer", Severity::Warning);
  } else {
    findings_.add(FindingKind::OutOfBounds, event,
                  is_near ? fmt::format("{}, which has {}", bytes(), size)
                          : fmt::format("{} global memory outside every allocation", verb_of(region)),
                  is_scalar(event) ? "check the pointer and the index against the allocation"
                                   : "check the GlobalTensor's pointer, shape and strides against the allocation");
  }
  return reach != DeviceMemory::Reach::Nowhere;
}

bool OperandChecks::is_aligned(const models::Event& event, const isa::Region& region) {
  const int64_t excess = region.base % region.alignment;
  if (excess == 0) return true;
  const bool is_global = region.space == isa::Space::Gm;
  findings_.add(FindingKind::Misaligned, event,
                fmt::format("{} {} at {}, which is not a multiple of {}", verb_of(region), name_of(region.space),
                            is_global ? "an address" : fmt::format("byte {}", region.base), region.alignment),
                is_global || is_scalar(event) ? "point at a whole element"
                                              : fmt::format("place the tile at {} or {}", region.base - excess,
                                                            region.base - excess + region.alignment));
  return false;
}

}  // namespace ascsim::sim
