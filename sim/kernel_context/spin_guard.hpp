// While it lives, a loop of kernel code that makes no call at all is noticed. Only the host's clock can see one.
#pragma once

#include <chrono>
#include <csignal>
#include <ctime>

namespace ascsim::sim {

class SpinGuard {
 public:
  // `look` is called from a signal handler, after each `period` of this thread's work.
  SpinGuard(std::chrono::microseconds period, void (*look)(uintptr_t address, size_t hash_of_registers));
  ~SpinGuard();
  SpinGuard(const SpinGuard&) = delete;
  SpinGuard& operator=(const SpinGuard&) = delete;

 private:
  struct sigaction previous_ = {};
  timer_t timer_ = {};
  bool has_timer_ = false;
};

}  // namespace ascsim::sim
