// Work that is spread over the host's threads. No result may depend on how many there are.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ascsim::models {

inline constexpr int kMostHostThreads = 256;

// 0 stands for one for each processor that this process may use, up to 16.
void set_host_threads(int count);

// Calls `part` with every number below `count`. Other threads start at once, and this one joins them in finish().
class ParallelWork {
 public:
  ParallelWork(size_t count, std::function<void(size_t)> part);
  ~ParallelWork();
  ParallelWork(const ParallelWork&) = delete;
  ParallelWork& operator=(const ParallelWork&) = delete;

  // Throws what a part has thrown.
  void finish();

 private:
  void work();

  size_t count_;
  std::function<void(size_t)> part_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

inline void in_parallel(size_t count, const std::function<void(size_t)>& part) {
  if (count == 1) return part(0);
  ParallelWork(count, part).finish();
}

}  // namespace ascsim::models
