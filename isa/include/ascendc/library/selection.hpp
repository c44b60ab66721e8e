// The advanced calls that choose elements, by a mask or by their rank, and those that make elements up.
#pragma once

#include "ascendc/library/call.hpp"

namespace ascsim::ascendc {

struct Masking {
  enum class Bits : uint8_t { WholeElements, InRows, Unbroken };

  const char* name;
  Scratch scratch;
  Rows shape;
  int64_t mask_pitch;
  Bits bits;
  Tensor dst, mask;
  Term if_set, if_clear;
  float divisor = 1;
};

// A mask with fewer bytes in a row than the source has elements holds bits.
constexpr Masking::Bits bits_of_dropout(uint32_t mode, uint32_t rows, uint32_t cols, uint32_t mask_cols) {
  if (mode == 0 ? mask_cols >= cols : mode <= 2) return Masking::Bits::WholeElements;
  return mode == 3 || (mode == 0 && (rows == 1 || mask_cols * 8 == cols)) ? Masking::Bits::Unbroken
                                                                          : Masking::Bits::InRows;
}

struct Ranking {
  const char* name;
  Scratch scratch;
  Rows shape;
  int64_t kept;
  bool descends;
  Tensor dst, src, dst_indices = {}, src_indices = {};
  bool is_dense = false;  // each row has its own indices, and the results' rows have no padding
  Tensor finished = {};
};

struct Progression {
  const char* name;
  Scratch scratch;
  Tensor dst;
  int64_t count;
  Term first, step;
};

struct RandomWords {
  const char* name;
  Tensor dst;
  Rows shape;  // the counter moves on by a whole pitch for each row, but the rows are stored without gaps
  int64_t rounds;
  uint32_t key[2], counter[4];
};

namespace ops {
extern const DefinitionOf<Masking> masking;
extern const DefinitionOf<Ranking> ranking;
extern const DefinitionOf<Progression> progression;
extern const DefinitionOf<RandomWords> random_words;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
using SelectWithBytesMaskShapeInfo = DropOutShapeInfo;
struct TopKInfo {
  int32_t outter = 1, inner = 0, n = 0;
};
struct PhiloxRandomParams {
  uint32_t stride, row, column;
};
using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];
inline constexpr SortConfig DEFAULT_SORT_CONFIG;
inline constexpr TopKConfig defaultTopKConfig;

// clang-format off
#define ASCSIM_MASKED_BY(bits) {shape.firstAxis, shape.srcLastAxis}, shape.maskLastAxis, bits, dst, mask
ASCSIM_LIBRARY_CALL(DropOut, masking, (typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src), ASCSIM_TENSOR(uint8_t, mask)),
                    (float kept, const DropOutShapeInfo& shape),
                    ASCSIM_MASKED_BY(ascsim_c::bits_of_dropout(dropOutMode, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis)),
                    src, 0, kept)
#define ASCSIM_SELECT(name, clear, set)                                                                               \
  template <typename T, typename U, bool isReuseMask = true>                                                          \
  void name(ASCSIM_TENSOR(T, dst), clear, set, ASCSIM_TENSOR(U, mask), ASCSIM_TENSOR(uint8_t, scratch),               \
            const SelectWithBytesMaskShapeInfo& shape, ASCSIM_IN_LIBRARY) {                                           \
    issue(ascsim_c::ops::masking, {#name, ascsim_c::scratch_in(scratch),                                              \
                                   ASCSIM_MASKED_BY(ascsim_c::Masking::Bits::WholeElements), if_set, if_clear}, site); \
  }
ASCSIM_SELECT(Select, ASCSIM_TENSOR(T, if_clear), PrimT<T> if_set)
ASCSIM_SELECT(Select, PrimT<T> if_clear, ASCSIM_TENSOR(T, if_set))
ASCSIM_SELECT(SelectWithBytesMask, ASCSIM_TENSOR(T, if_clear), PrimT<T> if_set)
ASCSIM_SELECT(SelectWithBytesMask, PrimT<T> if_clear, ASCSIM_TENSOR(T, if_set))
#undef ASCSIM_SELECT
#undef ASCSIM_MASKED_BY

#define ASCSIM_SORTED bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG
ASCSIM_LIBRARY_CALL(Sort, ranking, (typename T, ASCSIM_SORTED), (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)),
                    (uint32_t count), {1, count}, count, config.isDescend, dst, src)
ASCSIM_LIBRARY_CALL(Sort, ranking, (typename T, ASCSIM_SORTED),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(uint32_t, places), ASCSIM_TENSOR(T, src)), (uint32_t count),
                    {1, count}, count, config.isDescend, dst, src, places)
ASCSIM_LIBRARY_CALL(Sort, ranking, (typename T, typename U, ASCSIM_SORTED),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(U, places), ASCSIM_TENSOR(T, src), ASCSIM_TENSOR(U, indices)),
                    (uint32_t count), {1, count}, count, config.isDescend, dst, src, places, indices)
#undef ASCSIM_SORTED
ASCSIM_LIBRARY_CALL(TopK, ranking,
                    (typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
                     TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(int32_t, places), ASCSIM_TENSOR(T, src),
                     ASCSIM_TENSOR(int32_t, indices), ASCSIM_TENSOR(bool, finished)),
                    (int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& shape, bool is_largest = true),
                    {shape.outter, shape.n, shape.inner}, k,
                    config.order == TopKOrder::UNSET ? is_largest : config.order == TopKOrder::LARGEST, dst, src, places,
                    isInitIndex ? ascsim_c::Tensor(indices) : ascsim_c::Tensor{}, mode == TopKMode::TOPK_NSMALL,
                    isHasfinish ? ascsim_c::Tensor(finished) : ascsim_c::Tensor{})

#define ASCSIM_PROGRESSION(name)                                                                                      \
  template <typename T>                                                                                               \
  void name(ASCSIM_TENSOR(T, dst), PrimT<T> first, PrimT<T> step, int32_t count, ASCSIM_IN_LIBRARY) {                 \
    issue(ascsim_c::ops::progression, {#name, {}, dst, count, first, step}, site);                                    \
  }
ASCSIM_PROGRESSION(Arange) ASCSIM_PROGRESSION(ArithProgression)
#undef ASCSIM_PROGRESSION

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(ASCSIM_TENSOR(T, dst), const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& shape, ASCSIM_IN_LIBRARY) {
  static_assert(sizeof(T) == 4, "PhiloxRandom gives elements of 32 bits");
  issue(ascsim_c::ops::random_words, {"PhiloxRandom", dst, {shape.row, shape.column, shape.stride}, Rounds,
                                      {key[0], key[1]}, {counter[0], counter[1], counter[2], counter[3]}}, site);
}
template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(ASCSIM_TENSOR(T, dst), const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count,
                  ASCSIM_IN_LIBRARY) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count}, site);
}
// clang-format on

}  // namespace AscendC
