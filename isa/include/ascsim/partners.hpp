// Signals between a cube core and its vector cores: FFTS mode 2 on A2/A3, and the intra-block flags on A5.
#pragma once

#include "ascsim/call.hpp"

namespace pto {

constexpr uint16_t getFFTSMsg(uint16_t mode, uint16_t id, uint16_t count = 1) {
  return static_cast<uint16_t>((count & 0xf) | (mode & 0x3) << 4 | (id & 0xf) << 8);
}

}  // namespace pto

namespace ascsim::isa {

inline bool on_vector_core() { return core_registers.core_kind == CoreKind::Vector; }

// The vector cores that a cube core talks to. Only A5 can leave one out.
enum class Partners : uint8_t { Both, First, Second };

template <typename Visit>
void for_each_intra_block_id(int id, Partners partners, Visit visit) {
  if (on_vector_core() || partners != Partners::Second) visit(id);
  if (!on_vector_core() && partners != Partners::First) visit(id + 16);
}

inline void signal_partners(pipe_t pipe, int id, Site site, Partners partners = Partners::Both) {
  if (!kTargetIsA5) return ffts_cross_core_sync(pipe, pto::getFFTSMsg(2, static_cast<uint16_t>(id)), site);
  for_each_intra_block_id(id, partners, [&](int own) {
    synchronise({SyncKind::SetIntraBlock, pipe, pipe, own, 0, site});
  });
}

// A5 holds `pipe` alone; A2/A3 can only hold the scalar unit.
inline void wait_for_partners(pipe_t pipe, int id, Site site, Partners partners = Partners::Both) {
  if (!kTargetIsA5) return wait_flag_dev(id, site);
  for_each_intra_block_id(id, partners, [&](int own) {
    synchronise({SyncKind::WaitIntraBlock, pipe, pipe, own, 0, site});
  });
}

}  // namespace ascsim::isa
