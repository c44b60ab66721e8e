// What the ACL calls share.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "acl/acl.h"
#include "sim/host/process_run.hpp"

namespace ascsim::sim {

struct AclState {
  bool is_initialised = false;
  bool has_device = false;
  uintptr_t last_handle = 0;
  std::set<void*> contexts;
  std::set<void*> streams;
  std::map<void*, std::optional<Cycles>> events;
  std::map<void*, models::Mapping> host_memory;
  std::string recent_error;

  // Handles are never reused, so that a stale one is known.
  void* new_handle() { return reinterpret_cast<void*>(++last_handle << 4); }

  aclError fail(aclError code, std::string reason) {
    recent_error = std::move(reason);
    return code;
  }
};

AclState& acl_state();

// Runs the body of an ACL call under the device's lock.
template <typename Body>
aclError acl_call(Body body) {
  const auto lock = lock_device();
  return body(acl_state());
}

inline aclError null_argument(AclState& state) {
  return state.fail(ACL_ERROR_INVALID_PARAM, "a pointer argument is null");
}

// A null stream is the default one. A program that never called aclInit lives in a framework, whose streams we do not
// know.
aclError check_stream(AclState& state, aclrtStream stream);

// In a framework, likewise, the device has been set.
inline aclError check_has_device(AclState& state) {
  if (state.has_device || !state.is_initialised) return ACL_SUCCESS;
  return state.fail(ACL_ERROR_RT_CONTEXT_NULL, "no device is set: call aclrtSetDevice(0) first");
}

}  // namespace ascsim::sim
