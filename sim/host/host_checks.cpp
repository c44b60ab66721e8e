#include "sim/host/host_checks.hpp"

#include <fmt/format.h>
#include <unwind.h>

#include "sim/host/process_run.hpp"

namespace ascsim::sim {
namespace {

using isa::Access;

std::string_view verb_of(Access access) { return access == Access::Read ? "reads" : "writes"; }

UsedBytes use_of(const Located& place, Extent bytes, Access access) {
  return {place.allocation->address, {.access = access, .base = bytes.first, .burst = bytes.end - bytes.first}};
}

Extent slot_of(const Located& place) { return {place.allocation->address, place.allocation->slack_end}; }

}  // namespace

// Host code has no frame pointers to follow, so this takes the tables that exceptions use.
CallStack host_calls() {
  CallStack calls;
  const auto add_frame = [](_Unwind_Context* frame, void* list) {
    auto& found = *static_cast<CallStack*>(list);
    int is_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
    // What lies above a signal's frame is its handler. A return address is one past the instruction that it stands for.
    if (is_interrupted != 0) found.clear();
    if (address != 0) found.push_back(address + (is_interrupted != 0 ? 1 : 0));
    return found.size() < found.capacity() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add_frame, &calls);
  return calls;
}

void report(const Misuse& misuse, const CallStack& calls) {
  Finding finding{.kind = misuse.kind, .headline = misuse.headline, .fix = misuse.fix, .severity = misuse.severity};
  std::vector<CallStack> stacks = {calls};
  finding.sites.emplace_back();
  if (misuse.other) {
    stacks.push_back(misuse.other->calls);
    finding.sites.emplace_back().note = misuse.other->note;
  }
  report_host_finding(std::move(finding), stacks);
}

bool are_checks_on() { return Session::open() != nullptr && !Session::open()->options().no_checks; }

std::string Located::describe(Extent bytes) const {
  return fmt::format("bytes {} to {} of '{}'", bytes.first - allocation->address, bytes.end - allocation->address,
                     allocation->name);
}

std::optional<Located> HostChecks::locate(int64_t address) {
  for (DeviceMemory* memory : {Session::open() == nullptr ? nullptr : &Session::open()->memory(), &pinned_}) {
    if (const DeviceMemory::Allocation* allocation = memory == nullptr ? nullptr : memory->owner(address))
      return Located{memory, allocation, memory == &pinned_};
  }
  return std::nullopt;
}

void HostChecks::note_end(const void* handle) { ends_[handle] = &*stacks_.insert(host_calls()).first; }

std::optional<OtherCall> HostChecks::end_of(const void* handle, std::string note) const {
  const auto found = ends_.find(handle);
  if (found == ends_.end()) return std::nullopt;
  return OtherCall{*found->second, std::move(note)};
}

std::string HostChecks::describe(Extent bytes) {
  const std::optional<Located> place = locate(bytes.first);
  return place ? place->describe(bytes) : "global memory";
}

OtherCall HostChecks::as_other_call(const Conflict& conflict) {
  return {conflict.task->calls, fmt::format("{} {} {}", conflict.task->description, verb_of(conflict.bytes.access),
                                            describe(conflict.bytes.extent()))};
}

void HostChecks::report_unfinished(const std::string& subject, const Conflict& conflict, const CallStack& calls) {
  conflict.task->was_blamed = true;
  report({fmt::format("{}, which {} may not have {} yet", subject, conflict.task->description,
                      conflict.bytes.access == Access::Read ? "read" : "written"),
          "call aclrtSynchronizeStream on that stream first; copies, memsets and frees do not wait for it",
          as_other_call(conflict)},
         calls);
}

void HostChecks::check_host_use(std::string_view call, const UsedBytes& use) {
  const std::vector<Conflict> conflicts = order_.conflicts(use);
  if (conflicts.empty()) return;
  report_unfinished(fmt::format("{} {} {}", call, verb_of(use.region.access), describe(use.region.extent())),
                    conflicts.front(), host_calls());
}

// One missing synchronisation would otherwise be reported again by every free that follows.
void HostChecks::check_free(std::string_view call, const Located& place) {
  for (const Conflict& conflict : order_.conflicts(use_of(place, slot_of(place), Access::Write))) {
    if (!conflict.task->was_blamed)
      return report_unfinished(fmt::format("{} frees '{}'", call, place.allocation->name), conflict, host_calls());
  }
}

void HostChecks::add_uses(const Task& task, const Footprint& uses) {
  // For each other stream, the race at the lowest address, so that the finding does not depend on the order of `uses`.
  std::map<StreamId, std::pair<Conflict, Access>> races;
  const StreamMoment known = order_.end_of(task.stream);
  for (const UsedBytes& use : uses) {
    for (const Conflict& conflict : order_.conflicts(use, known)) {
      const std::pair race(conflict, use.region.access);
      auto& first = races.try_emplace(conflict.task->stream, race).first->second;
      if (std::pair(conflict.bytes.base, race.second) < std::pair(first.first.bytes.base, first.second)) first = race;
    }
    order_.note_use(task, use);
    if (const DeviceMemory::Allocation* pinned = pinned_.owner(use.allocation))
      busy_pages_.hold(task, use.region, *pinned);
  }
  for (const auto& [stream, race] : races) {
    const auto& [conflict, access] = race;
    report({.headline = fmt::format("{} {} {}, and nothing orders it after {}", task.description, verb_of(access),
                                    describe(conflict.bytes.extent()), conflict.task->description),
            .fix = "use one stream for both, or call aclrtRecordEvent after the first and aclrtStreamWaitEvent before "
                   "the second",
            .other = as_other_call(conflict),
            .kind = FindingKind::Race},
           task.calls);
  }
}

void HostChecks::wait_for(const StreamMoment& moment) {
  order_.make_host_wait(moment);
  busy_pages_.release(moment);
}

void HostChecks::open_memory(const Located& place, Extent bytes) {
  place.is_pinned ? busy_pages_.open(bytes) : place.memory->addresses().open_pages(bytes);
}

void HostChecks::close_memory() {
  if (Session::open() != nullptr) Session::open()->memory().addresses().close();
  pinned_.addresses().close();
  busy_pages_.close();
}

// The bytes may be in the slack, which is closed along with the rest of its page.
bool HostChecks::is_sound_pinned_access(const Located& place, Extent bytes, std::optional<Access> access,
                                        const CallStack& calls) {
  // Only a write is stopped on a page that may be read. Elsewhere it may be a read, which has fewer conflicts.
  if (!access && busy_pages_.may_be_read(bytes.first)) access = Access::Write;
  const std::vector<Conflict> conflicts = order_.conflicts(use_of(place, bytes, access.value_or(Access::Read)));
  if (conflicts.empty()) return true;
  report_unfinished(fmt::format("host code {} byte {} of '{}'", access ? verb_of(*access) : "uses",
                                conflicts.front().bytes.base - place.allocation->address, place.allocation->name),
                    conflicts.front(), calls);
  return false;
}

// A wrong access opens its whole allocation, so that a loop over it is one fault and not thousands.
bool HostChecks::admit_host_access(Extent bytes, std::optional<Access> access, const CallStack& calls) {
  const std::optional<Located> place = locate(bytes.first);
  if (!place) return false;
  const DeviceMemory::Allocation& allocation = *place->allocation;
  const std::string byte = fmt::format("byte {} of '{}'", bytes.first - allocation.address, allocation.name);
  if (allocation.is_freed) {
    report({fmt::format("host code uses {}, which has been freed", byte),
            place->is_pinned ? "call aclrtFreeHost only after the last use"
                             : "copy the bytes to the host with aclrtMemcpy, before aclrtFree",
            end_of(reinterpret_cast<const void*>(allocation.address), "it is freed here")},
           calls);
  } else if (place->is_pinned) {
    busy_pages_.open(is_sound_pinned_access(*place, bytes, access, calls) ? bytes : slot_of(*place));
    return true;
  } else if (allocation.guard == Guard::Guarded) {
    report({fmt::format("host code dereferences a device pointer, to {}; a board's host cannot reach that", byte),
            "copy the bytes to or from host memory with aclrtMemcpy"},
           calls);
    // It may be a read or a write. A warning that the bytes were never written would only follow from this.
    note_read_of_device_memory();
    place->memory->mark_written(slot_of(*place), true);
  } else {
    return false;
  }
  const int64_t end = allocation.address + allocation.size.count();
  return place->memory->addresses().open_or_refill(bytes.end <= end ? Extent{allocation.address, end} : bytes);
}

bool HostChecks::admit_kernel_access(int64_t address) {
  const std::optional<Located> place = locate(address);
  if (!place) return false;
  if (place->is_pinned) busy_pages_.open({address, address + 1});
  return place->memory->addresses().open_or_refill({address, address + 1});
}

}  // namespace ascsim::sim
