#include "ascendc/sync.hpp"

#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

// The ids that SyncAll keeps for itself.
constexpr int kCubesMeet = 11, kVectorsArrive = 12, kVectorsLeave = 13, kVectorsMeet = 14;
constexpr int kSecondVectorCore = 16, kMutexesOfKernel = 28;

bool is_on_cube() { return core_registers.core_kind == CoreKind::Cube; }
bool is_on_950() { return core_registers.architecture == Architecture::A5; }

// A number that names no pipe is left for the scalar unit to report.
bool is_here(int pipe) {
  const std::optional<Pipe> named = pipe_from_cce(pipe);
  return !named || has_pipe(core_registers.core_kind, *named);
}

void drain(Site site) { synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, site}); }

int32_t poll(const int32_t* word, Site site) { return ld_dev(word, 0, site); }

int32_t raise(const int32_t* counter, Site site) {
  int32_t before = 0;
  issue(isa::ops::fetch_add, global_word(counter, 0, {1, true}), site, &before);
  return before;
}

// The 950 has a flag for each vector core, where A2/A3 has one for both.
void for_each_partner(int id, const std::function<void(int mode, int id)>& use) {
  if (!is_on_950()) return use(2, id);
  use(4, id);
  if (is_on_cube() && core_registers.vectors_per_cube == 2) use(4, id + kSecondVectorCore);
}

}  // namespace

// The 950 orders its vector pipe by itself.
void synchronise_if_here(const Sync& sync) {
  const bool is_needless = sync.kind == SyncKind::Barrier && sync.pipe == PIPE_V && is_on_950();
  if (is_here(sync.pipe) && is_here(sync.peer) && !is_needless) synchronise(sync);
}

// On A2/A3 a signal does not vanish with its pipe, and so is reported. The 950's cube signals nothing from MTE3.
void signal_cores(int mode, pipe_t pipe, int id, Site site) {
  if (is_on_950() && (!is_here(pipe) || (is_on_cube() && pipe == PIPE_MTE3))) return;
  synchronise(mode == 4 ? Sync{SyncKind::SetIntraBlock, pipe, pipe, id, 0, site}
                        : Sync{SyncKind::SignalCores, pipe, pipe, id & 0xf, mode, site});
}

void wait_for_cores(int mode, pipe_t pipe, int id, Site site) {
  if (!is_on_950()) pipe = PIPE_S;
  if (!is_here(pipe) || (is_on_cube() && pipe == PIPE_MTE3)) return;
  synchronise(mode == 4 ? Sync{SyncKind::WaitIntraBlock, pipe, pipe, id, 0, site}
                        : Sync{SyncKind::WaitCores, pipe, pipe, id & 0xf, 0, site});
}

void meet_by_signals(bool is_of_vector_cores, pipe_t after, pipe_t before, Site site) {
  if (is_of_vector_cores && is_on_cube()) return;
  synchronise_if_here({SyncKind::Barrier, after, after, 0, 0, site});
  if (is_of_vector_cores) {
    signal_cores(0, after == PIPE_ALL ? PIPE_MTE3 : after, kVectorsMeet, site);
    return wait_for_cores(0, before == PIPE_ALL ? PIPE_S : before, kVectorsMeet, site);
  }
  const auto signal = [&](pipe_t pipe, int flag) {
    for_each_partner(flag, [&](int mode, int id) { signal_cores(mode, pipe, id, site); });
  };
  const auto wait = [&](int flag) {
    for_each_partner(flag, [&](int mode, int id) { wait_for_cores(mode, PIPE_S, id, site); });
  };
  if (!is_on_cube()) {
    signal(PIPE_MTE3, kVectorsArrive);
    return wait(kVectorsLeave);
  }
  wait(kVectorsArrive);
  signal_cores(0, PIPE_FIX, kCubesMeet, site);
  wait_for_cores(0, PIPE_S, kCubesMeet, site);
  signal(is_on_950() ? PIPE_S : PIPE_MTE3, kVectorsLeave);
}

int take_mutex(Site site) {
  if (!is_on_950()) return 0;
  uint32_t& in_use = core_registers.globals.mutexes_in_use;
  const int id = std::countr_one(in_use);
  if (id >= kMutexesOfKernel) {
    stop_kernel("AllocMutexID", Problem::Kind::Fatal, "finds all 28 mutexes taken; each buffer of a queue has one too",
                "give one back with ReleaseMutexID, or use fewer buffers", site);
  }
  in_use |= 1U << id;
  return id;
}

// The counter is never reset: each meeting raises it to the next multiple of the cores.
void meet_at_word(const int32_t* counter, int64_t cores, Site site) {
  if (is_on_cube()) return;
  drain(site);
  const int64_t members = cores > 0 ? cores : core_registers.block_num * core_registers.subblock_dim;
  const int64_t all_arrived = round_up(int64_t{raise(counter, site)} + 1, members);
  while (poll(counter, site) < all_arrived) {
  }
}

void pass_word(const int32_t* word, int32_t awaited, int32_t stored, Site site) {
  if (is_on_cube()) return;
  drain(site);
  while (awaited >= 0 && poll(word, site) != awaited) {
  }
  if (stored >= 0) issue(isa::ops::st_dev, global_word(word, 0, scalar_of(stored)), site);
}

void pass_counters(const int32_t* awaited, int64_t least, const int32_t* raised, Site site) {
  if (is_on_cube()) return;
  drain(site);
  while (least > 0 && poll(awaited, site) < least) {
  }
  raise(raised, site);
}

}  // namespace ascsim::ascendc
