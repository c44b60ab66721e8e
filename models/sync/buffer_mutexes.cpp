#include "models/sync/buffer_mutexes.hpp"

#include <fmt/format.h>

namespace ascsim::models {

std::optional<SyncProblem> BufferMutexes::take_turn(Operation& operation) {
  const isa::Sync& sync = operation.event.sync;
  const bool gets = sync.kind == isa::SyncKind::GetBuffer;
  if (!gets && sync.kind != isa::SyncKind::ReleaseBuffer) return std::nullopt;

  Order& order = orders_[static_cast<size_t>(sync.id)];
  const std::optional<isa::Sync>& open = order.open_get;
  if (!gets && !open) return SyncProblem{"no get_buf holds that id", "put a get_buf with this pipe and id before it"};
  if (open && (gets || open->pipe != sync.pipe || open->mode != sync.mode)) {
    return SyncProblem{fmt::format("the id is held by {} at line {}", describe(*open), open->site.line),
                       "close each get_buf with a rls_buf of the same pipe, id and mode before the id is used again"};
  }
  operation.earlier_releases = order.releases_issued;
  order = gets ? Order{order.releases_issued, sync} : Order{order.releases_issued + 1, std::nullopt};
  return std::nullopt;
}

}  // namespace ascsim::models
