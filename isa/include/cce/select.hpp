// The CCE intrinsics that compare lanes, and select by the bits.
#pragma once

#include "cce/vector_fields.hpp"

namespace ascsim::isa {

// Integers are compared only for equality, and only into UB.
template <Relation Which, bool IntoUb, typename T>
void issue_comparison(const volatile void* dst, const T* a, const T* b, ScalarOperand scalar,
                      const VectorFields& fields, Site site) {
  ASCSIM_ONLY_ON_A2A3();
  static_assert(OneOf<T, float, half> || (OneOf<T, int32_t> && IntoUb && Which == Relation::Equal),
                "comparisons take float or half; vcmpv_eq and vcmpvs_eq also int32_t");
  const Address bits = IntoUb ? address_in(Space::Ub, dst) : results::kCompareMask;
  issue(ops::vector_compare, {Which, dtype_of<T>(), bits, fields.a(a), fields.b(b), scalar, fields.repeats}, site);
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_COMPARE(relation, into_ub) ascsim::isa::issue_comparison<ascsim::isa::Relation::relation, into_ub, T>
#define ASCSIM_COMPARISONS(suffix, relation)                                                          \
  template <typename T>                                                                               \
  void vcmp_##suffix(const T* a, const T* b, ASCSIM_BINARY_PARAMETERS, ASCSIM_SITE) {                 \
    ASCSIM_COMPARE(relation, false)(nullptr, a, b, {}, {ASCSIM_BINARY_FIELDS}, site);                 \
  }                                                                                                   \
  template <typename T>                                                                               \
  void vcmp_##suffix(const T* a, const T* b, uint64_t packed, ASCSIM_SITE) {                          \
    ASCSIM_COMPARE(relation, false)(nullptr, a, b, {}, ascsim::isa::binary_fields(packed), site);     \
  }                                                                                                   \
  template <typename T>                                                                               \
  void vcmpv_##suffix(void* dst, const T* a, const T* b, ASCSIM_BINARY_PARAMETERS, ASCSIM_SITE) {     \
    ASCSIM_COMPARE(relation, true)(dst, a, b, {}, {ASCSIM_BINARY_FIELDS}, site);                      \
  }                                                                                                   \
  template <typename T>                                                                               \
  void vcmpv_##suffix(void* dst, const T* a, const T* b, uint64_t packed, ASCSIM_SITE) {              \
    ASCSIM_COMPARE(relation, true)(dst, a, b, {}, ascsim::isa::binary_fields(packed), site);          \
  }                                                                                                   \
  template <typename T>                                                                               \
  void vcmpvs_##suffix(void* dst, const T* a, auto b, ASCSIM_UNARY_PARAMETERS, ASCSIM_SITE) {         \
    const auto scalar = ascsim::isa::scalar_operand(static_cast<T>(b));                               \
    ASCSIM_COMPARE(relation, true)(dst, a, nullptr, scalar, {ASCSIM_UNARY_FIELDS}, site);             \
  }                                                                                                   \
  template <typename T>                                                                               \
  void vcmpvs_##suffix(void* dst, const T* a, auto b, uint64_t packed, ASCSIM_SITE) {                 \
    const auto scalar = ascsim::isa::scalar_operand(static_cast<T>(b));                               \
    ASCSIM_COMPARE(relation, true)(dst, a, nullptr, scalar, ascsim::isa::unary_fields(packed), site); \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_COMPARISONS(eq, Equal)
ASCSIM_COMPARISONS(ne, NotEqual)
ASCSIM_COMPARISONS(lt, Less)
ASCSIM_COMPARISONS(le, LessOrEqual)
ASCSIM_COMPARISONS(gt, Greater)
ASCSIM_COMPARISONS(ge, GreaterOrEqual)

#undef ASCSIM_COMPARISONS
#undef ASCSIM_COMPARE

// The mode is a number, or a library's own enumeration of them.
template <typename T, typename Mode = int>
void vsel(T* dst, const T* a, const void* b, ASCSIM_BINARY_PARAMETERS, Mode mode = {}, ASCSIM_SITE) {
  ASCSIM_TAKES(vsel, float, half);
  const VectorFields fields{ASCSIM_BINARY_FIELDS};
  issue(ops::vector_select,
        {static_cast<VectorSelect::Mode>(mode), dtype_of<T>(), fields.dst(dst), fields.a(a), fields.b(b), repeats},
        site);
}

template <int = 0>
void set_cmpmask(const void* source, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_A2A3();
  issue(ascsim::isa::ops::compare_mask_move, {address_in(ascsim::isa::Space::Ub, source), true}, site);
}

template <int = 0>
void get_cmpmask(void* dst, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_A2A3();
  issue(ascsim::isa::ops::compare_mask_move, {address_in(ascsim::isa::Space::Ub, dst), false}, site);
}
