#include "models/sync/buffer_mutexes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::models {

std::optional<SyncProblem> BufferMutexes::check_pairing(const isa::Sync& sync) const {
  const bool gets = sync.kind == isa::SyncKind::GetBuffer;
  const std::optional<isa::Sync>& open = mutexes_[static_cast<size_t>(sync.id)].open_get;
  if (!gets && !open) return SyncProblem{"no get_buf holds that id", "put a get_buf with this pipe and id before it"};
  if (open && (gets || open->pipe != sync.pipe || open->mode != sync.mode)) {
    return SyncProblem{fmt::format("the id is held by {} at line {}", describe(*open), open->site.line),
                       "close each get_buf with a rls_buf of the same pipe, id and mode before the id is used again"};
  }
  return std::nullopt;
}

int64_t BufferMutexes::take_turn(const isa::Sync& sync) {
  Mutex& mutex = mutexes_[static_cast<size_t>(sync.id)];
  const bool gets = sync.kind == isa::SyncKind::GetBuffer;
  mutex.open_get = gets ? std::optional(sync) : std::nullopt;
  return gets ? mutex.releases_issued : mutex.releases_issued++;
}

const Signal* BufferMutexes::last_release(int id, int64_t turn, Waiter& waiter) {
  const Mutex& mutex = mutexes_[static_cast<size_t>(id)];
  if (mutex.releases_run == turn) return &mutex.last_release;
  if (std::ranges::count(waiters_, &waiter) == 0) waiters_.push_back(&waiter);
  return nullptr;
}

void BufferMutexes::release(int id, Signal signal) {
  Mutex& mutex = mutexes_[static_cast<size_t>(id)];
  ++mutex.releases_run;
  mutex.last_release = std::move(signal);
  for (Waiter* waiter : std::exchange(waiters_, {})) waiter->wake();
}

}  // namespace ascsim::models
