// The constants, element types and traits that all of Ascend C shares.
#pragma once

#include <tuple>
#include <utility>

#include "ascsim/cce.hpp"
#include "ascsim/elements.hpp"
#include "ascsim/machine/address.hpp"
#include "ascsim/tile_operand.hpp"

// As a call's last parameter, gives it the line of its caller.
#define ASCSIM_HERE ::ascsim::isa::Site site = ::ascsim::isa::Site::ascend_c()

// The first statement of a template that one generation has.
#define ASCSIM_CALL_OF_950(name) \
  static_assert(::ascsim::ascendc::kOn950 || sizeof(__func__) == 0, "only the 950 has this form of " #name)
#define ASCSIM_CALL_OF_A2A3(name) \
  static_assert(!::ascsim::ascendc::kOn950 || sizeof(__func__) == 0, "only A2/A3 has this form of " #name)

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;
using __fp8e4m3 = float8_e4m3_t;      // NOLINT(bugprone-reserved-identifier): the names are the vendor's
using __fp8e5m2 = float8_e5m2_t;      // NOLINT(bugprone-reserved-identifier)
using __fp4e2m1x2 = float4_e2m1x2_t;  // NOLINT(bugprone-reserved-identifier)
using __fp4e1m2x2 = float4_e1m2x2_t;  // NOLINT(bugprone-reserved-identifier)
// In L0A or L0B, these make Mmad an MX product.
struct mx_fp8_e4m3_t : float8_e4m3_t {};
struct mx_fp8_e5m2_t : float8_e5m2_t {};

namespace ascsim::ascendc {

using namespace isa;

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 2201
inline constexpr bool kOn950 = true;
#else
inline constexpr bool kOn950 = false;
#endif

// A count, a length or a stride. The vendor's are narrow; ours keep what was passed, so that a cut can be reported.
struct Field {
  template <typename Number>
    requires std::is_convertible_v<Number, int64_t>
  constexpr Field(Number number) : value(static_cast<int64_t>(number)) {}
  constexpr operator int64_t() const { return value; }

  int64_t value;
};

// A type that only moves may be any: it counts as the unsigned one of its size.
template <typename T>
consteval DType stored_type() {
  if constexpr (std::is_integral_v<T> || Real<T> || requires { T::kFormat; }) {
    return dtype_of<T>();
  } else {
    static_assert(sizeof(T) <= 8 && __builtin_popcount(sizeof(T)) == 1, "an element has 1, 2, 4 or 8 bytes");
    return static_cast<DType>(2 * __builtin_ctz(sizeof(T)) + 1);
  }
}

constexpr bool has_4_bits(DType type) { return type == DType::I4 || type >= DType::F4E2M1; }

template <typename T>
constexpr uint64_t bytes_of(uint64_t elements) {
  if constexpr (requires { T::kFormat; }) return has_4_bits(T::kFormat) ? elements / 2 : elements;
  return elements * sizeof(T);
}

template <typename T>
ScalarOperand scalar_of(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  ScalarOperand scalar{0, true};
  __builtin_memcpy(&scalar.bits, &value, sizeof value);
  return scalar;
}

}  // namespace ascsim::ascendc

namespace AscendC {

namespace ascsim_c = ::ascsim::ascendc;

struct int4b_t {
  static constexpr ascsim_c::DType kFormat = ascsim_c::DType::I4;

  int4b_t() = default;
  constexpr int4b_t(int value) : storage(static_cast<uint8_t>(value & 0xf)) {}
  constexpr explicit operator int() const { return (storage ^ 8) - 8; }

  uint8_t storage;
};

namespace Std {
using namespace ::std;

template <auto Value>
using Int = ::std::integral_constant<size_t, static_cast<size_t>(Value)>;
template <typename T, typename... Choices>
inline constexpr bool is_one_of_v = (::std::is_same_v<T, Choices> || ...);
template <typename T>
inline constexpr bool is_tuple_v = requires { ::std::tuple_size<::std::remove_cvref_t<T>>::value; };
template <typename T>
using is_tuple = ::std::bool_constant<is_tuple_v<T>>;

template <typename T, typename U>
constexpr auto min(const T& a, const U& b) {
  return b < a ? b : a;
}
template <typename T, typename U>
constexpr auto max(const T& a, const U& b) {
  return a < b ? b : a;
}
template <typename T, typename U>
constexpr auto ceil_division(const T& value, const U& step) {
  return (value + step - 1) / step;
}
template <typename T, typename U>
constexpr auto ceil_align(const T& value, const U& step) {
  return ceil_division(value, step) * step;
}
}  // namespace Std

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;
template <bool Condition, typename T, typename U>
using Conditional = std::conditional<Condition, T, U>;
template <typename T, typename... Choices>
constexpr bool SupportType() {
  return (std::is_same_v<T, Choices> || ...);
}

template <typename T>
struct TensorTrait {
  using LiteType = T;
};
template <typename T>
struct PrimitiveOf : std::type_identity<T> {};
template <typename T>
struct PrimitiveOf<TensorTrait<T>> : std::type_identity<T> {};
template <typename T>
using PrimT = typename PrimitiveOf<T>::type;

// As templates, these yield to a user's function of the same name.
template <int = 0>
constexpr uint32_t DivCeil(uint32_t value, uint32_t step) {
  return (value + step - 1) / step;
}
template <int = 0>
constexpr uint32_t Ceil(uint32_t value, uint32_t step) {
  return DivCeil(value, step);
}
template <int = 0>
constexpr uint32_t AlignUp(uint32_t value, uint32_t step) {
  return DivCeil(value, step) * step;
}
template <int = 0>
constexpr int32_t CeilDivision(int32_t value, int32_t step) {
  return step == 0 ? 0 : (value + step - 1) / step;
}

inline constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512, ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint16_t ONE_BLK_SIZE = 32, ONE_BLOCK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256, VECTOR_REG_WIDTH = 256;
inline constexpr int32_t DEFAULT_C0_SIZE = 32, DEFAULT_BLOCK_SIZE = 256, DEFAULT_BLK_NUM = 8, MAX_REPEAT_TIMES = 255;
inline constexpr uint8_t DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4,
                         ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2, DEFAULT_DATA_COPY_NBURST = 1,
                         DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr int32_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8, B16_DATA_NUM_PER_REPEAT = 128,
                         B32_DATA_NUM_PER_REPEAT = 64, FULL_MASK_LEN = 128, HALF_MASK_LEN = 64,
                         BRCB_BROADCAST_NUMBER = 8;
inline constexpr int32_t K_MAX_DIM = 8, PAD_SIZE = 4, MRG_SORT_ELEMENT_LEN = 4, NCHW_CONV_ADDR_LIST_SIZE = 16,
                         VDEQ_TENSOR_SIZE = 16, CACHE_LINE_SIZE = 64;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0}, MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {};
inline constexpr uint32_t TOTAL_UB_SIZE = (ascsim_c::kOn950 ? 248 : 192) << 10, TMP_UB_SIZE = 8 << 10,
                          TOTAL_VEC_LOCAL_SIZE = (ascsim_c::kOn950 ? 248 : 184) << 10,
                          TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
inline constexpr uint32_t TOTAL_L1_SIZE = (512 << 10) - (ascsim_c::kOn950 ? 0 : 256), TOTAL_L0A_SIZE = 64 << 10,
                          TOTAL_L0B_SIZE = 64 << 10, TOTAL_L0C_SIZE = (ascsim_c::kOn950 ? 256 : 128) << 10;
inline constexpr size_t RESERVED_WORKSPACE = 16 << 20;

}  // namespace AscendC

using AscendC::int4b_t;

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif
