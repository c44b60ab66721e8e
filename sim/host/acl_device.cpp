// The ACL and runtime calls on the device and its contexts.
#include <fmt/format.h>

#include "ascsim/float16.hpp"
#include "ascsim/tile_operand.hpp"
#include "models/chips/chip_catalog.hpp"
#include "runtime/rt.h"
#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

// The context that aclrtSetDevice makes. No other handle has this value.
void* const kDefaultContext = reinterpret_cast<aclrtContext>(8);
thread_local aclrtContext current_context = nullptr;

aclError check_device(int64_t device) {
  if (device == 0) return ACL_SUCCESS;
  return fail(ACL_ERROR_RT_INVALID_DEVICEID,
              fmt::format("there is no device {}: ascsim simulates device 0 only", device));
}

// The one device has the number 0 in every numbering.
aclError translate_device(int32_t device, int32_t* result) {
  const aclError error = check_device(device);
  return error != ACL_SUCCESS ? error : give(result, 0);
}

bool is_live(const AclState& state, aclrtContext context) {
  return context == kDefaultContext ? state.device_users > 0 : state.contexts.contains(context);
}

aclError no_such_context() { return fail(ACL_ERROR_RT_CONTEXT_NULL, "that is not a live context"); }

// The last reset waits for all work.
aclError reset_device(AclState& state, int32_t device, int64_t users_left) {
  if (const aclError error = check_device(device)) return error;
  state.device_users = std::max<int64_t>(users_left, 0);
  if (state.device_users == 0) wait_for_device(state);
  return ACL_SUCCESS;
}

// A chip from a file goes by the first SoC of its architecture.
std::string soc_name_of(const models::ChipSpec& chip) {
  std::string like;
  for (const std::string& soc : models::vendor_soc_names()) {
    const models::ChipSpec known = models::load_chip(soc);
    if (known.name == chip.name) return soc;
    if (like.empty() && known.architecture == chip.architecture) like = soc;
  }
  return like;
}

}  // namespace
}  // namespace ascsim::sim

using namespace ascsim;
using namespace ascsim::sim;

aclError aclInit(const char* /*configPath*/) {
  const AclCall call(__func__);
  return std::exchange(call->is_initialised, true) ? fail(ACL_ERROR_REPEAT_INITIALIZE, "aclInit was called twice")
                                                   : ACL_SUCCESS;
}

aclError aclFinalize() {
  const AclCall call(__func__);
  wait_for_device(*call);
  return std::exchange(call->is_initialised, false) ? ACL_SUCCESS
                                                    : fail(ACL_ERROR_REPEAT_FINALIZE, "ACL is not initialised");
}

const char* aclGetRecentErrMsg() {
  return std::exchange(last_error().has_new_reason, false) ? last_error().reason.data() : nullptr;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? last_error().code : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? std::exchange(last_error().code, ACL_SUCCESS) : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, 1); }
aclError aclrtGetDevice(int32_t* deviceId) { return give(deviceId, 0); }
aclError aclrtGetRunMode(aclrtRunMode* runMode) { return give(runMode, ACL_HOST); }

aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevId, int32_t* logicDevId) {
  return translate_device(userDevId, logicDevId);
}
aclError aclrtGetLogicDevIdByPhyDevId(int32_t phyDevId, int32_t* logicDevId) {
  return translate_device(phyDevId, logicDevId);
}
aclError aclrtGetPhyDevIdByLogicDevId(int32_t logicDevId, int32_t* phyDevId) {
  return translate_device(logicDevId, phyDevId);
}
aclError aclrtGetPhyDevIdByUserDevId(int32_t userDevId, int32_t* phyDevId) {
  return translate_device(userDevId, phyDevId);
}
aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t* userDevId) {
  return translate_device(logicDevId, userDevId);
}
aclError aclrtGetUserDevIdByPhyDevId(int32_t phyDevId, int32_t* userDevId) {
  return translate_device(phyDevId, userDevId);
}

aclError aclrtSetDevice(int32_t deviceId) {
  const AclCall call(__func__);
  if (const aclError error = check_device(deviceId)) return error;
  ++call->device_users;
  current_context = kDefaultContext;
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) {
  const AclCall call(__func__);
  return reset_device(*call, deviceId, call->device_users - 1);
}

aclError aclrtResetDeviceForce(int32_t deviceId) { return reset_device(*AclCall(__func__), deviceId, 0); }

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  const AclCall call(__func__);
  if (const aclError error = check_device(deviceId)) return error;
  const models::ChipSpec& chip = device_session().chip();
  switch (attr) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return give(value, chip.cores);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give(value, 2 * chip.cores);
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return give(value, chip.capacity[isa::index_of(isa::Space::Ub)].count());
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return give(value, chip.capacity[isa::index_of(isa::Space::Gm)].count());
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return give(value, chip.l2.capacity.count());
    case ACL_DEV_ATTR_NPU_ARCH: return give(value, chip.architecture == isa::Architecture::A5 ? 3510 : 2201);
  }
  return fail(ACL_ERROR_RT_PARAM_INVALID, fmt::format("ascsim does not know attribute {}", static_cast<int>(attr)));
}

const char* aclrtGetSocName() {
  static auto* const kNames = new std::map<std::pair<std::string, isa::Architecture>, std::string>;
  const AclCall call(__func__);
  const models::ChipSpec& chip = device_session().chip();
  std::string& name = (*kNames)[{chip.name, chip.architecture}];
  if (name.empty()) name = soc_name_of(chip);
  return name.c_str();
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  const AclCall call(__func__);
  if (context == nullptr) return null_argument();
  if (const aclError error = check_device(deviceId)) return error;
  call->contexts.insert(current_context = *context = call->new_handle());
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  const AclCall call(__func__);
  if (call->contexts.erase(context) == 0) return no_such_context();
  wait_for_device(*call);
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  const AclCall call(__func__);
  if (context == nullptr) return null_argument();
  if (!is_live(*call, context)) return no_such_context();
  current_context = context;
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  const AclCall call(__func__);
  return is_live(*call, current_context) ? give(context, current_context)
                                         : fail(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context");
}

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_DT_UNDEFINED:
    case ACL_STRING: return 0;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16: return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32: return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64: return 8;
    case ACL_COMPLEX128: return 16;
    default: return 1;
  }
}

float aclFloat16ToFloat(aclFloat16 value) { return isa::Half::from_bits(value); }
aclFloat16 aclFloatToFloat16(float value) { return isa::Half(value).bits(); }

rtError_t rtSetDevice(int32_t device) { return aclrtSetDevice(device); }

rtError_t rtGetAiCoreCount(uint32_t* count) {
  const AclCall call(__func__);
  if (count == nullptr) return fail(ACL_ERROR_RT_PARAM_INVALID, "a pointer argument is null");
  return give(count, device_session().chip().cores);
}

rtError_t rtGetL2CacheOffset(uint32_t deviceId, uint64_t* offset) {
  if (offset == nullptr || deviceId != 0)
    return fail(ACL_ERROR_RT_PARAM_INVALID, "it takes device 0 and a pointer to fill");
  return give(offset, isa::kUncachedOffset);
}

// The counters live in the simulator, so this is a token that kernels only pass on.
aclError aclrtGetHardwareSyncAddr(void** addr) {
  uint64_t address = 0;
  uint32_t bytes = 0;
  rtGetC2cCtrlAddr(&address, &bytes);
  return give(addr, reinterpret_cast<void*>(address));
}

rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len) {
  if (addr == nullptr || len == nullptr) return fail(ACL_ERROR_RT_PARAM_INVALID, "a pointer argument is null");
  *addr = *len = 0x8000;
  return ACL_SUCCESS;
}
