// The ACL calls that copy and set memory. The addresses tell the direction, whatever the call says.
#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>

#include "ascsim/launch.hpp"
#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

using isa::Access;

// One side of a copy. It has no place if it is the program's own memory.
struct Side {
  isa::Region region;
  std::optional<Located> place;

  bool is_on_host() const { return !place || place->is_pinned; }
};

struct Transfer {
  boost::container::static_vector<Side, 2> sides;  // the destination first
  int value = 0;                                   // for a destination with no source
  std::optional<StreamId> stream;                  // none for a synchronous call
};

// A size that no memory has is cut to another such, with which sums do not overflow.
int64_t bounded(size_t size) { return static_cast<int64_t>(std::min(size, size_t{1} << 56)); }

Side side_of(AclState& state, const void* data, Access access, size_t width, size_t rows = 1, size_t pitch = 0) {
  const auto address = reinterpret_cast<intptr_t>(data);
  isa::Region region{.access = access, .base = address, .burst = bounded(width)};
  region.repetitions[0] = {bounded(rows), bounded(pitch)};
  return {region, state.checks.locate(address)};
}

bool is_mapped(Extent bytes) {
  const auto [first, end] = pages_of(bytes);
  return msync(reinterpret_cast<void*>(first), static_cast<size_t>(end - first), MS_ASYNC) == 0;
}

// Within an allocation's slack the transfer goes ahead, as a board would not notice.
aclError check_bounds(AclState& state, const Side& side) {
  const Extent bytes = side.region.extent();
  const std::string_view verb = side.region.access == Access::Read ? "reads" : "writes";
  if (!side.place) {
    if (!AddressSpace::is_unique(bytes.first) && is_mapped(bytes)) return ACL_SUCCESS;
    return refuse(ACL_ERROR_RT_PARAM_INVALID,
                  {fmt::format("{} {} {} bytes that are neither the host's nor in one allocation", state.call, verb,
                               bytes.end - bytes.first),
                   "check the pointer and the count"});
  }
  const DeviceMemory::Allocation& allocation = *side.place->allocation;
  const DeviceMemory::Reach reach = side.place->memory->reach(bytes, side.region.access);
  if (reach == DeviceMemory::Reach::Inside) return ACL_SUCCESS;
  const std::string what = fmt::format("{} {} {}", state.call, verb, side.place->describe(bytes));
  if (allocation.is_freed) {
    return refuse(ACL_ERROR_RT_PARAM_INVALID,
                  {what + ", which has been freed", "free an allocation only after its last use",
                   state.checks.end_of(reinterpret_cast<const void*>(allocation.address), "it is freed here")});
  }
  const Misuse misuse{.headline = fmt::format("{}, which has {}", what, allocation.size.count()),
                      .fix = "check the count, which is in bytes, and the size of the allocation",
                      .severity = reach == DeviceMemory::Reach::Padding ? Severity::Warning : Severity::Error};
  if (reach == DeviceMemory::Reach::Nowhere) return refuse(ACL_ERROR_RT_PARAM_INVALID, misuse);
  report(misuse);
  return ACL_SUCCESS;
}

void move_bytes(AclState& state, const Transfer& transfer) {
  for (const Side& side : transfer.sides) {
    if (side.place) state.checks.open_memory(*side.place, side.region.extent());
  }
  const auto row_of = [](const Side& side, int64_t row) {
    return reinterpret_cast<void*>(side.region.base + row * side.region.repetitions[0].stride);
  };
  const Side& destination = transfer.sides.front();
  const auto width = static_cast<size_t>(destination.region.burst);
  for (int64_t row = 0; row < destination.region.repetitions[0].count; ++row) {
    void* const to = row_of(destination, row);
    transfer.sides.size() == 1 ? std::memset(to, transfer.value, width)
                               : std::memmove(to, row_of(transfer.sides.back(), row), width);
    if (Session::open() != nullptr) Session::open()->memory().note_host_write(extent_of(to, width));
  }
}

// Memory that the program may touch directly, such as that of Simulation::allocate, needs no synchronisation.
Footprint checked_uses(const AclState& state, const Transfer& transfer) {
  Footprint uses;
  for (const Side& side : transfer.sides) {
    if (!side.place || !are_checks_on()) continue;
    if (side.place->is_pinned ? state.is_initialised : side.place->allocation->guard == Guard::Guarded)
      uses.insert({side.place->allocation->address, side.region});
  }
  return uses;
}

aclError run(AclState& state, Transfer transfer) {
  for (const Side& side : transfer.sides) {
    if (const aclError error = check_bounds(state, side)) return error;
  }
  if (transfer.stream) {
    if (const aclError error = check_stream_takes_work(state, *transfer.stream)) return error;
    if (state.is_initialised && transfer.sides.size() == 2 && std::ranges::all_of(transfer.sides, &Side::is_on_host)) {
      return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    {fmt::format("{} copies from host to host, which a board refuses", state.call), "use aclrtMemcpy"});
    }
  }
  // The device cannot reach memory that is not pinned. So the runtime waits for the stream, and then copies.
  if (transfer.stream &&
      !std::ranges::all_of(transfer.sides, [](const Side& side) { return side.place.has_value(); })) {
    const aclError error = synchronise(state, state.checks.order().end_of(*transfer.stream));
    if (error != ACL_SUCCESS) return error;
    transfer.stream.reset();
  }
  if (transfer.sides.size() == 2 && !transfer.sides.back().is_on_host()) note_read_of_device_memory();
  move_bytes(state, transfer);
  const Footprint uses = checked_uses(state, transfer);
  if (!transfer.stream) {
    for (const UsedBytes& use : uses) state.checks.check_host_use(state.call, use);
  } else if (state.owns_device()) {
    state.checks.add_uses(enqueue(state, *transfer.stream, state.call), uses);
  }
  return ACL_SUCCESS;
}

aclError check_room(const AclState& state, size_t room, size_t count) {
  if (count <= room) return ACL_SUCCESS;
  return refuse(ACL_ERROR_RT_PARAM_INVALID,
                {fmt::format("{} is to write {} bytes where it is told of room for {}, so it does nothing", state.call,
                             count, room),
                 "check the count and the size of the destination, which are both in bytes"});
}

aclError copy_rows(AclState& state, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t rows, aclrtMemcpyKind kind, std::optional<StreamId> stream) {
  if (width == 0 || rows == 0) return ACL_SUCCESS;
  if (to == nullptr || from == nullptr) return null_argument();
  if (kind > ACL_MEMCPY_INNER_DEVICE_TO_DEVICE) return fail(ACL_ERROR_INVALID_PARAM, "that is no kind of copy");
  if (const aclError error = check_room(state, to_pitch, width)) return error;
  if (width > from_pitch) {
    return refuse(ACL_ERROR_INVALID_PARAM,
                  {fmt::format("{} is given rows of {} bytes that are {} apart, so it does nothing", state.call, width,
                               from_pitch),
                   "check the width and the source's pitch, which are both in bytes"});
  }
  return run(state, {.sides = {side_of(state, to, Access::Write, width, rows, to_pitch),
                               side_of(state, from, Access::Read, width, rows, from_pitch)},
                     .stream = stream});
}

aclError set_bytes(AclState& state, void* data, size_t room, int value, size_t count, std::optional<StreamId> stream) {
  if (count == 0) return ACL_SUCCESS;
  if (data == nullptr) return null_argument();
  if (const aclError error = check_room(state, room, count)) return error;
  const Side side = side_of(state, data, Access::Write, count);
  if (!side.place && state.is_initialised) {
    return refuse(ACL_ERROR_RT_PARAM_INVALID,
                  {fmt::format("{} is given memory that is from neither aclrtMalloc nor aclrtMallocHost", state.call),
                   "use memset for the program's own memory"});
  }
  return run(state, {{side}, value, stream});
}

}  // namespace
}  // namespace ascsim::sim

using namespace ascsim;
using namespace ascsim::sim;

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return copy_rows(*AclCall(__func__), dst, destMax, src, count, count, 1, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return copy_rows(*AclCall(__func__), dst, destMax, src, count, count, 1, kind, stream);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return copy_rows(*AclCall(__func__), dst, dpitch, src, spitch, width, height, kind, std::nullopt);
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return copy_rows(*AclCall(__func__), dst, dpitch, src, spitch, width, height, kind, stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return set_bytes(*AclCall(__func__), devPtr, maxCount, value, count, std::nullopt);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return set_bytes(*AclCall(__func__), devPtr, maxCount, value, count, stream);
}

aclError aclrtCmoAsync(void* src, size_t size, aclrtCmoType cmoType, aclrtStream stream) {
  const AclCall call(__func__);
  if (src == nullptr) return null_argument();
  if (cmoType != ACL_RT_CMO_TYPE_PREFETCH)
    return refuse_unsupported("any type but ACL_RT_CMO_TYPE_PREFETCH", "use --l2 cold to start with an empty L2");
  if (const aclError error = check_stream_takes_work(*call, stream)) return error;
  if (const aclError error = check_bounds(*call, side_of(*call, src, Access::Read, size))) return error;
  isa::prefetch_into_l2(src, size);
  return ACL_SUCCESS;
}
