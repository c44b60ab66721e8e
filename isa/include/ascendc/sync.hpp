// Flags, barriers and mutexes within a core, and the ways in which cores wait for each other.
#pragma once

#include "ascendc/tensor.hpp"
#include "ascsim/scalar_intrinsics.hpp"

namespace ascsim::ascendc {

constexpr uint8_t event_between(pipe_t from, pipe_t to) { return static_cast<uint8_t>(from << 4 | to); }

// One on pipes that the running core lacks does nothing.
void synchronise_if_here(const Sync& sync);
void signal_cores(int mode, pipe_t pipe, int id, Site site);
void wait_for_cores(int mode, pipe_t pipe, int id, Site site);
void meet_by_signals(bool is_of_vector_cores, pipe_t after, pipe_t before, Site site);

int take_mutex(Site site);

// These poll words of global memory, which start at zero. The vendor's do that through UB, and use the words otherwise.
void meet_at_word(const int32_t* counter, int64_t cores, Site site);
// Waits until the word has one value, and then stores the other. Both come between barriers; -1 leaves a step out.
void pass_word(const int32_t* word, int32_t awaited, int32_t stored, Site site);
// The same for a counter that must have reached a value, and one that is then raised.
void pass_counters(const int32_t* awaited, int64_t least, const int32_t* raised, Site site);

}  // namespace ascsim::ascendc

namespace AscendC {

// clang-format off
#define ASCSIM_BOTH_WAYS(a, b) \
  a##_##b = ascsim_c::event_between(PIPE_##a, PIPE_##b), b##_##a = ascsim_c::event_between(PIPE_##b, PIPE_##a)
enum class HardEvent : uint8_t {
  ASCSIM_BOTH_WAYS(MTE2, MTE1), ASCSIM_BOTH_WAYS(MTE1, M), ASCSIM_BOTH_WAYS(MTE2, V), ASCSIM_BOTH_WAYS(MTE3, V),
  ASCSIM_BOTH_WAYS(M, V), ASCSIM_BOTH_WAYS(MTE3, MTE1), ASCSIM_BOTH_WAYS(MTE1, V), ASCSIM_BOTH_WAYS(MTE2, M),
  ASCSIM_BOTH_WAYS(M, FIX), ASCSIM_BOTH_WAYS(MTE3, MTE2), ASCSIM_BOTH_WAYS(S, V), ASCSIM_BOTH_WAYS(S, MTE2),
  ASCSIM_BOTH_WAYS(S, MTE3), ASCSIM_BOTH_WAYS(MTE2, FIX), ASCSIM_BOTH_WAYS(S, FIX), ASCSIM_BOTH_WAYS(S, M),
  ASCSIM_BOTH_WAYS(FIX, MTE3), ASCSIM_BOTH_WAYS(MTE1, FIX),
  V_V = ascsim_c::event_between(PIPE_V, PIPE_V), FIX_FIX = ascsim_c::event_between(PIPE_FIX, PIPE_FIX), MAX = 0xff,
};
#undef ASCSIM_BOTH_WAYS
// clang-format on

using TEventID = int8_t;
using MutexID = uint8_t;
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <pipe_t Pipe>
void PipeBarrier(ASCSIM_HERE) {
  ascsim_c::synchronise_if_here({ascsim_c::SyncKind::Barrier, Pipe, Pipe, 0, 0, site.directly()});
}

// Between a pipe and itself, the set is a barrier and there is no wait.
template <HardEvent Event>
void SetFlag(int32_t id, ASCSIM_HERE) {
  constexpr int kFrom = static_cast<int>(Event) >> 4, kTo = static_cast<int>(Event) & 0xf;
  if (kFrom == kTo) return PipeBarrier<static_cast<pipe_t>(kFrom)>(site);
  ascsim_c::synchronise_if_here({ascsim_c::SyncKind::SetFlag, kFrom, kTo, id, 0, site.directly()});
}

template <HardEvent Event>
void WaitFlag(int32_t id, ASCSIM_HERE) {
  constexpr int kFrom = static_cast<int>(Event) >> 4, kTo = static_cast<int>(Event) & 0xf;
  if (kFrom != kTo) ascsim_c::synchronise_if_here({ascsim_c::SyncKind::WaitFlag, kTo, kFrom, id, 0, site.directly()});
}

template <pipe_t From, pipe_t To>
class TQueSync {
  static constexpr auto kEvent = static_cast<HardEvent>(ascsim_c::event_between(From, To));

 public:
  void SetFlag(TEventID id, ASCSIM_HERE) { AscendC::SetFlag<kEvent>(id, site); }
  void WaitFlag(TEventID id, ASCSIM_HERE) { AscendC::WaitFlag<kEvent>(id, site); }
};

template <MemDsbT Scope>
void DataSyncBarrier(ASCSIM_HERE) {
  dsb(static_cast<mem_dsb_t>(Scope), site);
}

template <int Count = 1>
void Nop(ASCSIM_HERE) {
  if (ascsim_c::kOn950 && Count > 0)
    ascsim_c::synchronise({ascsim_c::SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, site});
}

// On A2/A3 these do nothing, as in the vendor's library.
class Mutex {
 public:
  template <pipe_t Pipe>
  static void Lock(MutexID id, ASCSIM_HERE) {
    if (ascsim_c::kOn950) ascsim_c::synchronise_if_here({ascsim_c::SyncKind::GetBuffer, Pipe, Pipe, id, 0, site});
  }
  template <pipe_t Pipe>
  static void Unlock(MutexID id, ASCSIM_HERE) {
    if (ascsim_c::kOn950) ascsim_c::synchronise_if_here({ascsim_c::SyncKind::ReleaseBuffer, Pipe, Pipe, id, 0, site});
  }
};

inline MutexID AllocMutexID(ASCSIM_HERE) { return static_cast<MutexID>(ascsim_c::take_mutex(site)); }
inline void ReleaseMutexID(MutexID id) { ascsim_c::core_registers.globals.mutexes_in_use &= ~(1U << (id & 31)); }

template <uint8_t Mode, pipe_t Pipe>
void CrossCoreSetFlag(uint16_t id, ASCSIM_HERE) {
  static_assert(Mode <= 2 || (Mode == 4 && ascsim_c::kOn950), "the modes are 0, 1 and 2, and on the 950 also 4");
  ascsim_c::signal_cores(Mode, Pipe, id, site.directly());
}

template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, ASCSIM_HERE) {
  ascsim_c::wait_for_cores(Mode, Pipe, id, site);
}

template <pipe_t Pipe>
void NotifyEvent(uint16_t id, ASCSIM_HERE) {
  CrossCoreSetFlag<2, Pipe>(id, site);
}
inline void WaitEvent(uint16_t id, ASCSIM_HERE) { CrossCoreWaitFlag(id, site); }

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& Config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll(ASCSIM_HERE) {
  ascsim_c::meet_by_signals(isAIVOnly, Config.triggerPipe, Config.waitPipe, site.by(ascsim_c::Via::SyncAll));
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*in_ub*/, int32_t cores = 0,
             ASCSIM_HERE) {
  ascsim_c::meet_at_word(workspace.GetPhyAddr(), cores, site.by(ascsim_c::Via::SyncAll));
}

// Each block has 32 bytes for each event.
#define ASCSIM_BLOCK_EVENT(name, awaited, stored)                                                         \
  template <bool isAIVOnly = true>                                                                        \
  void name(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*in_ub*/, int32_t block, \
            int32_t event, ASCSIM_HERE) {                                                                 \
    const int64_t slot = get_block_num() * (isAIVOnly ? 1 : 2) * event + block;                           \
    ascsim_c::pass_word(workspace.GetPhyAddr() + 8 * slot, awaited, stored, site);                        \
  }
ASCSIM_BLOCK_EVENT(IBSet, 0, 1)
ASCSIM_BLOCK_EVENT(IBWait, 1, 0)
#undef ASCSIM_BLOCK_EVENT

// The workspace's first word names the block whose turn it is.
inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& /*in_ub*/,
                                          ASCSIM_HERE) {
  if (get_block_idx() + get_subblockid() == 0) ascsim_c::pass_word(workspace.GetPhyAddr(), -1, 0, site);
}
inline void WaitPreBlock(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& /*in_ub*/, ASCSIM_HERE) {
  ascsim_c::pass_word(workspace.GetPhyAddr(),
                      static_cast<int32_t>(get_block_idx() * get_subblockdim() + get_subblockid()), -1, site);
}
inline void NotifyNextBlock(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& /*in_ub*/, ASCSIM_HERE) {
  const int64_t next =
      (get_block_idx() * get_subblockdim() + get_subblockid() + 1) % (get_block_num() * get_subblockdim());
  ascsim_c::pass_word(workspace.GetPhyAddr(), -1, static_cast<int32_t>(next), site);
}

template <PipeMode Mode>
class GroupBarrier {
  static constexpr size_t kLineBytes = 512;

 public:
  GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
      : arrivals_(reinterpret_cast<int32_t*>(workspace)),
        departures_(reinterpret_cast<int32_t*>(workspace + kLineBytes)),
        arrivers_(arrivers),
        waiters_(waiters) {}

  // No core arrives for a round until all have left the one before.
  void Arrive(uint32_t /*index*/, ASCSIM_HERE) {
    ascsim_c::pass_counters(departures_, arrived_++ * waiters_, arrivals_, site);
  }
  void Wait(uint32_t /*index*/, ASCSIM_HERE) {
    ascsim_c::pass_counters(arrivals_, ++waited_ * arrivers_, departures_, site);
  }
  uint64_t GetWorkspaceLen() const {
    return static_cast<uint64_t>(arrivers_ > waiters_ ? arrivers_ : waiters_) * 2 * kLineBytes;
  }

 private:
  int32_t *arrivals_, *departures_;
  int64_t arrivers_, waiters_, arrived_ = 0, waited_ = 0;
};

}  // namespace AscendC
