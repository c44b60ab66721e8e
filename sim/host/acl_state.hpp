// What the ACL calls share.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "acl/acl.h"
#include "sim/host/host_checks.hpp"
#include "sim/host/process_run.hpp"

namespace ascsim::sim {

// A thread's last failure. It has no destructor, as those of a program's globals make calls after it would have run.
struct CallError {
  aclError code = ACL_SUCCESS;
  std::array<char, 512> reason = {};
  bool has_new_reason = false;
};
CallError& last_error();

// Each returns the code. The last two also make a finding, for the calls that would otherwise lose work unnoticed.
aclError fail(aclError code, std::string_view reason);
aclError refuse(aclError code, const Misuse& misuse);
aclError refuse_unsupported(std::string_view what, std::string fix);

inline aclError null_argument() { return fail(ACL_ERROR_INVALID_PARAM, "a pointer argument is null"); }

template <typename T, typename Value>
aclError give(T* result, Value value) {
  if (result == nullptr) return null_argument();
  *result = static_cast<T>(value);
  return ACL_SUCCESS;
}

struct Stream {
  int32_t number = 0;  // in the order of creation; the default stream has 0
  uint32_t priority = 0;
  uint32_t tag = 0;
  bool stops_on_failure = false;
  bool has_stopped = false;
};

struct Event {
  bool may_be_awaited_early = false;  // a wait that comes before its record holds the stream up until then
  std::optional<Cycles> time;         // none unless it has been recorded
  StreamMoment moment;
};

struct AclState {
  bool is_initialised = false;
  int64_t device_users = 0;  // calls of aclrtSetDevice that no reset has undone
  std::string_view call;     // the name of the one that is being made
  int64_t calls_made = 0;

  std::set<const void*> contexts;
  std::map<StreamId, Stream> streams = {{nullptr, {}}};
  int32_t streams_made = 0;
  int64_t pinned_allocations_made = 0;
  std::map<const void*, Event> events;
  // The first launch of each stream that ended so, until a synchronisation has reported it.
  std::map<std::pair<StreamId, LaunchOutcome>, int64_t> failures;
  HostChecks checks;

  // Otherwise the program is a library in a framework, which has streams of its own and synchronises them unseen.
  bool owns_device() const { return is_initialised || device_users > 0 || !contexts.empty(); }

  // Handles are never reused, so that a stale one is known.
  void* new_handle() { return reinterpret_cast<void*>(++last_handle_ << 4); }

 private:
  uintptr_t last_handle_ = 0;
};

AclState& acl_state();

// Holds the device's lock during an ACL call or a launch. Afterwards, host code is kept out of the device's memory.
class AclCall {
 public:
  explicit AclCall(std::string_view name);
  ~AclCall();
  AclCall(const AclCall&) = delete;
  AclCall& operator=(const AclCall&) = delete;

  AclState& operator*() const { return acl_state(); }
  AclState* operator->() const { return &acl_state(); }

 private:
  std::unique_lock<std::recursive_mutex> lock_ = lock_device();
};

aclError check_has_device(const AclState& state);
aclError check_stream(AclState& state, StreamId stream);
// The same, for a call that puts work on the stream.
aclError check_stream_takes_work(AclState& state, StreamId stream);

// `what` is how findings name the task, such as "the launch of add".
Task& enqueue(AclState& state, StreamId stream, std::string_view what);

// Both wait for the moment, and return the worst failure among the launches that have been waited for. The second then
// forgets those failures.
aclError await(AclState& state, const StreamMoment& moment, aclError on_hang);
aclError synchronise(AclState& state, const StreamMoment& moment, aclError on_hang = ACL_ERROR_RT_AICORE_TIMEOUT);

inline void wait_for_device(AclState& state) { state.checks.wait_for(state.checks.order().end_of_all()); }

}  // namespace ascsim::sim
