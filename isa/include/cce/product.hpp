// The CCE intrinsics of the cube. `mode` is on A2/A3 whether K is aligned to 16, and on the 950 whether GEMV is off.
#pragma once

#include "ascsim/machine/product.hpp"
#include "cce/cube_fields.hpp"

namespace ascsim::isa {

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 2201
inline constexpr Architecture kCubeOfTarget = Architecture::A5;
#else
inline constexpr Architecture kCubeOfTarget = Architecture::A2A3;
#endif

template <DType Left, DType Right, DType Sum, bool IsScaled>
void multiply_on_cube(const volatile void* c, const volatile void* a, const volatile void* b, uint64_t bias, int64_t m,
                      int64_t k, int64_t n, int unit_flag, bool mode, bool from_bias, bool from_zero, Site site) {
  static_assert(IsScaled ? kCubeOfTarget == Architecture::A5 && cube_multiplies_scaled(Left, Right, Sum)
                         : cube_multiplies(Left, Right, Sum, kCubeOfTarget),
                "the cube of this chip does not multiply these types");
  constexpr bool kOnA5 = kCubeOfTarget == Architecture::A5;
  const SumStart start = from_zero ? SumStart::Zero : from_bias ? SumStart::Bias : SumStart::Accumulator;
  issue(ops::cube_product,
        {address_in(Space::L0c, c), address_in(Space::L0a, a), address_in(Space::L0b, b),
         address_in(Space::Bias, start == SumStart::Bias ? bias : 0), m, k, n, Left, Right, start,
         static_cast<UnitFlag>(unit_flag), mode && !kOnA5, mode && kOnA5, IsScaled},
        site);
}

// The bias's address rides above the 32 bits of the sum's. The top four bits say where a placed array lies.
inline uint64_t bias_packed_in(const volatile void* c) { return reinterpret_cast<uintptr_t>(c) << 4 >> 36; }

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MAD(name, ...)                            \
  template <typename Sum, typename Left, typename Right> \
  void name(Sum* c, Left* a, Right* b, __VA_ARGS__, ASCSIM_SITE)

// Without an argument of its own, the bias's address is the upper half of `c`.
#define ASCSIM_MADS(name, a_type, b_type, is_scaled)                                                                  \
  ASCSIM_MAD(name, uint64_t bias, int64_t m, int64_t k, int64_t n, int unit_flag, bool mode, bool from_bias,          \
             bool from_zero) {                                                                                        \
    using namespace ascsim::isa;                                                                                      \
    multiply_on_cube<a_type, b_type, dtype_of<Sum>(), is_scaled>(c, a, b, bias, m, k, n, unit_flag, mode, from_bias,  \
                                                                 from_zero, site);                                    \
  }                                                                                                                   \
  ASCSIM_MAD(name, int64_t m, int64_t k, int64_t n, int unit_flag, bool mode, bool from_bias, bool from_zero) {       \
    name(c, a, b, ascsim::isa::bias_packed_in(c), m, k, n, unit_flag, mode, from_bias, from_zero, site);              \
  }                                                                                                                   \
  ASCSIM_MAD(name, uint64_t config) {                                                                                 \
    const auto bits = [=](int first, int width) {                                                                     \
      return static_cast<int>(ascsim::isa::packed_bits(config, first, width));                                        \
    };                                                                                                                \
    name(c, a, b, bits(0, 12), bits(12, 12), bits(24, 12), bits(55, 2), bits(61, 1), bits(62, 1), bits(63, 1), site); \
  }                                                                                                                   \
  ASCSIM_MAD(name, int64_t m, int64_t k, int64_t n, int /*feature_offset*/, int /*mask_offset*/, int unit_flag,       \
             bool mode, bool /*offsets_weights*/, bool from_bias, bool from_zero) {                                   \
    ASCSIM_ONLY_ON_A2A3();                                                                                            \
    name(c, a, b, m, k, n, unit_flag, mode, from_bias, from_zero, site);                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_MADS(mad, dtype_of<Left>(), dtype_of<Right>(), false)
ASCSIM_MADS(mad_s4, DType::I4, DType::I4, false)
ASCSIM_MADS(mad_mx, dtype_of<Left>(), dtype_of<Right>(), true)

#undef ASCSIM_MADS
#undef ASCSIM_MAD

ASCSIM_NOT_MODELLED(mad_sp, "sparse products")
