// The ACL and runtime calls on streams and events.
#include <fmt/format.h>

#include "runtime/rt.h"
#include "sim/host/acl_state.hpp"

namespace ascsim::sim {
namespace {

aclError destroy_stream(AclState& state, StreamId stream, bool waits) {
  if (stream == nullptr) return null_argument();
  if (const aclError error = check_stream(state, stream)) return error;
  if (waits) state.checks.wait_for(state.checks.order().end_of(stream));
  state.streams.erase(stream);
  state.checks.note_end(stream);
  return ACL_SUCCESS;
}

// A board gives up on a kernel only after many minutes, so a timeout of the call's own comes first.
template <typename Wait>
aclError with_timeout(int32_t milliseconds, aclError on_timeout, Wait wait) {
  if (milliseconds < -1) return fail(ACL_ERROR_RT_PARAM_INVALID, "a timeout is -1, for none, or milliseconds");
  return wait(milliseconds > 0 ? on_timeout : ACL_ERROR_RT_AICORE_TIMEOUT);
}

aclError synchronise_stream(AclState& state, StreamId stream, int32_t timeout) {
  if (const aclError error = check_stream(state, stream)) return error;
  return with_timeout(timeout, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, [&](aclError on_hang) {
    return synchronise(state, state.checks.order().end_of(stream), on_hang);
  });
}

aclError synchronise_device(AclState& state, int32_t timeout) {
  return with_timeout(timeout, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                      [&](aclError on_hang) { return synchronise(state, state.checks.order().end_of_all(), on_hang); });
}

aclError check_event(AclState& state, aclrtEvent event) {
  if (state.events.contains(event)) return ACL_SUCCESS;
  if (event == nullptr) return null_argument();
  const std::optional<OtherCall> end = state.checks.end_of(event, "the event is destroyed here");
  return refuse(ACL_ERROR_RT_PARAM_INVALID,
                {fmt::format("{} is given an event that {}, so it does nothing", state.call,
                             end ? "has been destroyed" : "was never created"),
                 end ? "destroy an event once, after its last use" : "pass an event of aclrtCreateEvent", end});
}

aclError check_event_and_stream(AclState& state, aclrtEvent event, StreamId stream) {
  const aclError error = check_event(state, event);
  return error != ACL_SUCCESS ? error : check_stream(state, stream);
}

aclError create_event(AclState& state, aclrtEvent* event, uint32_t flags, bool may_be_awaited_early) {
  if (event == nullptr) return null_argument();
  if ((flags & (ACL_EVENT_EXTERNAL | ACL_EVENT_IPC)) != 0)
    return refuse_unsupported("events of graphs or of other processes", "use ACL_EVENT_SYNC or ACL_EVENT_TIME_LINE");
  state.events[*event = state.new_handle()].may_be_awaited_early = may_be_awaited_early;
  return ACL_SUCCESS;
}

// The failure is still the stream's to report.
aclError synchronise_event(AclState& state, aclrtEvent event, int32_t timeout) {
  if (const aclError error = check_event(state, event)) return error;
  return with_timeout(timeout, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT,
                      [&](aclError on_hang) { return await(state, state.events[event].moment, on_hang); });
}

aclError make_stream_wait(AclState& state, StreamId stream, aclrtEvent handle) {
  if (const aclError error = check_event_and_stream(state, handle, stream)) return error;
  const Event& event = state.events[handle];
  if (!event.time && event.may_be_awaited_early) {
    report({.headline = fmt::format("{} waits for an event that has not been recorded; a board holds the stream up "
                                    "until it is, but ascsim runs work in the order of the calls",
                                    state.call),
            .fix = "call aclrtRecordEvent before this",
            .severity = Severity::Warning});
  }
  state.checks.order().make_stream_wait(stream, event.moment);
  return ACL_SUCCESS;
}

aclError set_failure_mode(AclState& state, StreamId stream, uint64_t mode) {
  if (const aclError error = check_stream(state, stream)) return error;
  if (mode > ACL_STOP_ON_FAILURE) return fail(ACL_ERROR_RT_PARAM_INVALID, "that is no failure mode");
  state.streams[stream].stops_on_failure = mode == ACL_STOP_ON_FAILURE;
  return ACL_SUCCESS;
}

aclError unsupported_attribute(aclrtStreamAttr attribute) {
  return refuse_unsupported(fmt::format("stream attribute {}", static_cast<int>(attribute)), "leave the call out");
}

}  // namespace
}  // namespace ascsim::sim

using namespace ascsim::sim;

aclError aclrtCreateStream(aclrtStream* stream) { return aclrtCreateStreamWithConfig(stream, 0, 0); }

// The other flags tune how a board's host hands work over, which takes no simulated time.
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  const AclCall call(__func__);
  if (const aclError error = check_has_device(*call)) return error;
  if (stream == nullptr) return null_argument();
  if ((flag & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY)) != 0)
    return refuse_unsupported("streams that a model or the device drives", "use aclrtCreateStream");
  call->streams[*stream = call->new_handle()] = {.number = ++call->streams_made, .priority = priority};
  return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) { return destroy_stream(*AclCall(__func__), stream, true); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return destroy_stream(*AclCall(__func__), stream, false); }

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  const AclCall call(__func__);
  const aclError error = check_stream(*call, stream);
  return error != ACL_SUCCESS ? error : give(streamId, call->streams[stream].number);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return set_failure_mode(*AclCall(__func__), stream, mode);
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue* value) {
  const AclCall call(__func__);
  if (value == nullptr) return null_argument();
  if (const aclError error = check_stream(*call, stream)) return error;
  switch (stmAttrType) {
    case ACL_STREAM_ATTR_FAILURE_MODE: return set_failure_mode(*call, stream, value->failureMode);
    case ACL_STREAM_ATTR_USER_CUSTOM_TAG: return give(&call->streams[stream].tag, value->userCustomTag);
    case ACL_STREAM_ATTR_PRIORITY: return give(&call->streams[stream].priority, value->streamPriority);
    default: return unsupported_attribute(stmAttrType);
  }
}

aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue* value) {
  const AclCall call(__func__);
  if (value == nullptr) return null_argument();
  if (const aclError error = check_stream(*call, stream)) return error;
  const Stream& known = call->streams[stream];
  switch (stmAttrType) {
    case ACL_STREAM_ATTR_FAILURE_MODE: return give(&value->failureMode, known.stops_on_failure);
    case ACL_STREAM_ATTR_USER_CUSTOM_TAG: return give(&value->userCustomTag, known.tag);
    case ACL_STREAM_ATTR_PRIORITY: return give(&value->streamPriority, known.priority);
    default: return unsupported_attribute(stmAttrType);
  }
}

// A host that has been told that work is complete has as good as waited for it.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  const aclError error = give(status, ACL_STREAM_STATUS_COMPLETE);
  return error != ACL_SUCCESS ? error : synchronise_stream(*AclCall(__func__), stream, -1);
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronise_stream(*AclCall(__func__), stream, -1); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return synchronise_stream(*AclCall(__func__), stream, timeout);
}

aclError aclrtSynchronizeDevice() { return synchronise_device(*AclCall(__func__), -1); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) { return synchronise_device(*AclCall(__func__), timeout); }

aclError aclrtCreateEvent(aclrtEvent* event) { return create_event(*AclCall(__func__), event, 0, true); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(*AclCall(__func__), event, flag, true);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(*AclCall(__func__), event, flag, false);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  const AclCall call(__func__);
  if (const aclError error = check_event(*call, event)) return error;
  call->events.erase(event);
  call->checks.note_end(event);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  const AclCall call(__func__);
  if (const aclError error = check_event_and_stream(*call, event, stream)) return error;
  call->events[event].time = device_session().now();
  call->events[event].moment = call->checks.order().end_of(stream);
  return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  const AclCall call(__func__);
  if (const aclError error = check_event_and_stream(*call, event, stream)) return error;
  call->events[event].time.reset();
  call->events[event].moment.clear();
  return ACL_SUCCESS;
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  const aclError error = give(status, ACL_EVENT_STATUS_COMPLETE);
  return error != ACL_SUCCESS ? error : synchronise_event(*AclCall(__func__), event, -1);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  const AclCall call(__func__);
  const auto found = call->events.find(event);
  const bool is_awaited = found != call->events.end() && !found->second.time && found->second.may_be_awaited_early;
  const aclError error =
      give(status, is_awaited ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE);
  return error != ACL_SUCCESS ? error : synchronise_event(*call, event, -1);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return synchronise_event(*AclCall(__func__), event, -1); }

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return synchronise_event(*AclCall(__func__), event, timeout);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return make_stream_wait(*AclCall(__func__), stream, event);
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t /*timeout*/) {
  return make_stream_wait(*AclCall(__func__), stream, event);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  const AclCall call(__func__);
  if (ms == nullptr) return null_argument();
  for (aclrtEvent event : {start, end}) {
    if (const aclError error = check_event(*call, event)) return error;
  }
  const Event &from = call->events[start], &to = call->events[end];
  if (!from.time || !to.time) return fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event was never recorded");
  if (const Task* task = call->checks.order().unfinished_before(to.moment)) {
    report({"aclrtEventElapsedTime reads the time of an event that may not have happened yet",
            "call aclrtSynchronizeEvent on the second event first",
            OtherCall{task->calls, fmt::format("the event follows {}", task->description)}});
  }
  return give(ms, device_session().chip().microseconds(*to.time - *from.time) / 1000);
}

rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority) {
  return aclrtCreateStreamWithConfig(stream, static_cast<uint32_t>(priority), 0);
}
rtError_t rtStreamDestroy(rtStream_t stream) { return destroy_stream(*AclCall(__func__), stream, true); }
rtError_t rtStreamSynchronize(rtStream_t stream) { return synchronise_stream(*AclCall(__func__), stream, -1); }
