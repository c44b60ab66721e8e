#include "models/crash_guard.hpp"

#include <cstddef>

namespace ascsim::models {
namespace {

CrashGuard* active_guard = nullptr;

}  // namespace

CrashGuard::CrashGuard(void (*escape)(int signal)) : escape_(escape) {
  active_guard = this;
  // A stack of its own, as the kernel's may be what overflowed.
  alignas(16) static std::array<std::byte, size_t{1} << 17> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
  sigaltstack(&stack, &previous_stack_);

  struct sigaction action = {};
  action.sa_handler = handle;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;  // the handler is left by a jump, which would not unblock the signal
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_[i]);
}

CrashGuard::~CrashGuard() {
  restore();
  sigaltstack(&previous_stack_, nullptr);
}

void CrashGuard::restore() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
}

void CrashGuard::handle(int signal) {
  active_guard->escape_(signal);
  active_guard->restore();
  raise(signal);
}

}  // namespace ascsim::models
