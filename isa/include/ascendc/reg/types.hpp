// AscendC::Reg's registers and options, and the calls on predicates.
#pragma once

#include "ascendc/vector_params.hpp"
#include "cce/register_arithmetic.hpp"
#include "cce/register_memory.hpp"

namespace AscendC {

enum class SpecialPurposeReg : uint8_t { AR = 74 };

namespace Reg {

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;
using AscendC::ReduceType;

struct DefaultType {};
struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

template <typename T, const RegTrait& Trait = RegTraitNumOne>
struct RegTensor {
  static_assert(Trait.REG_NUM == 1,
                "ascsim does not support RegTraitNumTwo; one register holds 32 elements of 64 bits");
  using Lane = T;
  using ActualT = T;
  using RegType = ascsim_c::VectorOf<T>;
  static constexpr RegTrait trait = Trait;
  static constexpr int REG_NUM = 1;

  operator RegType&() { return reg[0]; }

  RegType reg[1];
};

// Those that stand for an intrinsic's tags have the same numbers.
// clang-format off
enum class RegLayout : int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : int8_t { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder : uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class MaskMergeMode : uint8_t { UNKNOWN, MERGING, ZEROING };
enum class HistogramsBinType : uint8_t { BIN0, BIN1 };
enum class HistogramsType : uint8_t { FREQUENCY, ACCUMULATE };
enum class HighLowPart : uint8_t { LOWEST, HIGHEST };
enum class PostLiteral : uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MaskPattern : uint8_t { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class LoadDist : uint8_t {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
  DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
  DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8,
};
enum class StoreDist : uint8_t {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
  DIST_NORM = 16,
};
enum class MaskDist : uint8_t { DIST_NORM, DIST_US = 4, DIST_DS, DIST_PACK = 32 };
enum class MemType : uint8_t { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class DataCopyMode : uint8_t { DATA_BLOCK_COPY };
enum class GatherMaskMode : uint8_t { NO_STORE_REG, STORE_REG };
enum class PairReduce : uint8_t { SUM };
// clang-format on

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait kPlainCast;

// Every algorithm gives the correctly rounded result here, in the time of the default.
template <typename Algorithm>
struct ModeWithAlgorithm {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algorithm algo = Algorithm::INTRINSIC;
};
template <typename Algorithm>
struct ModeWithPrecision {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algorithm algo = Algorithm::INTRINSIC;
};
using ExpSpecificMode = ModeWithAlgorithm<ExpAlgo>;
using LnSpecificMode = ModeWithAlgorithm<LnAlgo>;
using LogSpecificMode = ModeWithAlgorithm<LnAlgo>;
using DivSpecificMode = ModeWithPrecision<DivAlgo>;
using SqrtSpecificMode = ModeWithPrecision<SqrtAlgo>;

// Of a MaskMergeMode, or of a pointer to one of the structs above.
template <typename Mode>
constexpr ascsim::tags::Merging merging_of(Mode mode) {
  if constexpr (std::is_pointer_v<Mode>) {
    return merging_of(mode->mrgMode);
  } else {
    return mode == MaskMergeMode::MERGING ? MODE_MERGING : MODE_ZEROING;
  }
}

template <typename T, const RegTrait& Trait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& count, ASCSIM_HERE) {
  return ascsim_c::take_lanes(sizeof(T), count, "plt", site);
}
template <typename T, MaskPattern Pattern = MaskPattern::ALL, const RegTrait& Trait = RegTraitNumOne>
MaskReg CreateMask(ASCSIM_HERE) {
  return ascsim_c::lanes_of_pattern(sizeof(T), static_cast<ascsim::tags::Pattern>(Pattern), "pset", site);
}
template <typename T = DefaultType, int16_t Index, ascsim_c::AnyVector R>
void MaskGenWithRegTensor(MaskReg& dst, const R& bits, ASCSIM_HERE) {
  movvp(dst, bits, Index, site);
}

// Each has an older name, which begins with Mask.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MASK_CALLS(prefix)                                                                           \
  inline void prefix##And(MaskReg& dst, MaskReg a, MaskReg b, MaskReg mask, ASCSIM_HERE) {                  \
    pand(dst, a, b, mask, site);                                                                            \
  }                                                                                                         \
  inline void prefix##Or(MaskReg& dst, MaskReg a, MaskReg b, MaskReg mask, ASCSIM_HERE) {                   \
    por(dst, a, b, mask, site);                                                                             \
  }                                                                                                         \
  inline void prefix##Xor(MaskReg& dst, MaskReg a, MaskReg b, MaskReg mask, ASCSIM_HERE) {                  \
    pxor(dst, a, b, mask, site);                                                                            \
  }                                                                                                         \
  inline void prefix##Not(MaskReg& dst, MaskReg a, MaskReg mask, ASCSIM_HERE) { pnot(dst, a, mask, site); } \
  template <HighLowPart Half = HighLowPart::LOWEST>                                                         \
  void prefix##Pack(MaskReg& dst, MaskReg a, ASCSIM_HERE) {                                                 \
    ppack(dst, a, static_cast<ascsim::tags::Half>(Half), site);                                             \
  }                                                                                                         \
  template <HighLowPart Half = HighLowPart::LOWEST>                                                         \
  void prefix##UnPack(MaskReg& dst, MaskReg a, ASCSIM_HERE) {                                               \
    punpack(dst, a, static_cast<ascsim::tags::Half>(Half), site);                                           \
  }                                                                                                         \
  template <typename T>                                                                                     \
  void prefix##Interleave(MaskReg& low, MaskReg& high, MaskReg a, MaskReg b, ASCSIM_HERE) {                 \
    shuffle_pair(ascsim_c::RegisterKind::Zip, sizeof(T), low.id, high.id, a.id, b.id, "pintlv", site);      \
  }                                                                                                         \
  template <typename T>                                                                                     \
  void prefix##DeInterleave(MaskReg& even, MaskReg& odd, MaskReg a, MaskReg b, ASCSIM_HERE) {               \
    shuffle_pair(ascsim_c::RegisterKind::Unzip, sizeof(T), even.id, odd.id, a.id, b.id, "pdintlv", site);   \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_MASK_CALLS()
ASCSIM_MASK_CALLS(Mask)
#undef ASCSIM_MASK_CALLS

inline void Select(MaskReg& dst, MaskReg a, MaskReg b, MaskReg mask, ASCSIM_HERE) { psel(dst, a, b, mask, site); }
inline void MaskSel(MaskReg& dst, MaskReg a, MaskReg b, MaskReg mask, ASCSIM_HERE) { psel(dst, a, b, mask, site); }
inline void Move(MaskReg& dst, MaskReg a, MaskReg mask, ASCSIM_HERE) { pmov(dst, a, mask, site); }
inline void Move(MaskReg& dst, MaskReg a) { dst = a; }

// From the core's vector mask, which has a bit for each lane.
template <typename T>
MaskReg MoveMask(ASCSIM_HERE) {
  vector_u64 low, high, unused;
  vbr(low, read_register(ascsim_c::Register::MaskLow), site);
  vbr(high, read_register(ascsim_c::Register::MaskHigh), site);
  vintlv(low, unused, low, high, site);
  MaskReg mask;
  movvp(mask, reinterpret_cast<ascsim_c::VectorOf<T>&>(low), 0, site);
  return mask;
}

}  // namespace Reg

namespace MicroAPI = Reg;

// The library's own traits, which kernels borrow.
#define ASCSIM_CAST_TRAIT(name, saturation, rounding)                                                               \
  inline constexpr Reg::CastTrait name{Reg::RegLayout::ZERO, Reg::SatMode::saturation, Reg::MaskMergeMode::ZEROING, \
                                       RoundMode::rounding};
ASCSIM_CAST_TRAIT(layoutZMrgZ, UNKNOWN, UNKNOWN)
ASCSIM_CAST_TRAIT(LayoutZMrgZRndRSatNS, NO_SAT, CAST_RINT)
ASCSIM_CAST_TRAIT(LayoutZMrgZRndRSatS, SAT, CAST_RINT)
ASCSIM_CAST_TRAIT(LayoutZMrgZRndASatNS, NO_SAT, CAST_ROUND)
ASCSIM_CAST_TRAIT(LayoutZMrgZRndASatS, SAT, CAST_ROUND)
#undef ASCSIM_CAST_TRAIT

template <auto Function, typename... Arguments>
void VF_CALL(Arguments&&... arguments) {
  const ascsim_c::VectorScope scope(ascsim_c::Site::ascend_c());
  Function(std::forward<Arguments>(arguments)...);
}

template <SpecialPurposeReg Which>
int64_t GetSpr(ASCSIM_HERE) {
  return get_ar(site);
}

}  // namespace AscendC

template <auto Function, typename... Arguments>
void asc_vf_call(Arguments&&... arguments) {
  AscendC::VF_CALL<Function>(std::forward<Arguments>(arguments)...);
}
