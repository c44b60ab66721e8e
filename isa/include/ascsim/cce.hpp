// The CCE types and intrinsics that the vendor's compiler provides without any header.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/core.hpp"
#include "ascsim/keywords.hpp"
#include "ascsim/scalar_types.hpp"
#include "cce/generation.hpp"

enum pipe_t : int {
  PIPE_S = 0,
  PIPE_V = 1,
  PIPE_M = 2,
  PIPE_MTE1 = 3,
  PIPE_MTE2 = 4,
  PIPE_MTE3 = 5,
  PIPE_ALL = 6,
  PIPE_FIX = 10,
};

enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

#define ASCSIM_DIRECT_SITE ::ascsim::isa::Site site = ::ascsim::isa::Site::direct()

// Variables, not macros: kernels declare locals of the same names.
inline const int64_t& block_idx = ascsim::isa::core_registers.block_idx;
inline const int64_t& block_num = ascsim::isa::core_registers.block_num;

inline int64_t get_block_idx() { return ascsim::isa::core_registers.block_idx; }
inline int64_t get_block_num() { return ascsim::isa::core_registers.block_num; }
inline int64_t get_subblockid() { return ascsim::isa::core_registers.subblock_id; }
inline int64_t get_subblockdim() { return ascsim::isa::core_registers.subblock_dim; }
inline int64_t get_coreid() { return ascsim::isa::read_core_identity().core_id; }
inline int64_t get_sys_cnt() { return static_cast<int64_t>(ascsim::isa::read_system_counter()); }

inline void set_flag(pipe_t src, pipe_t dst, int id, ASCSIM_DIRECT_SITE) {
  ascsim::isa::synchronise({ascsim::isa::SyncKind::SetFlag, src, dst, id, 0, site});
}

inline void wait_flag(pipe_t src, pipe_t dst, int id, ASCSIM_DIRECT_SITE) {
  ascsim::isa::synchronise({ascsim::isa::SyncKind::WaitFlag, dst, src, id, 0, site});
}

inline void pipe_barrier(pipe_t pipe, ASCSIM_DIRECT_SITE) {
  ascsim::isa::synchronise({ascsim::isa::SyncKind::Barrier, pipe, pipe, 0, 0, site});
}

namespace ascsim::isa {

constexpr Sync ffts_signal(SyncKind kind, pipe_t pipe, uint64_t message, Site site) {
  return {kind, pipe, pipe, static_cast<int>((message >> 8) & 0xf), static_cast<int>((message >> 4) & 0x3), site};
}

}  // namespace ascsim::isa

// The counters live in the simulator; the address only tells a st_dev that is a signal from one that is a store.
inline void set_ffts_base_addr(uint64_t address) { ascsim::isa::core_registers.ffts_base = address; }

inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, ASCSIM_SITE) {
  ascsim::isa::synchronise(ffts_signal(ascsim::isa::SyncKind::SignalCores, pipe, message, site));
}

inline void wait_flag_dev(int64_t id, ASCSIM_SITE) {
  ascsim::isa::synchronise({ascsim::isa::SyncKind::WaitCores, PIPE_S, PIPE_S, static_cast<int>(id & 0xf), 0, site});
}

template <int = 0>
void wait_flag_dev(pipe_t pipe, int64_t id, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  ascsim::isa::synchronise({ascsim::isa::SyncKind::WaitCores, pipe, pipe, static_cast<int>(id & 0xf), 0, site});
}

template <int = 0>
void set_intra_block(pipe_t pipe, int id, ASCSIM_DIRECT_SITE) {
  ASCSIM_ONLY_ON_950();
  ascsim::isa::synchronise({ascsim::isa::SyncKind::SetIntraBlock, pipe, pipe, id, 0, site});
}

template <int = 0>
void wait_intra_block(pipe_t pipe, int id, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  ascsim::isa::synchronise({ascsim::isa::SyncKind::WaitIntraBlock, pipe, pipe, id, 0, site});
}

template <int = 0>
void get_buf(pipe_t pipe, int id, int mode, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  ascsim::isa::synchronise({ascsim::isa::SyncKind::GetBuffer, pipe, pipe, id, mode, site});
}

template <int = 0>
void rls_buf(pipe_t pipe, int id, int mode, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  ascsim::isa::synchronise({ascsim::isa::SyncKind::ReleaseBuffer, pipe, pipe, id, mode, site});
}
