// Event: a flag between the pipes of two instructions, set by assignment and awaited by passing it on.
#pragma once

#include "ascsim/automatic.hpp"
#include "ascsim/partners.hpp"

namespace pto {

// Names a pipe by an instruction that runs on it. The enumerators are grouped by pipe.
// clang-format off
enum class Op : uint16_t {
  SCALAR, SETFMATRIX, SET_IMG2COL_PADDING, SET_IMG2COL_RPT, TCI, TRESHAPE,
  TLOAD, MGATHER_MAT, TEXPANDS_MAT, TFILLPAD_MAT, TPREFETCH,
  TSTORE_VEC, TSTORE_MAT,
  TMOV_M2L, TEXTRACT_M2LR, TIMG2COL, TMOV_M2B, TMOV_M2R,
  TMATMUL, TGEMV,
  TSTORE_ACC, TEXTRACT_A2M, TEXTRACT_V2M, TINSERT_A2M, TMOV_A2M, TMOV_A2V, TMOV_M2S, TMOV_V2M,
  VECTOR, MGATHER_VEC, MSCATTER, TABS, TADD, TADDDEQRELU, TADDRELUCONV, TADDS, TAND, TANDS, TAXPY, TCMP, TCMPS,
  TCOLARGMAX, TCOLARGMIN, TCOLEXPAND, TCOLEXPANDADD, TCOLEXPANDDIV, TCOLEXPANDEXPDIF, TCOLEXPANDMAX, TCOLEXPANDMIN,
  TCOLEXPANDMUL, TCOLEXPANDSUB, TCOLMAX, TCOLMIN, TCOLPROD, TCOLSUM, TCONCAT, TCVT, TDEQUANT, TDIV, TDIVS, TEXP,
  TEXPANDS, TFILLPAD_VEC, TFMOD, TFMODS, TFUSEDMULADD, TFUSEDMULADDRELU, TGATHER, TGATHERB, TLOG, TLRELU, TMAX, TMAXS,
  TMIN, TMINS, TMOV_V2V, TMRGSORT, TMUL, TMULADDDST, TMULS, TNEG, TNOT, TOR, TORS, TPAIRREDUCESUM, TPARTADD,
  TPARTARGMAX, TPARTARGMIN, TPARTMAX, TPARTMIN, TPARTMUL, TPOW, TPOWS, TPRELU, TQUANT, TRECIP, TRELU, TREM, TREMS,
  TROWARGMAX, TROWARGMIN, TROWEXPAND, TROWEXPANDADD, TROWEXPANDDIV, TROWEXPANDEXPDIF, TROWEXPANDMAX, TROWEXPANDMIN,
  TROWEXPANDMUL, TROWEXPANDSUB, TROWMAX, TROWMIN, TROWPROD, TROWSUM, TRSQRT, TSCATTER, TSEL, TSELS, TSHL, TSHLS, TSHR,
  TSHRS, TSORT32, TSQRT, TSUB, TSUBRELU, TSUBRELUCONV, TSUBS, TTRANS, TTRI, TXOR, TXORS,
  TDEINTERLEAVE, THISTOGRAM, TINTERLEAVE, TRANDOM,
};
// clang-format on

}  // namespace pto

namespace ascsim::isa {

constexpr pipe_t pipe_of(pto::Op op) {
  if (op >= pto::Op::VECTOR) return PIPE_V;
  if (op >= pto::Op::TSTORE_ACC) return PIPE_FIX;
  if (op >= pto::Op::TMATMUL) return PIPE_M;
  if (op >= pto::Op::TMOV_M2L) return PIPE_MTE1;
  if (op >= pto::Op::TSTORE_VEC) return PIPE_MTE3;
  return op >= pto::Op::TLOAD ? PIPE_MTE2 : PIPE_S;
}

// The scalar unit orders its own work, and on A5 so do all pipes but the two that reach global memory.
constexpr bool has_barrier(pipe_t pipe) {
  return kTargetIsA5 ? pipe == PIPE_MTE2 || pipe == PIPE_MTE3 : pipe != PIPE_S;
}

template <pipe_t Src, pipe_t Dst>
int next_event_id() {
  static unsigned handed_out = 0;  // like every static in device code, one per core
  return static_cast<int>(handed_out++ % 8);
}

}  // namespace ascsim::isa

namespace pto {

template <Op SrcOp, Op DstOp, bool AutoToken = true, event_t Id = EVENT_ID0>
class Event {
  static constexpr uint8_t kNoId = 0xff;
  static constexpr bool kToCube = SrcOp == Op::TMOV_V2M || SrcOp == Op::TEXTRACT_V2M;

 public:
  static constexpr Op srcOp = SrcOp, dstOp = DstOp;
  static constexpr pipe_t srcPipe = ascsim_isa::pipe_of(SrcOp), dstPipe = ascsim_isa::pipe_of(DstOp);
  static constexpr bool IsCrossCore = (SrcOp == Op::TMOV_A2V && (ascsim_isa::kTargetIsA5 || dstPipe == PIPE_V)) ||
                                      (kToCube && (ascsim_isa::kTargetIsA5 || dstPipe == PIPE_MTE1));
  static_assert(!IsCrossCore || !AutoToken, "an Event between cores needs AutoToken = false");

  Event() = default;
  Event(RecordEvent done) { Record(done.site); }
  Event& operator=(RecordEvent done) { return Record(done.site); }  // NOLINT(misc-unconventional-assign-operator)

  Event& InitAddr(uint64_t ffts_address) {
    set_ffts_base_addr(ffts_address);
    return *this;
  }

  template <uint8_t CrossCoreId = kNoId>
  Event& Init(ASCSIM_SITE) {
    return Record<CrossCoreId>(site);
  }

  template <uint8_t CrossCoreId = kNoId>
  Event& Record(ASCSIM_SITE) {
    if constexpr (IsCrossCore) {
      static_assert(CrossCoreId != kNoId, "an Event between cores is set with Init<id>() or Record<id>()");
      // A vector core has no FixPipe: its moves to L1 run on MTE3.
      ascsim_isa::signal_partners(kToCube ? PIPE_MTE3 : srcPipe, CrossCoreId, site);
    } else if constexpr (srcPipe != dstPipe && !ascsim_isa::kIsAutoMode) {
      set_flag(srcPipe, dstPipe, id_, site);
    }
    return *this;
  }

  template <uint8_t CrossCoreId = kNoId>
  Event& Wait(ASCSIM_SITE) {
    if constexpr (IsCrossCore && CrossCoreId != kNoId) {
      ascsim_isa::wait_for_partners(dstPipe, CrossCoreId, site);
    } else {
      const ascsim_isa::Awaited awaited(*this);
      wait_for_events(ascsim_isa::Call{site, {&awaited}});
    }
    return *this;
  }

  // A barrier on PIPE_S stands for no wait.
  ascsim_isa::Sync waiting() const {
    static_assert(!IsCrossCore, "an Event between cores is awaited with Wait<id>()");
    if (ascsim_isa::kIsAutoMode) return {ascsim_isa::SyncKind::Barrier, PIPE_S, PIPE_S, id_, 0, {}};
    if (srcPipe != dstPipe) return {ascsim_isa::SyncKind::WaitFlag, dstPipe, srcPipe, id_, 0, {}};
    constexpr pipe_t kHeld = ascsim_isa::has_barrier(srcPipe) ? srcPipe : PIPE_S;
    return {ascsim_isa::SyncKind::Barrier, kHeld, kHeld, id_, 0, {}};
  }

 private:
  int id_ = AutoToken ? ascsim_isa::next_event_id<srcPipe, dstPipe>() : Id;
};

template <typename... Events>
inline constexpr bool all_events_v = (std::is_constructible_v<ascsim_isa::Awaited, const Events&> && ...);

template <pipe_t Src, pipe_t Dst>
void PtoSetWaitFlag(event_t set_id = EVENT_ID0, event_t wait_id = EVENT_ID0, ASCSIM_DIRECT_SITE) {
  if (ascsim_isa::kIsAutoMode) return;
  set_flag(Src, Dst, set_id, site);
  wait_flag(Src, Dst, wait_id, site);
}

}  // namespace pto
