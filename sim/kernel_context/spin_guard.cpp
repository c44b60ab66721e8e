#include "sim/kernel_context/spin_guard.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <string_view>

namespace ascsim::sim {
namespace {

constexpr int kSignal = SIGVTALRM;

void (*active_look)(uintptr_t, size_t) = nullptr;

template <typename Registers>
size_t hash_of(const Registers* first, size_t count) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(first), count * sizeof(Registers)});
}

// The hash leaves out the address and the condition flags, which change within a pass of any loop.
void handle(int /*signal*/, siginfo_t* /*details*/, void* context) {
  [[maybe_unused]] const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  active_look(static_cast<uintptr_t>(registers.gregs[REG_RIP]),
              hash_of(registers.gregs, REG_RIP) ^ hash_of(&registers.fpregs->_xmm, 1));
#elif defined(__aarch64__)
  active_look(registers.pc, hash_of(&registers.regs, 1));
#else
  active_look(0, 0);
#endif
}

}  // namespace

SpinGuard::SpinGuard(std::chrono::microseconds period, void (*look)(uintptr_t, size_t)) {
  active_look = look;
  struct sigaction action = {};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;  // the handler may be left by a jump
  sigaction(kSignal, &action, &previous_);

  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kSignal;
  event._sigev_un._tid = gettid();
  has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  const timespec step{period.count() / 1'000'000, period.count() % 1'000'000 * 1000};
  const itimerspec schedule{step, step};
  if (has_timer_) timer_settime(timer_, 0, &schedule, nullptr);
}

SpinGuard::~SpinGuard() {
  if (has_timer_) timer_delete(timer_);
  sigaction(kSignal, &previous_, nullptr);
}

}  // namespace ascsim::sim
