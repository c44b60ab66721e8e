// While it lives, a fatal signal in kernel code ends that kernel and not the process.
#pragma once

#include <array>
#include <csignal>

namespace ascsim::sim {

class CrashGuard {
 public:
  // `escape` jumps out of the kernel if kernel code was running. If it returns, the signal takes its usual course.
  explicit CrashGuard(void (*escape)(int signal));
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

  // `opener` sees each bad address first. If it has made the address accessible, it says so and the code goes on.
  static void set_opener(bool (*opener)(const void* address));
  static bool opens_address(int signal, const siginfo_t& info);

 private:
  static constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

  static void handle(int signal, siginfo_t* info, void* context);
  void restore();

  void (*escape_)(int);
  std::array<struct sigaction, kSignals.size()> previous_ = {};
  stack_t previous_stack_ = {};
};

}  // namespace ascsim::sim
