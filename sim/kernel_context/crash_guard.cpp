#include "sim/kernel_context/crash_guard.hpp"

#include <cstddef>

#include "sim/kernel_context/unshared_memory.hpp"

namespace ascsim::sim {
namespace {

CrashGuard* active_guard = nullptr;
bool (*open_address)(const void*) = nullptr;

}  // namespace

CrashGuard::CrashGuard(void (*escape)(int signal)) : escape_(escape) {
  active_guard = this;
  // A stack of its own, as the kernel's may be what overflowed.
  alignas(16) static std::array<std::byte, size_t{1} << 17> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
  sigaltstack(&stack, &previous_stack_);

  struct sigaction action = {};
  action.sa_sigaction = handle;
  // The handler is left by a jump, which would not unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_[i]);
}

CrashGuard::~CrashGuard() {
  restore();
  sigaltstack(&previous_stack_, nullptr);
}

void CrashGuard::restore() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
}

void CrashGuard::set_opener(bool (*opener)(const void*)) { open_address = opener; }

bool CrashGuard::opens_address(int signal, const siginfo_t& info) {
  if (signal != SIGSEGV) return false;
  return unshare_around(reinterpret_cast<uintptr_t>(info.si_addr)) ||
         (open_address != nullptr && open_address(info.si_addr));
}

void CrashGuard::handle(int signal, siginfo_t* info, void* /*context*/) {
  if (opens_address(signal, *info)) return;
  active_guard->escape_(signal);
  active_guard->restore();
  raise(signal);
}

}  // namespace ascsim::sim
