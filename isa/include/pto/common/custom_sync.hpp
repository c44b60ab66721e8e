// The helpers for hand-written signalling between a cube core and its vector cores.
#pragma once

#include "ascsim/ring.hpp"
#include "ascsim/scalar_intrinsics.hpp"

namespace pto {

enum class SyncOpType : uint8_t { TSTORE_C2GM, TSTORE_V2GM, TMOV_C2UB, TINSERT_V2L1, TLOAD };

template <SyncOpType Producer, SyncOpType Consumer>
struct TSync_Custom {
  static constexpr bool is_v2c = Producer == SyncOpType::TSTORE_V2GM || Producer == SyncOpType::TINSERT_V2L1;
  static constexpr bool is_c2v = !is_v2c, kThroughGm = Producer <= SyncOpType::TSTORE_V2GM;
  static_assert(Producer != SyncOpType::TLOAD && Consumer == SyncOpType::TLOAD,
                "TSync_Custom leads from a store or a move to TLOAD");
  static_assert(kThroughGm || ascsim_isa::kTargetIsA5, "only A5 has TMOV_C2UB and TINSERT_V2L1");

  uint16_t flag_id;

  void allocate(ASCSIM_SITE) const { handover().allocate(site); }
  void record(ASCSIM_SITE) const { handover().record(site); }
  void wait(ASCSIM_SITE) const { handover().wait(site); }
  void free(ASCSIM_SITE) const { handover().free(site); }

 private:
  ascsim_isa::Handover handover() const { return {flag_id, is_v2c, kThroughGm}; }
};

enum CVCommFftsEvent : uint16_t { CV_COMM_CTRL = 12, CV_COMM_RSVD_13, CV_COMM_RSVD_14, CV_COMM_RSVD_15 };
enum CVSyncMode : uint16_t { C_ALL_CORE_SYNC = 0, V_ALL_CORE_SYNC = 0, V_SUBCORES_SYNC = 1, CV_CORE_SYNC = 2 };

inline constexpr int kCvCommSlotBytes = 512, kCvMaxCores = 25;

constexpr uint16_t _getFFTSMsg(CVSyncMode mode, uint16_t id, uint16_t count = 1) { return getFFTSMsg(mode, id, count); }

// The number of the AI Core that runs this block, the same on its three cores: an index into a workspace per core.
// On A2/A3 only the cube core knows it, and passes it on through the block's slot of `mailboxes`.
template <int SlotBytes = kCvCommSlotBytes, int MaxCores = kCvMaxCores>
int TSYNC_CVID(int block, uint8_t* mailboxes, ASCSIM_SITE) {
  const int64_t ai_core = ascsim_isa::read_core_identity().ai_core;
  if (ascsim_isa::kTargetIsA5) return static_cast<int>(ai_core);

  auto* mailbox = reinterpret_cast<int32_t*>(mailboxes + int64_t{block} * SlotBytes);
  const auto slot = static_cast<int32_t>(ai_core % MaxCores);
  if (ascsim_isa::on_vector_core()) {
    dcci(mailbox, SINGLE_CACHE_LINE, CACHELINE_ALL, site);
    wait_flag_dev(CV_COMM_CTRL, site);
  } else {
    st_dev(slot, mailbox, 0, site);
    dcci(mailbox, SINGLE_CACHE_LINE, CACHELINE_ALL, site);
    dsb(DSB_DDR, site);
    ascsim_isa::signal_partners(PIPE_MTE2, CV_COMM_CTRL, site);
  }
  // The vector cores are not made to read it back, so that a run without values works too.
  return slot;
}

}  // namespace pto
