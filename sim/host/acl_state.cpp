#include "sim/host/acl_state.hpp"

#include <fmt/format.h>

#include "sim/host/host_faults.hpp"

namespace ascsim::sim {

AclState& acl_state() {
  static auto* const kState = new AclState;  // outlives the program's globals
  return *kState;
}

CallError& last_error() {
  thread_local CallError error;
  return error;
}

aclError fail(aclError code, std::string_view reason) {
  CallError& error = last_error() = {.code = code, .has_new_reason = true};
  reason.copy(error.reason.data(), error.reason.size() - 1);
  return code;
}

aclError refuse(aclError code, const Misuse& misuse) {
  report(misuse);
  return fail(code, misuse.headline);
}

aclError refuse_unsupported(std::string_view what, std::string fix) {
  return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                {.headline = fmt::format("ascsim does not support {} in {}, so the call fails", what, acl_state().call),
                 .fix = std::move(fix),
                 .severity = Severity::Warning});
}

AclCall::AclCall(std::string_view name) { acl_state().call = name; }

AclCall::~AclCall() {
  ++acl_state().calls_made;
  acl_state().checks.close_memory();
  if (acl_state().owns_device() && are_checks_on()) catch_host_faults();
}

aclError check_has_device(const AclState& state) {
  if (state.device_users > 0 || !state.contexts.empty() || !state.is_initialised) return ACL_SUCCESS;
  return fail(ACL_ERROR_RT_CONTEXT_NULL, "no device is set: call aclrtSetDevice(0) first");
}

aclError check_stream(AclState& state, StreamId stream) {
  if (state.streams.contains(stream)) return ACL_SUCCESS;
  const std::optional<OtherCall> end = state.checks.end_of(stream, "the stream is destroyed here");
  if (!end && !state.is_initialised) return ACL_SUCCESS;  // a framework's
  return refuse(
      ACL_ERROR_RT_STREAM_CONTEXT,
      {fmt::format("{} is given a stream that {}, so it does nothing", state.call,
                   end ? "has been destroyed" : "was never created"),
       end ? "destroy a stream once, after its last use" : "pass a stream of aclrtCreateStream, or nullptr", end});
}

aclError check_stream_takes_work(AclState& state, StreamId stream) {
  if (const aclError error = check_stream(state, stream)) return error;
  const auto found = state.streams.find(stream);
  if (found == state.streams.end() || !found->second.has_stopped) return ACL_SUCCESS;
  return fail(ACL_ERROR_RT_AICORE_EXCEPTION, "the stream has stopped on a failure; see ascsim's findings");
}

Task& enqueue(AclState& state, StreamId stream, std::string_view what) {
  const auto found = state.streams.find(stream);
  const std::string where = stream == nullptr              ? "the default stream"
                            : found == state.streams.end() ? fmt::format("the stream at {}", stream)
                                                           : fmt::format("stream {}", found->second.number);
  return state.checks.order().enqueue(stream, fmt::format("{} on {}", what, where),
                                      are_checks_on() ? host_calls() : CallStack{});
}

aclError await(AclState& state, const StreamMoment& moment, aclError on_hang) {
  state.checks.wait_for(moment);
  // A launch in a framework is no task of ours, and counts as waited for.
  if (Session::open() != nullptr) state.failures.insert_or_assign({nullptr, Session::open()->take_worst_outcome()}, 0);
  LaunchOutcome worst = LaunchOutcome::Finished;
  for (const auto& [failure, task] : state.failures) {
    if (state.checks.order().is_finished(failure.first, task)) worst = std::max(worst, failure.second);
  }
  if (worst == LaunchOutcome::Finished) return ACL_SUCCESS;
  return worst == LaunchOutcome::Hung ? fail(on_hang, "a kernel did not end; see ascsim's findings")
                                      : fail(ACL_ERROR_RT_AICORE_EXCEPTION, "a kernel faulted; see ascsim's findings");
}

aclError synchronise(AclState& state, const StreamMoment& moment, aclError on_hang) {
  const aclError error = await(state, moment, on_hang);
  std::erase_if(state.failures,
                [&](const auto& entry) { return state.checks.order().is_finished(entry.first.first, entry.second); });
  return error;
}

}  // namespace ascsim::sim
