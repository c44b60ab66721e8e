#include "tools/sweep/workers.hpp"

#include <fmt/format.h>

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

namespace ascsim::sweep {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr size_t kBarCells = 30;

std::string progress_bar(size_t done, size_t total, Clock::duration elapsed) {
  std::string bar;
  for (size_t cell = 0; cell < kBarCells; ++cell) bar += cell < kBarCells * done / total ? "█" : "·";
  bar += fmt::format(" {} of {} points", done, total);
  if (done == 0) return bar;
  const double each = std::chrono::duration<double>(elapsed).count() / static_cast<double>(done);
  return fmt::format("{}, about {:.0f} s left", bar, each * static_cast<double>(total - done));
}

}  // namespace

void for_each_in_parallel(std::span<const size_t> points, size_t jobs, std::ostream* terminal,
                          const std::function<void(size_t)>& work) {
  if (points.empty()) return;
  std::mutex mutex;
  size_t taken = 0, done = 0;
  std::exception_ptr failure;
  const auto show = [&, began = Clock::now()] {
    if (terminal != nullptr)
      *terminal << kClearLine << progress_bar(done, points.size(), Clock::now() - began) << std::flush;
  };
  const auto take_points = [&] {
    std::unique_lock lock(mutex);
    while (taken < points.size() && !failure) {
      const size_t point = points[taken++];
      lock.unlock();
      std::exception_ptr thrown;
      try {
        work(point);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure) failure = thrown;
      ++done;
      show();
    }
  };

  show();
  {
    std::vector<std::jthread> workers;
    while (workers.size() < std::min(jobs, points.size())) workers.emplace_back(take_points);
  }
  if (terminal != nullptr) *terminal << kClearLine << std::flush;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ascsim::sweep
