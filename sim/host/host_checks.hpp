// Finds where a host program uses memory that a board's device may still be using, or that is not the host's to touch.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "sim/checks/finding.hpp"
#include "sim/checks/host/busy_pages.hpp"
#include "sim/checks/host/stream_order.hpp"

namespace ascsim::sim {

// An earlier call that has a part in a misuse.
struct OtherCall {
  CallStack calls;
  std::string note;
};

struct Misuse {
  std::string headline;
  std::string fix;
  std::optional<OtherCall> other;
  Severity severity = Severity::Error;
  FindingKind kind = FindingKind::Host;
};

// The calls of host code that led here, through any signal handler.
CallStack host_calls();

void report(const Misuse& misuse, const CallStack& calls = host_calls());

// False until a session is open.
bool are_checks_on();

// An allocation of the device or of aclrtMallocHost, live or freed.
struct Located {
  DeviceMemory* memory;
  const DeviceMemory::Allocation* allocation;
  bool is_pinned;

  // "bytes 0 to 256 of 'allocation 3'"
  std::string describe(Extent bytes) const;
};

class HostChecks {
 public:
  StreamOrder& order() { return order_; }
  DeviceMemory& pinned() { return pinned_; }
  std::optional<Located> locate(int64_t address);

  // Where the program frees an allocation, or destroys a stream or an event.
  void note_end(const void* handle);
  std::optional<OtherCall> end_of(const void* handle, std::string note) const;

  // These report the unfinished task that the use or the free does not wait for, if there is one.
  void check_host_use(std::string_view call, const UsedBytes& use);
  void check_free(std::string_view call, const Located& place);
  // Reports races with other streams. The bytes are then the task's, until the host has waited for it.
  void add_uses(const Task& task, const Footprint& uses);

  void wait_for(const StreamMoment& moment);

  // For ascsim's own accesses, until close_memory().
  void open_memory(const Located& place, Extent bytes);
  void close_memory();

  // Host code has tried these bytes and was kept out. This reports what is wrong with that, and opens them. It returns
  // false if it was not ascsim that kept it out. If the kind of access is not known, the bytes are only its first.
  bool admit_host_access(Extent bytes, std::optional<isa::Access> access, const CallStack& calls);
  // The same for a kernel, whose own checks do the reporting.
  bool admit_kernel_access(int64_t address);

 private:
  void report_unfinished(const std::string& subject, const Conflict& conflict, const CallStack& calls);
  bool is_sound_pinned_access(const Located& place, Extent bytes, std::optional<isa::Access> access,
                              const CallStack& calls);
  std::string describe(Extent bytes);
  OtherCall as_other_call(const Conflict& conflict);

  StreamOrder order_;
  DeviceMemory pinned_{Bytes(INT64_MAX)};
  BusyPages busy_pages_;
  std::set<CallStack> stacks_;  // a loop's calls share one
  std::unordered_map<const void*, const CallStack*> ends_;
};

}  // namespace ascsim::sim
