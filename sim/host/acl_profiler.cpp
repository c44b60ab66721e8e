#include <iostream>

#include "acl/acl_prof.h"
#include "sim/host/acl_state.hpp"

namespace {

int open_ranges = 0;

}  // namespace

using namespace ascsim::sim;

uint64_t aclprofStr2Id(const char* message) { return message == nullptr ? 0 : std::hash<std::string_view>{}(message); }

aclError aclprofRangePushEx(aclprofEventAttributes* attributes) {
  const AclCall call(__func__);
  if (attributes == nullptr) return null_argument();
  static bool has_told = false;
  if (!std::exchange(has_told, true))
    std::cerr << "ascsim: the ranges of aclprofRangePushEx are not shown; every launch is profiled\n";
  ++open_ranges;
  return ACL_SUCCESS;
}

aclError aclprofRangePop() {
  const AclCall call(__func__);
  if (open_ranges == 0) return fail(ACL_ERROR_RT_PARAM_INVALID, "no range is open");
  --open_ranges;
  return ACL_SUCCESS;
}
