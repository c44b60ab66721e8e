#include "sim/run/interruption.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <iostream>

#include "sim/kernel_context/stop_request.hpp"

namespace ascsim::sim {
namespace {

using Clock = std::chrono::steady_clock;

// One signal may arrive twice, as `timeout` sends it both to its child and to the whole group.
constexpr std::chrono::seconds kEcho(1);

struct FatalSignal {
  int number;
  std::string_view name;
};

constexpr std::array<FatalSignal, 14> kFatalSignals = {{{SIGHUP, "SIGHUP"},
                                                        {SIGINT, "SIGINT"},
                                                        {SIGQUIT, "SIGQUIT"},
                                                        {SIGILL, "SIGILL"},
                                                        {SIGTRAP, "SIGTRAP"},
                                                        {SIGABRT, "SIGABRT"},
                                                        {SIGBUS, "SIGBUS"},
                                                        {SIGFPE, "SIGFPE"},
                                                        {SIGKILL, "SIGKILL"},
                                                        {SIGSEGV, "SIGSEGV"},
                                                        {SIGPIPE, "SIGPIPE"},
                                                        {SIGALRM, "SIGALRM"},
                                                        {SIGTERM, "SIGTERM"},
                                                        {SIGXCPU, "SIGXCPU"}}};

pid_t guarded_process = 0;
std::atomic<pid_t> child_to_tell = 0;
std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_signal_time;
void (*before_dying)(int signal) = nullptr;

__attribute__((noreturn)) void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  if (before_dying != nullptr) before_dying(signal);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  _exit(128 + signal);  // a container's first process does not die of its own signals
}

void request_stop(int signal, siginfo_t* origin, void* /*context*/) {
  const bool is_forked_child = getpid() != guarded_process;
  if (is_forked_child || (is_interrupted() && Clock::now() - first_signal_time.load() > kEcho)) die_by(signal);
  if (is_interrupted()) return;
  first_signal_time = Clock::now();
  first_signal = signal;
  is_stop_requested = true;
  const int saved_errno = errno;
  if (child_to_tell != 0 && origin->si_code != SI_KERNEL) kill(child_to_tell, signal);
  errno = saved_errno;
}

struct sigaction action_for(int signal) {
  struct sigaction current = {};
  sigaction(signal, nullptr, &current);
  return current;
}

}  // namespace

InterruptGuard::InterruptGuard() {
  guarded_process = getpid();
  struct sigaction action = {};
  action.sa_sigaction = request_stop;
  action.sa_flags = SA_RESTART | SA_ONSTACK | SA_SIGINFO;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    before_[i] = action_for(kSignals[i]);
    if (before_[i].sa_handler == SIG_DFL || before_[i].sa_handler == die_by) sigaction(kSignals[i], &action, nullptr);
  }
}

InterruptGuard::~InterruptGuard() {
  for (size_t i = 0; i < kSignals.size(); ++i) {
    if (action_for(kSignals[i]).sa_sigaction == request_stop) sigaction(kSignals[i], &before_[i], nullptr);
  }
}

bool is_interrupted() { return first_signal != 0; }

void pass_interrupts_to(pid_t child) {
  child_to_tell = child;
  if (child != 0 && is_interrupted()) kill(child, first_signal);
}

void end_by_interrupt() {
  // Not all streams: another thread may hold standard input while it waits for a line.
  std::cout.flush();
  std::fflush(stdout);
  die_by(first_signal);
}

void call_before_fatal_signals(void (*last_words)(int signal)) {
  before_dying = last_words;
  struct sigaction action = {};
  action.sa_handler = die_by;
  action.sa_flags = SA_ONSTACK;
  for (const FatalSignal& signal : kFatalSignals) {
    if (action_for(signal.number).sa_handler == SIG_DFL) sigaction(signal.number, &action, nullptr);
  }
}

bool is_stopping_signal(int signal) {
  return signal == SIGKILL || std::ranges::count(InterruptGuard::kSignals, signal) != 0;
}

std::string describe_signal(int signal) {
  const auto* const known = std::ranges::find(kFatalSignals, signal, &FatalSignal::number);
  const std::string name = known != kFatalSignals.end() ? std::string(known->name) : fmt::format("signal {}", signal);
  return fmt::format("{} ({})", name, strsignal(signal));
}

}  // namespace ascsim::sim
