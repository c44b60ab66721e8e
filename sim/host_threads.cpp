#include "sim/host_threads.hpp"

#include <sched.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

// Past this the one thread that simulates is the limit.
constexpr size_t kMostByDefault = 16;

std::optional<size_t> wanted_threads;

}  // namespace

size_t usable_processors() {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) == 0 ? static_cast<size_t>(CPU_COUNT(&processors)) : 1;
}

void set_host_threads(std::optional<size_t> count) { wanted_threads = count; }

size_t host_threads() { return wanted_threads ? *wanted_threads : std::min(usable_processors(), kMostByDefault); }

SignalsHeldBack::SignalsHeldBack() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

SignalsHeldBack::~SignalsHeldBack() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

ParallelWork::ParallelWork(size_t count, std::function<void(size_t)> part, size_t threads)
    : count_(count), part_(std::move(part)) {
  // The helpers inherit the mask, and so take none of the program's signals.
  const SignalsHeldBack held;
  // Where no thread can be had, std::async leaves that share to finish().
  while (helpers_.size() < std::min(count, threads - 1))
    helpers_.push_back(std::async(std::launch::async | std::launch::deferred, [this] { work(); }));
}

void ParallelWork::finish() {
  std::vector<std::future<void>> helpers = std::move(helpers_);
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

void ParallelWork::work() try {
  for (size_t part = next_++; part < count_; part = next_++) part_(part);
} catch (...) {
  next_ = count_;
  throw;
}

}  // namespace ascsim::sim
