#include "models/host_threads.hpp"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace ascsim::models {
namespace {

// Past this the one thread that simulates is the limit.
constexpr int kMostByDefault = 16;

int wanted_threads = 0;

size_t host_threads() {
  cpu_set_t processors;
  if (wanted_threads > 0 || sched_getaffinity(0, sizeof processors, &processors) != 0)
    return static_cast<size_t>(std::max(wanted_threads, 1));
  return static_cast<size_t>(std::min(CPU_COUNT(&processors), kMostByDefault));
}

}  // namespace

void set_host_threads(int count) { wanted_threads = count; }

ParallelWork::ParallelWork(size_t count, std::function<void(size_t)> part) : count_(count), part_(std::move(part)) {
  // Signals from outside are for the program's own threads.
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  try {
    for (size_t left = std::min(count, host_threads() - 1); left > 0; --left) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

ParallelWork::~ParallelWork() {
  next_ = count_;
  for (std::thread& thread : threads_) thread.join();
}

void ParallelWork::finish() {
  work();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  if (failure_) std::rethrow_exception(failure_);
}

void ParallelWork::work() {
  try {
    for (size_t part = next_++; part < count_; part = next_++) part_(part);
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
  }
}

}  // namespace ascsim::models
