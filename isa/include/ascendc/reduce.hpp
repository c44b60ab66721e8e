// Sums and extremes: of pairs, blocks and repeats, and of a whole tensor.
#pragma once

#include "ascendc/lanes.hpp"
#include "ascsim/machine/reduction.hpp"
#include "ascsim/machine/registers.hpp"

namespace ascsim::ascendc {

struct GroupReduction {
  const char* name;
  AscendC::ReduceType operation;
  VectorReduction::Group group;
  AscendC::ReduceOrder order;
  Lanes lanes;
  Tensor dst;
  int64_t dst_stride;
  Strided source;
};

struct WholeReduction {
  const char* name;
  AscendC::ReduceType operation;
  Lanes lanes;
  Tensor dst;
  Strided source;
  Tensor scratch;
  bool finds_index;
  int event_id;  // for its flags to and from the scalar unit
};

namespace ops {
extern const DefinitionOf<GroupReduction> group_reduction;
extern const DefinitionOf<WholeReduction> whole_reduction;
}  // namespace ops

// One that the kernel's TPipe has given to nobody, for any flag of the scalar unit.
int spare_scalar_event();

template <typename T>
T result_register(const char* name, Address which, int64_t offset, Site site) {
  T value{};
  issue(ops::element,
        {name, {}, {.space = Space::Results, .address = static_cast<uint32_t>(which.offset + offset)}, sizeof value},
        site, &value);
  return value;
}

}  // namespace ascsim::ascendc

namespace AscendC {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_REPEATS_AND_MASK ascsim_c::Field repeats, const ascsim_c::Mask &mask
#define ASCSIM_REDUCE_STRIDES ascsim_c::Field dst_stride, ascsim_c::Field block_stride, ascsim_c::Field repeat_stride
#define ASCSIM_REDUCE(name, operation, group, order) \
  ASCSIM_TAKES_ELEMENTS(name, Quotients, T);         \
  issue(ascsim_c::ops::group_reduction,              \
        {#name,                                      \
         operation,                                  \
         ascsim_c::VectorReduction::Group::group,    \
         order,                                      \
         ASCSIM_MASKED,                              \
         dst,                                        \
         dst_stride,                                 \
         {src, block_stride, repeat_stride}},        \
        site)

#define ASCSIM_REDUCTION(name, group)                                                                             \
  template <ReduceType Operation, typename T, typename U = T, bool isSetMask = true>                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ASCSIM_MASK_AND_REPEATS, ASCSIM_REDUCE_STRIDES, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_HERE) {                                    \
    static_assert(std::is_same_v<T, U>, "ascsim does not support a reduction into a wider type");                 \
    ASCSIM_REDUCE(name, Operation, group, order);                                                                 \
  }
#define ASCSIM_OLDER_REDUCTION(name, operation, group, first_parameters)                                            \
  template <typename T, bool isSetMask = true>                                                                      \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_##first_parameters, ASCSIM_REDUCE_STRIDES, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_HERE) {                                      \
    ASCSIM_REDUCE(name, ReduceType::operation, group, order);                                                       \
  }

#define ASCSIM_WHOLE_REDUCTION(name, operation)                                                              \
  template <typename T>                                                                                      \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,             \
            ASCSIM_MASK_AND_REPEATS, ascsim_c::Field repeat_stride, bool finds_index = false, ASCSIM_HERE) { \
    ASCSIM_TAKES_ELEMENTS(name, Quotients, T);                                                               \
    issue(ascsim_c::ops::whole_reduction,                                                                    \
          {#name,                                                                                            \
           ReduceType::operation,                                                                            \
           mask.times(repeats, true),                                                                        \
           dst,                                                                                              \
           {src, 1, repeat_stride},                                                                          \
           scratch,                                                                                          \
           finds_index,                                                                                      \
           ascsim_c::spare_scalar_event()},                                                                  \
          site);                                                                                             \
  }                                                                                                          \
  template <typename T, bool isSetMask = true>                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,             \
            ascsim_c::Field count, bool finds_index = false, ASCSIM_HERE) {                                  \
    ASCSIM_TAKES_ELEMENTS(name, Quotients, T);                                                               \
    issue(ascsim_c::ops::whole_reduction,                                                                    \
          {#name,                                                                                            \
           ReduceType::operation,                                                                            \
           ascsim_c::counted(count, isSetMask),                                                              \
           dst,                                                                                              \
           {src},                                                                                            \
           scratch,                                                                                          \
           finds_index,                                                                                      \
           ascsim_c::spare_scalar_event()},                                                                  \
          site);                                                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_REDUCTION(ReduceRepeat, Repeat)
ASCSIM_REDUCTION(ReduceDataBlock, Block)
ASCSIM_REDUCTION(ReducePairElem, Pair)
ASCSIM_OLDER_REDUCTION(WholeReduceSum, SUM, Repeat, MASK_AND_REPEATS)
ASCSIM_OLDER_REDUCTION(WholeReduceMax, MAX, Repeat, MASK_AND_REPEATS)
ASCSIM_OLDER_REDUCTION(WholeReduceMin, MIN, Repeat, MASK_AND_REPEATS)
ASCSIM_OLDER_REDUCTION(BlockReduceSum, SUM, Block, REPEATS_AND_MASK)
ASCSIM_OLDER_REDUCTION(BlockReduceMax, MAX, Block, REPEATS_AND_MASK)
ASCSIM_OLDER_REDUCTION(BlockReduceMin, MIN, Block, REPEATS_AND_MASK)
ASCSIM_OLDER_REDUCTION(PairReduceSum, SUM, Pair, REPEATS_AND_MASK)
ASCSIM_WHOLE_REDUCTION(ReduceSum, SUM)
ASCSIM_WHOLE_REDUCTION(ReduceMax, MAX)
ASCSIM_WHOLE_REDUCTION(ReduceMin, MIN)

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_REPEATS_AND_MASK,
                     ascsim_c::Field /*dst_block_stride*/, ascsim_c::Field block_stride, ascsim_c::Field dst_stride,
                     ascsim_c::Field repeat_stride, ASCSIM_HERE) {
  ASCSIM_REDUCE(RepeatReduceSum, ReduceType::SUM, Repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

#undef ASCSIM_WHOLE_REDUCTION
#undef ASCSIM_OLDER_REDUCTION
#undef ASCSIM_REDUCTION
#undef ASCSIM_REDUCE
#undef ASCSIM_REDUCE_STRIDES
#undef ASCSIM_REPEATS_AND_MASK

// An index comes as the bits of a T.
#define ASCSIM_RESULT_READERS(of_sum, of_extreme)                                            \
  template <typename T>                                                                      \
  T of_sum(ASCSIM_HERE) {                                                                    \
    return ascsim_c::result_register<T>(#of_sum, ascsim_c::results::kSum, 0, site);          \
  }                                                                                          \
  template <typename T>                                                                      \
  void of_extreme(T& value, ASCSIM_HERE) {                                                   \
    value = ascsim_c::result_register<T>(#of_extreme, ascsim_c::results::kExtreme, 0, site); \
  }                                                                                          \
  template <typename T>                                                                      \
  void of_extreme(T& value, T& index, ASCSIM_HERE) {                                         \
    of_extreme(value, site);                                                                 \
    index = ascsim_c::result_register<T>(#of_extreme, ascsim_c::results::kExtreme, 4, site); \
  }
ASCSIM_RESULT_READERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
ASCSIM_RESULT_READERS(GetAccVal, GetReduceMaxMinCount)
#undef ASCSIM_RESULT_READERS

}  // namespace AscendC
