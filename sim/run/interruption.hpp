// Ctrl-C, SIGTERM and SIGHUP stop the simulation and not yet the process, so that the run so far can be kept.
#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <string>

namespace ascsim::sim {

// While it lives, such a signal only makes is_interrupted() true; a second one ends the process at once. It leaves
// alone a signal that the process handles or ignores itself.
class InterruptGuard {
 public:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};

  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

 private:
  std::array<struct sigaction, kSignals.size()> before_ = {};
};

bool is_interrupted();

// The child also gets the signal, unless the terminal has sent it to all. 0 stands for no child.
void pass_interrupts_to(pid_t child);

// By the signal itself, so that a shell's loop stops too.
[[noreturn]] void end_by_interrupt();

// From now on `last_words` is called, in a signal handler, before a signal that nobody handles ends the process.
void call_before_fatal_signals(void (*last_words)(int signal));

// By somebody else, and not by a fault of the process's own.
bool is_stopping_signal(int signal);

// "SIGABRT (Aborted)"
std::string describe_signal(int signal);

}  // namespace ascsim::sim
