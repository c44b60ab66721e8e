// The ACL calls on memory.
#include <fmt/format.h>

#include <cstring>

#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

aclError check_allocation_request(AclState& state, void* const* result, size_t size) {
  if (result == nullptr || size == 0)
    return state.fail(ACL_ERROR_INVALID_PARAM, "an allocation needs a pointer to fill and a size above 0");
  if (size > size_t{1} << 50)
    return state.fail(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("{} bytes are more than any device has", size));
  return ACL_SUCCESS;
}

aclError check_sizes(AclState& state, const void* destination, const void* source, size_t room, size_t count) {
  if (destination == nullptr || source == nullptr) return null_argument(state);
  if (count > room)
    return state.fail(ACL_ERROR_RT_PARAM_INVALID,
                      fmt::format("{} bytes do not fit the stated room of {}", count, room));
  return ACL_SUCCESS;
}

aclError check_on_device(AclState& state, const void* data, size_t count, isa::Access access) {
  const auto first = reinterpret_cast<intptr_t>(data);
  const DeviceMemory& memory = device_session().memory();
  if (count < size_t{1} << 50 &&
      memory.reach({first, first + static_cast<int64_t>(count)}, access) != DeviceMemory::Reach::Nowhere) {
    return ACL_SUCCESS;
  }
  return state.fail(ACL_ERROR_RT_PARAM_INVALID,
                    fmt::format("{} bytes at that address are not in an allocation of aclrtMalloc", count));
}

void note_written(const void* data, size_t count) {
  const auto first = reinterpret_cast<intptr_t>(data);
  if (Session::open() != nullptr)
    Session::open()->memory().note_host_write({first, first + static_cast<int64_t>(count)});
}

}  // namespace
}  // namespace ascsim::sim

using namespace ascsim;
using namespace ascsim::sim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return acl_call([&](AclState& state) {
    if (const aclError error = std::max(check_allocation_request(state, devPtr, size), check_has_device(state)))
      return error;
    DeviceMemory& memory = device_session().memory();
    try {
      *devPtr = memory.allocate_unwritten(Bytes(static_cast<int64_t>(size)));
    } catch (const RequestError& error) {
      return state.fail(ACL_ERROR_RT_MEMORY_ALLOCATION, error.what());
    }
    return ACL_SUCCESS;
  });
}

aclError aclrtFree(void* devPtr) {
  return acl_call([&](AclState& state) {
    if (Session::open() != nullptr && Session::open()->release(devPtr)) return ACL_SUCCESS;
    return state.fail(devPtr == nullptr ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
                      "that is not a live allocation of aclrtMalloc");
  });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return acl_call([&](AclState& state) {
    if (const aclError error = check_allocation_request(state, hostPtr, size)) return error;
    try {
      models::Mapping mapping = models::map_memory(Bytes(static_cast<int64_t>(size)));
      *hostPtr = mapping.get();
      state.host_memory.emplace(*hostPtr, std::move(mapping));
    } catch (const RequestError& error) {
      return state.fail(ACL_ERROR_RT_MEMORY_ALLOCATION, error.what());
    }
    return ACL_SUCCESS;
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return acl_call([&](AclState& state) {
    if (state.host_memory.erase(hostPtr) != 0) return ACL_SUCCESS;
    return state.fail(hostPtr == nullptr ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
                      "that is not a live allocation of aclrtMallocHost");
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return acl_call([&](AclState& state) {
    if (count == 0) return ACL_SUCCESS;
    aclError error = check_sizes(state, dst, src, destMax, count);
    if (error == ACL_SUCCESS && (kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE)) {
      error = check_on_device(state, dst, count, isa::Access::Write);
    }
    if (error == ACL_SUCCESS && (kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE)) {
      error = check_on_device(state, src, count, isa::Access::Read);
    }
    if (error == ACL_SUCCESS && kind != ACL_MEMCPY_HOST_TO_DEVICE) note_read_of_device_memory();
    if (error == ACL_SUCCESS) note_written(std::memmove(dst, src, count), count);
    return error;
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return acl_call([&](AclState& state) {
    aclError error = check_sizes(state, devPtr, devPtr, maxCount, count);
    // The vendor's call also takes memory of aclrtMallocHost.
    if (error == ACL_SUCCESS && !state.host_memory.contains(devPtr))
      error = check_on_device(state, devPtr, count, isa::Access::Write);
    if (error == ACL_SUCCESS) note_written(std::memset(devPtr, value, count), count);
    return error;
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  const aclError error = acl_call([&](AclState& state) { return check_stream(state, stream); });
  return error != ACL_SUCCESS ? error : aclrtMemcpy(dst, destMax, src, count, kind);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  const aclError error = acl_call([&](AclState& state) { return check_stream(state, stream); });
  return error != ACL_SUCCESS ? error : aclrtMemset(devPtr, maxCount, value, count);
}
