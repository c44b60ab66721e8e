// The ACL calls that allocate and free.
#include <fmt/format.h>

#include "ascsim/shared_memory.hpp"
#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

// The vendor's runtime rounds every size up to this. On A2/A3, aclrtMalloc adds as much again.
constexpr int64_t kGranule = 32;

enum class Padding : uint8_t { Rounded, AsMalloc };
enum class Side : uint8_t { Device, Host };

template <typename Allocate>
aclError allocate(void** result, size_t size, Allocate allocate_bytes) {
  if (result == nullptr || size == 0)
    return fail(ACL_ERROR_INVALID_PARAM, "an allocation needs a pointer to fill and a size above 0");
  if (size > size_t{1} << 50)
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("{} bytes are more than any device has", size));
  try {
    return give(result, allocate_bytes(Bytes(static_cast<int64_t>(size))));
  } catch (const RequestError& error) {
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, error.what());
  }
}

aclError allocate_on_device(const AclState& state, void** result, size_t bytes, Padding padding) {
  if (const aclError error = check_has_device(state)) return error;
  return allocate(result, bytes, [&](Bytes size) {
    Session& session = device_session();
    const bool has_extra = padding == Padding::AsMalloc && session.chip().architecture == isa::Architecture::A2A3;
    const Bytes padded(isa::round_up(size.count(), kGranule) + (has_extra ? kGranule : 0));
    return session.memory().allocate_unwritten(size, padded - size,
                                               state.owns_device() && are_checks_on() ? Guard::Guarded : Guard::None);
  });
}

aclError allocate_pinned(AclState& state, void** result, size_t bytes) {
  return allocate(result, bytes, [&](Bytes size) {
    return state.checks.pinned().allocate(fmt::format("host allocation {}", ++state.pinned_allocations_made), size);
  });
}

Padding padding_of(aclrtMemMallocPolicy policy) {
  const bool has_giant_pages = policy == ACL_MEM_MALLOC_HUGE1G_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P;
  return has_giant_pages ? Padding::Rounded : Padding::AsMalloc;
}

// The module's number only labels the vendor's statistics.
aclError check_config(const aclrtMallocConfig* config) {
  if (config == nullptr || config->numAttrs == 0) return ACL_SUCCESS;
  if (config->attrs == nullptr) return null_argument();
  for (const aclrtMallocAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.attr == ACL_RT_MEM_ATTR_DEVICE_ID && attribute.value.deviceId != 0)
      return fail(ACL_ERROR_RT_INVALID_DEVICEID, "ascsim simulates device 0 only");
    if (attribute.attr == ACL_RT_MEM_ATTR_VA_FLAG && attribute.value.vaFlag != 0)
      return refuse_unsupported("ACL_RT_MEM_ATTR_VA_FLAG", "leave the attribute out");
  }
  return ACL_SUCCESS;
}

std::optional<Misuse> misuse_of_free(AclState& state, const std::optional<Located>& place, const void* data,
                                     Side side) {
  const std::string_view allocator = side == Side::Host ? "aclrtMallocHost" : "aclrtMalloc";
  const std::string pass_own = fmt::format("pass the pointer that {} gave", allocator);
  if (!place) return Misuse{fmt::format("{} is given a pointer that is not from {}", state.call, allocator), pass_own};
  const DeviceMemory::Allocation& allocation = *place->allocation;
  if (const int64_t offset = reinterpret_cast<intptr_t>(data) - allocation.address; offset != 0)
    return Misuse{fmt::format("{} is given a pointer to byte {} of '{}'", state.call, offset, allocation.name),
                  pass_own};
  if (allocation.is_freed) {
    return Misuse{fmt::format("{} frees '{}' a second time", state.call, allocation.name), "free each allocation once",
                  state.checks.end_of(data, "it is first freed here")};
  }
  if (place->is_pinned != (side == Side::Host)) {
    return Misuse{fmt::format("{} is given '{}', which is not from {}", state.call, allocation.name, allocator),
                  place->is_pinned ? "free it with aclrtFreeHost" : "free it with aclrtFree"};
  }
  return std::nullopt;
}

aclError release(AclState& state, const void* data, Side side) {
  if (data == nullptr) return null_argument();
  const std::optional<Located> place = state.checks.locate(reinterpret_cast<intptr_t>(data));
  // A Simulation takes its memory with it, and an object that outlives it may still hold a pointer.
  if (!place && AddressSpace::may_hold(reinterpret_cast<intptr_t>(data)) && Session::open() == nullptr)
    return fail(ACL_ERROR_RT_PARAM_INVALID, "that allocation has ended with its simulation");
  if (const auto misuse = misuse_of_free(state, place, data, side)) return refuse(ACL_ERROR_RT_PARAM_INVALID, *misuse);
  state.checks.check_free(state.call, place.value());
  state.checks.note_end(data);
  side == Side::Host ? state.checks.pinned().release(data) : Session::open()->release(data);
  return ACL_SUCCESS;
}

aclError release_after_device(AclState& state, const void* data, Side side) {
  wait_for_device(state);
  return release(state, data, side);
}

}  // namespace
}  // namespace ascsim::sim

using namespace ascsim;
using namespace ascsim::sim;

void* ascsim::allocate_shared(size_t bytes) {
  const AclCall call("GmAlloc");
  void* data = nullptr;
  allocate(&data, bytes,
           [](Bytes size) { return device_session().memory().allocate(Bytes(isa::round_up(size.count(), kGranule))); });
  return data;
}

// The host's reads of such memory are not seen, so it is taken to have read its results by now.
void ascsim::free_shared(void* data) {
  const AclCall call("GmFree");
  note_read_of_device_memory();
  release(*call, data, Side::Device);
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return allocate_on_device(*AclCall(__func__), devPtr, size, padding_of(policy));
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return allocate_on_device(*AclCall(__func__), devPtr, size, padding_of(policy));
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(*AclCall(__func__), devPtr, size, Padding::Rounded);
}

aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/, aclrtMallocConfig* cfg) {
  const AclCall call(__func__);
  const aclError error = check_config(cfg);
  return error != ACL_SUCCESS ? error : allocate_on_device(*call, devPtr, size, Padding::Rounded);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) { return allocate_pinned(*AclCall(__func__), hostPtr, size); }

aclError aclrtMallocHostWithCfg(void** hostPtr, uint64_t size, aclrtMallocConfig* cfg) {
  const AclCall call(__func__);
  const aclError error = check_config(cfg);
  return error != ACL_SUCCESS ? error : allocate_pinned(*call, hostPtr, size);
}

aclError aclrtFree(void* devPtr) { return release(*AclCall(__func__), devPtr, Side::Device); }
aclError aclrtFreeHost(void* hostPtr) { return release(*AclCall(__func__), hostPtr, Side::Host); }
aclError aclrtFreeWithDevSync(void* devPtr) { return release_after_device(*AclCall(__func__), devPtr, Side::Device); }
aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return release_after_device(*AclCall(__func__), hostPtr, Side::Host);
}

// These chips have HBM and no DDR.
aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  const AclCall call(__func__);
  if (free == nullptr || total == nullptr) return null_argument();
  if (attr == ACL_DDR_MEM || attr == ACL_DDR_MEM_HUGE || attr == ACL_DDR_MEM_NORMAL) {
    *free = *total = 0;
    return ACL_SUCCESS;
  }
  const Session& session = device_session();
  *free = static_cast<size_t>(session.memory().room_left().count());
  return give(total, session.chip().capacity[isa::index_of(isa::Space::Gm)].count());
}
