// The CCE vector intrinsics that reduce or compact, and the registers in which they leave results.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/reduction.hpp"
#include "ascsim/machine/registers.hpp"
#include "cce/generation.hpp"

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// The rest are a further parameter, which `result` may use.
#define ASCSIM_REDUCTION(name, opcode, group, result, ...)                                                             \
  template <typename T>                                                                                                \
  void name(T* dst, T* src, int64_t repeats, int64_t dst_stride, int64_t block_stride, int64_t repeat_stride,          \
            __VA_ARGS__ __VA_OPT__(, ) ASCSIM_SITE) {                                                                  \
    using namespace ascsim::isa;                                                                                       \
    using enum VectorReduction::Result;                                                                                \
    ASCSIM_ONLY_ON_A2A3();                                                                                             \
    static_assert(OneOf<T, half, float>, #name " takes half or float");                                                \
    issue(ops::vector_reduction,                                                                                       \
          {VectorOpcode::opcode, VectorReduction::Group::group, dtype_of<T>(), address_in(Space::Ub, dst), dst_stride, \
           VectorOperand{address_in(Space::Ub, src), block_stride, repeat_stride}, repeats,                            \
           static_cast<VectorReduction::Result>(result)},                                                              \
          site);                                                                                                       \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
ASCSIM_REDUCTION(vcadd, Add, Repeat, accumulates ? Total : Value, bool accumulates)
ASCSIM_REDUCTION(vcmax, Max, Repeat, order, Order_t order)
ASCSIM_REDUCTION(vcmin, Min, Repeat, order, Order_t order)
ASCSIM_REDUCTION(vcgadd, Add, Block, Value)
ASCSIM_REDUCTION(vcgmax, Max, Block, Value)
ASCSIM_REDUCTION(vcgmin, Min, Block, Value)
ASCSIM_REDUCTION(vcpadd, Add, Pair, Value)
// NOLINTEND(bugprone-macro-parentheses)
#undef ASCSIM_REDUCTION

// The pattern may be a pto::MaskPattern.
template <typename T, typename Pattern>
void vreducev2(T* dst, T* src, const void* bits, int64_t repeats, int64_t block_stride, Pattern pattern,
               int64_t repeat_stride, int64_t bits_stride, ASCSIM_SITE) {
  using namespace ascsim::isa;
  ASCSIM_ONLY_ON_A2A3();
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "vreducev2 takes elements of 16 or 32 bits");
  issue(ops::vector_compaction,
        {dtype_of<T>(), address_in(Space::Ub, dst),
         VectorOperand{address_in(Space::Ub, src), block_stride, repeat_stride}, static_cast<int64_t>(pattern), repeats,
         address_in(Space::Ub, bits), bits_stride},
        site);
}

// The result is packed whatever its strides say.
template <typename T>
void vreduce(T* dst, T* src, const void* bits, int64_t repeats, int64_t /*dst_block_stride*/, int64_t block_stride,
             int64_t pattern, int64_t /*dst_repeat_stride*/, int64_t repeat_stride, int64_t bits_stride, ASCSIM_SITE) {
  using namespace ascsim::isa;
  ASCSIM_ONLY_ON_A2A3();
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "vreduce takes elements of 16 or 32 bits");
  issue(ops::vector_compaction,
        {dtype_of<T>(), address_in(Space::Ub, dst),
         VectorOperand{address_in(Space::Ub, src), block_stride, repeat_stride}, pattern, repeats,
         address_in(Space::Ub, bits), bits_stride, true},
        site);
}

#define ASCSIM_RESULT_REGISTER(name, address)                         \
  template <int = 0>                                                  \
  int64_t name(ASCSIM_SITE) {                                         \
    using namespace ascsim::isa;                                      \
    ASCSIM_ONLY_ON_A2A3();                                            \
    int64_t value = 0;                                                \
    issue(ops::name, {results::address, sizeof value}, site, &value); \
    return value;                                                     \
  }

ASCSIM_RESULT_REGISTER(get_acc_val, kSum)
ASCSIM_RESULT_REGISTER(get_max_min_cnt, kExtreme)  // the value, and from bit 32 on its place among all repeats
ASCSIM_RESULT_REGISTER(get_rsvd_cnt, kKeptCount)
#undef ASCSIM_RESULT_REGISTER
