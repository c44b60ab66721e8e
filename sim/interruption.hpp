// Ctrl-C stops the simulation and not yet the process, so that the run so far can be written.
#pragma once

#include <filesystem>
#include <functional>

#include "sim/summary.hpp"

namespace ascsim::sim {

// Holds SIGINT back while it lives, and then lets it end the process; a second Ctrl-C does so at once. It does nothing
// in a process that handles or ignores the signal itself.
class InterruptGuard {
 public:
  // The signal creates `notice`, by which other processes learn of it.
  explicit InterruptGuard(const std::filesystem::path& notice = {});
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  // For code that may never look at is_interrupted(): a thread calls `react` after the signal, or when another
  // process has created `notice`. The guard must then live as long as the process.
  void watch(std::filesystem::path notice, std::function<void()> react) const;

 private:
  bool is_active_ = false;
};

bool is_interrupted();

// By the signal itself, so that a shell's loop stops too.
[[noreturn]] void end_by_interrupt();

void mark_as_interrupted(Json& summary);
bool is_marked_as_interrupted(const Json& summary);

// An interrupted run's files go to a folder inside the run's own, where they replace no complete result.
std::filesystem::path folder_of_result(const std::filesystem::path& folder, const Json& summary);

// Where `ascsim exec` creates its notice for the processes under it; empty without a mailbox.
std::filesystem::path notice_in(const std::filesystem::path& mailbox);

}  // namespace ascsim::sim
