#include "tools/sweep/workers.hpp"

#include <fmt/format.h>

#include <chrono>
#include <mutex>
#include <vector>

#include "sim/host_threads.hpp"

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
  size_t done = 0;
  const auto show = [&, began = Clock::now()] {
    if (terminal != nullptr)
      *terminal << kClearLine << progress_bar(done, points.size(), Clock::now() - began) << std::flush;
  };
  const auto clear = [](std::ostream* shown) { *shown << kClearLine << std::flush; };
  const std::unique_ptr<std::ostream, decltype(clear)> clearing(terminal);
  show();
  const auto take_point = [&](size_t index) {
    work(points[index]);
    const std::scoped_lock lock(mutex);
    ++done;
    show();
  };
  sim::in_parallel(points.size(), take_point, jobs);
}

}  // namespace ascsim::sweep
