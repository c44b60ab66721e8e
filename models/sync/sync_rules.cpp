#include "models/sync/sync_rules.hpp"

#include <fmt/format.h>

namespace ascsim::models {
namespace {

using isa::SyncKind;

SyncProblem no_such_pipe(isa::CoreKind core, std::string_view what) {
  const bool cube = core == isa::CoreKind::Cube;
  return {
      fmt::format("a {} core has no such {}", name_of(core), what),
      fmt::format("use its pipes ({}), or keep the call for the other core with #ifdef {}",
                  cube ? "S, M, MTE1, MTE2, MTE3, FIX" : "S, V, MTE2, MTE3", cube ? "__DAV_VEC__" : "__DAV_CUBE__")};
}

SyncProblem needs_a5() { return {"only A5 has this form", "use ffts_cross_core_sync and wait_flag_dev(id) on A2/A3"}; }

std::optional<SyncProblem> check_id(int id, int count) {
  if (id >= 0 && id < count) return std::nullopt;
  return SyncProblem{fmt::format("there is no id {}", id), fmt::format("use an id from 0 to {}", count - 1)};
}

}  // namespace

std::optional<SyncProblem> check_sync(const isa::Sync& sync, isa::CoreKind core, isa::Architecture architecture) {
  if (sync.kind == SyncKind::Barrier && isa::is_all_pipes(sync.pipe)) return std::nullopt;
  const auto pipe = isa::pipe_from_cce(sync.pipe), peer = isa::pipe_from_cce(sync.peer);
  if (!pipe || !has_pipe(core, *pipe)) return no_such_pipe(core, "pipe");
  const bool on_scalar = pipe == isa::Pipe::Scalar;

  switch (sync.kind) {
    case SyncKind::SetFlag:
    case SyncKind::WaitFlag:
      if (!peer || !has_flags_between(core, *pipe, *peer)) return no_such_pipe(core, "pair of pipes");
      return check_id(sync.id, sync.is_inserted() ? kFlagIdsWithInserted : kFlagIds);
    case SyncKind::Barrier:
      if (on_scalar) return SyncProblem{"PIPE_S has no barrier", "remove it: the scalar unit orders its own work"};
      return std::nullopt;
    case SyncKind::SignalCores:
      if (on_scalar) return SyncProblem{"PIPE_S cannot signal", "name the pipe whose work the other core waits for"};
      [[fallthrough]];
    case SyncKind::StoreSignal:
      if (sync.mode == 3 || (sync.mode == 1 && core == isa::CoreKind::Cube)) {
        return SyncProblem{fmt::format("a {} core has no mode {}", name_of(core), sync.mode),
                           "use mode 0 for all cores of a kind, 1 between two vector cores, 2 between cube and vector"};
      }
      return std::nullopt;
    case SyncKind::WaitCores:
      if (!on_scalar && architecture != isa::Architecture::A5) return needs_a5();
      return std::nullopt;
    case SyncKind::SetIntraBlock:
    case SyncKind::WaitIntraBlock:
      // Matmul<> answers one vector core at a time, which A2/A3 does with a flag for each.
      if (architecture != isa::Architecture::A5 && sync.site.via != isa::Via::Matmul) return needs_a5();
      return check_id(sync.id, kSignalIds * (core == isa::CoreKind::Cube ? 2 : 1));
    case SyncKind::GetBuffer:
    case SyncKind::ReleaseBuffer:
      if (architecture != isa::Architecture::A5)
        return SyncProblem{"only A5 has mutexes", "use set_flag and wait_flag"};
      if (sync.mode != 0 && sync.mode != 1)
        return SyncProblem{fmt::format("a mutex has no mode {}", sync.mode), "use mode 0 or 1"};
      return check_id(sync.id, kMutexIds);
  }
  return std::nullopt;
}

}  // namespace ascsim::models
