// The ACL and runtime calls on the device, its streams and its events.
#include <fmt/format.h>

#include "ascsim/float16.hpp"
#include "runtime/rt.h"
#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

aclError check_device(AclState& state, int64_t device) {
  if (device == 0) return ACL_SUCCESS;
  return state.fail(ACL_ERROR_RT_INVALID_DEVICEID,
                    fmt::format("there is no device {}: ascsim simulates device 0 only", device));
}

aclError check_event(AclState& state, aclrtEvent event) {
  if (state.events.contains(event)) return ACL_SUCCESS;
  return state.fail(event == nullptr ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
                    "that is not a live event");
}

aclError create(AclState& state, void** handle, std::set<void*>& live) {
  if (handle == nullptr) return null_argument(state);
  live.insert(*handle = state.new_handle());
  return ACL_SUCCESS;
}

aclError report_launches(AclState& state) {
  const LaunchOutcome outcome =
      Session::open() == nullptr ? LaunchOutcome::Finished : Session::open()->take_worst_outcome();
  if (outcome == LaunchOutcome::Finished) return ACL_SUCCESS;
  return outcome == LaunchOutcome::Hung
             ? state.fail(ACL_ERROR_RT_AICORE_TIMEOUT, "a kernel did not end; see ascsim's findings")
             : state.fail(ACL_ERROR_RT_AICORE_EXCEPTION, "a kernel faulted; see ascsim's findings");
}

}  // namespace

AclState& acl_state() {
  static auto* const kState = new AclState;  // outlives the program's globals
  return *kState;
}

aclError check_stream(AclState& state, aclrtStream stream) {
  if (stream == nullptr || !state.is_initialised || state.streams.contains(stream)) return ACL_SUCCESS;
  return state.fail(ACL_ERROR_RT_STREAM_CONTEXT, "that is not a live stream");
}

}  // namespace ascsim::sim

using namespace ascsim::sim;

aclError aclInit(const char* /*configPath*/) {
  return acl_call([](AclState& state) {
    return std::exchange(state.is_initialised, true)
               ? state.fail(ACL_ERROR_REPEAT_INITIALIZE, "aclInit was called twice")
               : ACL_SUCCESS;
  });
}

aclError aclFinalize() {
  return acl_call([](AclState& state) {
    return std::exchange(state.is_initialised, false) ? ACL_SUCCESS
                                                      : state.fail(ACL_ERROR_REPEAT_FINALIZE, "ACL is not initialised");
  });
}

const char* aclGetRecentErrMsg() {
  thread_local std::string message;
  const auto lock = lock_device();
  message = std::exchange(acl_state().recent_error, {});
  return message.empty() ? nullptr : message.c_str();
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return acl_call([&](AclState& state) { return count == nullptr ? null_argument(state) : (*count = 1, ACL_SUCCESS); });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return acl_call([&](AclState& state) {
    state.has_device = state.has_device || deviceId == 0;
    return check_device(state, deviceId);
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return acl_call(
      [&](AclState& state) { return deviceId == nullptr ? null_argument(state) : (*deviceId = 0, ACL_SUCCESS); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return acl_call([&](AclState& state) {
    state.has_device = state.has_device && deviceId != 0;
    return check_device(state, deviceId);
  });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return acl_call([&](AclState& state) {
    if (value == nullptr) return null_argument(state);
    const bool of_vectors = attr == ACL_DEV_ATTR_VECTOR_CORE_NUM;
    if (!of_vectors && attr != ACL_DEV_ATTR_AICORE_CORE_NUM && attr != ACL_DEV_ATTR_CUBE_CORE_NUM) {
      return state.fail(ACL_ERROR_RT_PARAM_INVALID, "ascsim knows the counts of cores only");
    }
    *value = device_session().chip().cores * (of_vectors ? 2 : 1);
    return check_device(state, deviceId);
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  const aclError error = aclrtSetDevice(deviceId);
  return error != ACL_SUCCESS ? error
                              : acl_call([&](AclState& state) { return create(state, context, state.contexts); });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return acl_call([&](AclState& state) {
    return state.contexts.erase(context) != 0 ? ACL_SUCCESS
                                              : state.fail(ACL_ERROR_RT_CONTEXT_NULL, "that is not a live context");
  });
}

aclError aclrtCreateStream(aclrtStream* stream) {
  return acl_call([&](AclState& state) {
    const aclError error = check_has_device(state);
    return error != ACL_SUCCESS ? error : create(state, stream, state.streams);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return acl_call([&](AclState& state) {
    if (stream == nullptr) return null_argument(state);
    return state.streams.erase(stream) != 0 ? ACL_SUCCESS
                                            : state.fail(ACL_ERROR_RT_STREAM_CONTEXT, "that is not a live stream");
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return acl_call([&](AclState& state) {
    const aclError error = check_stream(state, stream);
    return error != ACL_SUCCESS ? error : report_launches(state);
  });
}

aclError aclrtSynchronizeDevice() { return acl_call(report_launches); }

aclError aclrtCreateEvent(aclrtEvent* event) {
  return acl_call([&](AclState& state) {
    if (event == nullptr) return null_argument(state);
    state.events[*event = state.new_handle()].reset();
    return ACL_SUCCESS;
  });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return acl_call([&](AclState& state) {
    const aclError error = check_event(state, event);
    state.events.erase(event);
    return error;
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return acl_call([&](AclState& state) {
    const aclError error = std::max(check_event(state, event), check_stream(state, stream));
    if (error == ACL_SUCCESS) state.events[event] = device_session().now();
    return error;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return acl_call([&](AclState& state) { return check_event(state, event); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return acl_call([&](AclState& state) { return std::max(check_event(state, event), check_stream(state, stream)); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  return acl_call([&](AclState& state) {
    if (ms == nullptr) return null_argument(state);
    if (const aclError error = std::max(check_event(state, start), check_event(state, end))) return error;
    const std::optional<Cycles> from = state.events[start], to = state.events[end];
    if (!from || !to) return state.fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event was never recorded");
    *ms = static_cast<float>(device_session().chip().microseconds(*to - *from) / 1000);
    return ACL_SUCCESS;
  });
}

float aclFloat16ToFloat(aclFloat16 value) { return ascsim::isa::Half::from_bits(value); }
aclFloat16 aclFloatToFloat16(float value) { return ascsim::isa::Half(value).bits(); }

rtError_t rtSetDevice(int32_t device) { return aclrtSetDevice(device); }
rtError_t rtStreamCreate(rtStream_t* stream, int32_t /*priority*/) { return aclrtCreateStream(stream); }
rtError_t rtStreamDestroy(rtStream_t stream) { return aclrtDestroyStream(stream); }
rtError_t rtStreamSynchronize(rtStream_t stream) { return aclrtSynchronizeStream(stream); }

rtError_t rtGetAiCoreCount(uint32_t* count) {
  return acl_call([&](AclState& state) {
    if (count == nullptr) return state.fail(ACL_ERROR_RT_PARAM_INVALID, "a pointer argument is null");
    *count = static_cast<uint32_t>(device_session().chip().cores);
    return ACL_SUCCESS;
  });
}

rtError_t rtGetL2CacheOffset(uint32_t deviceId, uint64_t* offset) {
  return acl_call([&](AclState& state) {
    if (offset == nullptr || deviceId != 0)
      return state.fail(ACL_ERROR_RT_PARAM_INVALID, "it takes device 0 and a pointer to fill");
    *offset = ascsim::isa::kUncachedOffset;
    return ACL_SUCCESS;
  });
}

// The counters live in the simulator, so this is a token that kernels only pass on.
rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len) {
  return acl_call([&](AclState& state) {
    if (addr == nullptr || len == nullptr) return state.fail(ACL_ERROR_RT_PARAM_INVALID, "a pointer argument is null");
    *addr = *len = 0x8000;
    return ACL_SUCCESS;
  });
}
