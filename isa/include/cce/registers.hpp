// The 950's registers, and the tags that its register instructions take.
#pragma once

#include <initializer_list>

#include "ascsim/cce.hpp"
#include "ascsim/elements.hpp"
#include "ascsim/machine/function.hpp"
#include "ascsim/machine/vector.hpp"

namespace ascsim::isa {

// It holds only which instruction made its contents. Kernels go by its size, and cast references between its types.
template <typename T>
struct VectorOf {
  using Lane = T;

  VectorOf() {}  // NOLINT(modernize-use-equals-default): `= {}` would then clear all 256 bytes
  VectorOf(const VectorOf& other) : id(other.id) {}
  template <typename Other>
  explicit VectorOf(const VectorOf<Other>& same_bits) : id(same_bits.id) {}
  VectorOf& operator=(const VectorOf& other) {  // NOLINT(bugprone-unhandled-self-assignment): it owns nothing
    id = other.id;
    return *this;
  }

  ValueId id = 0;
  char unused[kVectorBytes - sizeof(ValueId)];
};

// A VectorOf, or a RegTensor that begins with one.
template <typename R>
concept AnyVector = requires { typename R::Lane; };

template <AnyVector R>
ValueId& id_of(R& vector) {
  return reinterpret_cast<ValueId&>(vector);
}
template <AnyVector R>
ValueId id_of(const R& vector) {
  return reinterpret_cast<const ValueId&>(vector);
}

template <AnyVector R>
inline constexpr DType kLaneType = dtype_of<typename R::Lane>();
template <AnyVector R>
inline constexpr int kLaneBytes = sizeof(typename R::Lane);

// The type of that width, for instructions that only move lanes.
constexpr DType unsigned_of(int bytes) {
  return static_cast<DType>(2 * __builtin_ctz(static_cast<unsigned>(bytes)) + 1);
}

template <AnyVector R, typename Number>
uint64_t lane_bits(Number number) {
  using Lane = typename R::Lane;
  if constexpr (requires { Lane::kFormat; } && !std::is_same_v<Lane, Number>) {
    return static_cast<uint8_t>(number);
  } else {
    return bits_of(static_cast<Lane>(number));
  }
}

using RegisterKind = RegisterInstruction::Kind;

}  // namespace ascsim::isa

using vector_u8 = ascsim::isa::VectorOf<uint8_t>;
using vector_s8 = ascsim::isa::VectorOf<int8_t>;
using vector_u16 = ascsim::isa::VectorOf<uint16_t>;
using vector_s16 = ascsim::isa::VectorOf<int16_t>;
using vector_u32 = ascsim::isa::VectorOf<uint32_t>;
using vector_s32 = ascsim::isa::VectorOf<int32_t>;
using vector_u64 = ascsim::isa::VectorOf<uint64_t>;
using vector_s64 = ascsim::isa::VectorOf<int64_t>;
using vector_f16 = ascsim::isa::VectorOf<half>;
using vector_bf16 = ascsim::isa::VectorOf<bfloat16_t>;
using vector_f32 = ascsim::isa::VectorOf<float>;
using vector_f8e4m3 = ascsim::isa::VectorOf<float8_e4m3_t>;
using vector_f8e5m2 = ascsim::isa::VectorOf<float8_e5m2_t>;
using vector_f8e8m0 = ascsim::isa::VectorOf<float8_e8m0_t>;
using vector_hif8 = ascsim::isa::VectorOf<hifloat8_t>;
using vector_f4e2m1x2 = ascsim::isa::VectorOf<float4_e2m1x2_t>;
using vector_f4e1m2x2 = ascsim::isa::VectorOf<float4_e1m2x2_t>;
using vector_s4x2 = ascsim::isa::VectorOf<ascsim::isa::Packed<ascsim::isa::DType::I4>>;

struct vector_bool {
  ascsim::isa::ValueId id = 0;
};
// Unaligned accesses take effect at once here, so only which variable it is matters.
struct vector_align {
  char unused = 0;
};
struct vector_address {
  int64_t bytes = 0;
};

// The enumerations have the vendor's numbers, since libraries cast theirs to these.
// clang-format off
enum class Dist : uint8_t {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US, DIST_DS, DIST_US_B8, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
  DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPK_B8, DIST_UNPK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32, DIST_UNPK_B32,
  DIST_DINTLV_B32, DIST_UNPK4_B8, DIST_PK = 32,
};
enum class DistVST : uint8_t {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_ONEPT_B8, DIST_ONEPT_B16, DIST_ONEPT_B32, DIST_PK_B16, DIST_PK_B32,
  DIST_INTLV_B8, DIST_INTLV_B16, DIST_PK_B64, DIST_INTLV_B32, DIST_PK4_B32, DIST_NORM = 16,
};

namespace ascsim::tags {

enum Merging : uint8_t { MODE_UNKNOWN, MODE_MERGING, MODE_ZEROING };
enum Update : uint8_t { NO_POST_UPDATE, POST_UPDATE };
enum Pattern : uint8_t {
  PAT_ALL, PAT_VL1, PAT_VL2, PAT_VL3, PAT_VL4, PAT_VL8, PAT_VL16, PAT_VL32, PAT_VL64, PAT_VL128, PAT_M3, PAT_M4, PAT_H, PAT_Q,
  PAT_ALLF = 15,
};
enum Part : uint8_t { PART_EVEN, PART_ODD, PART_P0 = 0, PART_P1, PART_P2, PART_P3 };
enum Round : uint8_t { ROUND_R = 1, ROUND_A, ROUND_F, ROUND_C, ROUND_Z, ROUND_O, ROUND_H };  // as in Rounding
enum Saturate : uint8_t { RS_DISABLE, RS_ENABLE };
enum Position : uint8_t { POS_LOWEST, POS_HIGHEST };
enum Half : uint8_t { LOWER, HIGHER };
enum Order : uint8_t { INC_ORDER, DEC_ORDER };
enum Keeping : uint8_t { MODE_NO_STORED, MODE_STORED };
enum Bins : uint8_t { Bin_N0, Bin_N1 };
enum Special : uint8_t { SPR_AR };
enum Barrier : uint8_t { VV_ALL, VST_VLD, VLD_VST, VST_VST, VS_ALL, VST_LD, VLD_ST, VST_ST, SV_ALL, ST_VLD, LD_VST, ST_VST };
// clang-format on

// Only the constants are for kernels: the enumerations' names are too common.
namespace constants {
using enum Merging;
using enum Update;
using enum Pattern;
using enum Part;
using enum Round;
using enum Saturate;
using enum Position;
using enum Half;
using enum Order;
using enum Keeping;
using enum Bins;
using enum Special;
using enum Barrier;

inline constexpr Dist NORM = Dist::DIST_NORM, BRC_B8 = Dist::DIST_BRC_B8, BRC_B16 = Dist::DIST_BRC_B16,
                      BRC_B32 = Dist::DIST_BRC_B32, US = Dist::DIST_US, DS = Dist::DIST_DS, PK = Dist::DIST_PK,
                      US_B8 = Dist::DIST_US_B8, US_B16 = Dist::DIST_US_B16, DS_B8 = Dist::DIST_DS_B8,
                      DS_B16 = Dist::DIST_DS_B16, DINTLV_B8 = Dist::DIST_DINTLV_B8, DINTLV_B16 = Dist::DIST_DINTLV_B16,
                      DINTLV_B32 = Dist::DIST_DINTLV_B32, UNPK_B8 = Dist::DIST_UNPK_B8, UNPK_B16 = Dist::DIST_UNPK_B16,
                      UNPK_B32 = Dist::DIST_UNPK_B32, UNPK4_B8 = Dist::DIST_UNPK4_B8, BLK = Dist::DIST_BLK,
                      E2B_B16 = Dist::DIST_E2B_B16, E2B_B32 = Dist::DIST_E2B_B32;
inline constexpr DistVST NORM_B8 = DistVST::DIST_NORM_B8, NORM_B16 = DistVST::DIST_NORM_B16,
                         NORM_B32 = DistVST::DIST_NORM_B32, ONEPT_B8 = DistVST::DIST_ONEPT_B8,
                         ONEPT_B16 = DistVST::DIST_ONEPT_B16, ONEPT_B32 = DistVST::DIST_ONEPT_B32,
                         PK_B16 = DistVST::DIST_PK_B16, PK_B32 = DistVST::DIST_PK_B32, PK_B64 = DistVST::DIST_PK_B64,
                         PK4_B32 = DistVST::DIST_PK4_B32, INTLV_B8 = DistVST::DIST_INTLV_B8,
                         INTLV_B16 = DistVST::DIST_INTLV_B16, INTLV_B32 = DistVST::DIST_INTLV_B32;
}  // namespace constants

}  // namespace ascsim::tags

using namespace ascsim::tags::constants;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the vendor's.
#define __VEC_SCOPE__ if (const ::ascsim::isa::VectorScope ascsim_scope{::ascsim::isa::Site::here()}; true)

// The parameters that end most register instructions.
#define ASCSIM_UNDER_PREDICATE vector_bool mask, ::ascsim::tags::Merging mode = MODE_ZEROING, ASCSIM_SITE
#define ASCSIM_VECTOR ::ascsim::isa::AnyVector auto
