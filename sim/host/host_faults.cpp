#include "sim/host/host_faults.hpp"

#include <ucontext.h>

#include <csignal>

#include "sim/host/acl_state.hpp"
#include "sim/kernel_context/crash_guard.hpp"

namespace ascsim::sim {
namespace {

struct sigaction previous_action = {};
thread_local bool is_kernel_running = false;

// A handler may be on a signal stack of a few KiB, and reading line tables takes far more.
void run_on_large_stack(const std::function<void()>& work) {
  static const std::function<void()>* current = nullptr;
  constexpr Bytes kSize(2 << 20);
  const models::Mapping stack = models::map_memory(kSize);
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = {.ss_sp = stack.get(), .ss_flags = 0, .ss_size = static_cast<size_t>(kSize.count())};
  there.uc_link = &here;
  current = &work;
  makecontext(
      &there, [] { (*current)(); }, 0);
  swapcontext(&here, &there);
}

// The fault is the thread's own access to our memory, so it holds none of the locks that the reporting takes.
bool open_address(const void* pointer) {
  const auto address = reinterpret_cast<intptr_t>(pointer);
  if (!AddressSpace::may_hold(address)) return false;
  // A launch has the lock already, and a forked copy of the launch could not take it again.
  const auto lock = is_kernel_running ? std::unique_lock<std::recursive_mutex>() : lock_device();
  AclState& state = acl_state();

  // If opening did not help, as for a jump into data, this is a real crash. Only an ACL call closes memory again.
  thread_local std::pair<intptr_t, int64_t> last_fault;
  const std::pair fault(address, state.calls_made);
  if (std::exchange(last_fault, fault) == fault) return false;

  const int saved_errno = errno;
  bool is_open = false;
  if (is_kernel_running) {
    is_open = state.checks.admit_kernel_access(address);
  } else {
    const CallStack calls = host_calls();
    run_on_large_stack([&] { is_open = state.checks.admit_host_access({address, address + 1}, std::nullopt, calls); });
  }
  errno = saved_errno;
  return is_open;
}

void handle(int signal, siginfo_t* info, void* /*context*/) {
  const bool is_fault = info->si_code > 0;  // and not sent by kill or raise
  if (is_fault && open_address(info->si_addr)) return;
  // The instruction faults again, under the earlier handler. If that hands it back to this one, the process ends.
  const struct sigaction earlier = std::exchange(previous_action, {});
  sigaction(signal, &earlier, nullptr);
  if (!is_fault) raise(signal);
}

}  // namespace

void catch_host_faults() {
  struct sigaction action = {}, earlier = {};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier);
  if (earlier.sa_sigaction != handle) previous_action = earlier;
}

// Each read and write of the program comes here, so those of other memory take no lock and sound ones unwind no stack.
void admit_buffer(const void* data, size_t bytes, isa::Access access) {
  const auto first = reinterpret_cast<intptr_t>(data);
  if (bytes == 0 || !AddressSpace::is_unique(first) || !AddressSpace::may_hold(first) || is_kernel_running) return;
  const auto lock = lock_device();
  HostChecks& checks = acl_state().checks;
  const std::optional<Located> place = checks.locate(first);
  if (!place) return;
  const DeviceMemory::Allocation& allocation = *place->allocation;
  const auto length = static_cast<int64_t>(std::min(bytes, static_cast<size_t>(allocation.slack_end - first)));
  const UsedBytes use{allocation.address, {.access = access, .base = first, .burst = length}};
  if (allocation.is_freed || allocation.guard == Guard::Guarded ||
      (place->is_pinned && !checks.order().conflicts(use).empty()))
    checks.admit_host_access(use.region.extent(), access, host_calls());
}

KernelAccesses::KernelAccesses() {
  CrashGuard::set_opener(open_address);
  is_kernel_running = true;
}

KernelAccesses::~KernelAccesses() { is_kernel_running = false; }

}  // namespace ascsim::sim
