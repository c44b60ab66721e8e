// The one pool of workers, for values, checks, and the runs of a sweep or a fit. No result may depend on its size.
#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <future>
#include <optional>
#include <vector>

namespace ascsim::sim {

// Those that this process may use.
size_t usable_processors();

// How many threads share the work of a run. By default one for each processor, up to 16.
void set_host_threads(std::optional<size_t> count);
size_t host_threads();

// While it lives, signals from outside wait, or go to another thread.
class SignalsHeldBack {
 public:
  SignalsHeldBack();
  ~SignalsHeldBack();
  SignalsHeldBack(const SignalsHeldBack&) = delete;
  SignalsHeldBack& operator=(const SignalsHeldBack&) = delete;

 private:
  sigset_t before_ = {};
};

// Calls `part` with every number below `count`. Other threads start at once, and this one joins them in finish().
// No thread outlives the work, as a user's program may fork between launches.
class ParallelWork {
 public:
  ParallelWork(size_t count, std::function<void(size_t)> part, size_t threads = host_threads());
  ~ParallelWork() { next_ = count_; }
  ParallelWork(const ParallelWork&) = delete;
  ParallelWork& operator=(const ParallelWork&) = delete;

  // Throws what a part has thrown. No further part starts after that.
  void finish();

 private:
  void work();

  size_t count_;
  std::function<void(size_t)> part_;
  std::atomic<size_t> next_ = 0;
  std::vector<std::future<void>> helpers_;  // last, as they wait for their threads when they are destroyed
};

inline void in_parallel(size_t count, const std::function<void(size_t)>& part, size_t threads = host_threads()) {
  if (count == 1) return part(0);
  ParallelWork(count, part, threads).finish();
}

}  // namespace ascsim::sim
