// TSYNC orders the pipes of one core, and SYNCALL is a barrier across the cores of a launch. In auto mode both do
// nothing, as on a board.
#pragma once

#include "ascsim/scalar_intrinsics.hpp"
#include "pto/common/event.hpp"
#include "pto/common/kernel_meta.hpp"

namespace pto {

inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;
inline constexpr uint16_t SYNC_FLAG_ID_MAX = 16;
inline constexpr int32_t SYNCALL_SOFT_WORKSPACE_INT32 = 16;

}  // namespace pto

namespace ascsim::isa {

inline bool takes_part_in(pto::SyncCoreType cores) {
  return cores == pto::SyncCoreType::Mix || on_vector_core() == (cores == pto::SyncCoreType::AIVOnly);
}

inline void meet_cores_of_own_kind(Site site) {
  const uint16_t id = on_vector_core() ? pto::SYNC_AIV_ONLY_ALL : pto::SYNC_AIC_FLAG;
  ffts_cross_core_sync(on_vector_core() ? PIPE_MTE3 : PIPE_FIX, pto::getFFTSMsg(0, id), site);
  wait_flag_dev(id, site);
}

// No signal spans both kinds of core, so each cube core stands for its vector cores.
inline void meet_all_cores(Site site) {
  if (on_vector_core()) {
    signal_partners(PIPE_MTE3, pto::SYNC_AIV_FLAG, site);
    return wait_for_partners(PIPE_S, pto::SYNC_AIC_AIV_FLAG, site);
  }
  wait_for_partners(PIPE_S, pto::SYNC_AIV_FLAG, site);
  meet_cores_of_own_kind(site);
  signal_partners(kTargetIsA5 ? PIPE_S : PIPE_MTE3, pto::SYNC_AIC_AIV_FLAG, site);
}

// The counter starts at zero and is never reset: each barrier raises it to the next multiple of `members`.
inline void meet_at_counter(const int32_t* counter, int64_t members, Site site) {
  int32_t seen = 0;
  dsb(DSB_DDR, site);
  issue(ops::fetch_add, global_word(counter, 0, {1, true}), site, &seen);
  const int64_t all_arrived = pto::CeilAlignment(int64_t{seen} + 1, members);
  while (ld_dev(counter, 0, site) < all_arrived) {
  }
  dsb(DSB_DDR, site);
}

}  // namespace ascsim::isa

namespace pto {

inline void TSYNC(ASCSIM_EVENTS) { wait_for_events(ASCSIM_CALL); }

template <Op Named>
void TSYNC(ASCSIM_SITE) {
  constexpr pipe_t kPipe = ascsim_isa::pipe_of(Named);
  static_assert(!ascsim_isa::kTargetIsA5 || ascsim_isa::has_barrier(kPipe), "on A5, TSYNC<Op> takes a load or a store");
  if constexpr (ascsim_isa::has_barrier(kPipe) && !ascsim_isa::kIsAutoMode) pipe_barrier(kPipe, site);
}

template <SyncCoreType Cores = SyncCoreType::AIVOnly>
void SYNCALL(ASCSIM_SITE) {
  if (ascsim_isa::kIsAutoMode) return;
  pipe_barrier(PIPE_ALL, site);
  if (Cores == SyncCoreType::Mix) return ascsim_isa::meet_all_cores(site);
  if (ascsim_isa::takes_part_in(Cores)) ascsim_isa::meet_cores_of_own_kind(site);
}

template <SyncAllMode Mode, SyncCoreType Cores = SyncCoreType::AIVOnly, ascsim_isa::AnyGlobal G>
void SYNCALL(G& workspace, int32_t used_cores = 0, ASCSIM_SITE) {
  if constexpr (Mode == SyncAllMode::Hard || ascsim_isa::kIsAutoMode) {
    SYNCALL<Cores>(site);
  } else {
    const int64_t all_cores = get_block_num() * (Cores == SyncCoreType::Mix ? 3 : 1);
    pipe_barrier(PIPE_ALL, site);
    if (!ascsim_isa::takes_part_in(Cores)) return;
    ascsim_isa::meet_at_counter(workspace.data(), used_cores != 0 ? used_cores : all_cores, site);
  }
}

}  // namespace pto
