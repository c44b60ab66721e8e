// The run of a user's own program. It starts with the first call that needs the device, and ends with the process.
#pragma once

#include <mutex>

#include "isa/errors.hpp"
#include "sim/run/session.hpp"

namespace ascsim::sim {

// Host calls may come from any thread; each holds this.
std::unique_lock<std::recursive_mutex> lock_device();

// The open session, or else the process's own, set up from the ASCSIM_* variables. If those are wrong the process ends
// with status 2, as a program has no way to hear of it.
Session& device_session();

// In the process's own run, findings are printed as they come, and a kernel that cannot go on ends the process.
void launch_on_device(const KernelCode& kernel, int64_t blocks, void* const* arguments);

// For a request of the program's that has no error code to return. The process's own run ends with status 2; under
// an open session the error is thrown.
[[noreturn]] void refuse_program(const RequestError& error);

// As Session::add_host_finding. The process's own run prints it at once.
void report_host_finding(Finding finding, std::span<const CallStack> stacks);

// The host reads device memory. A program that never does so after a launch cannot have checked its values.
void note_read_of_device_memory();

}  // namespace ascsim::sim
