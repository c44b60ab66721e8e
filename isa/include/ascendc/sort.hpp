// Sorting. A sorted list holds pairs of 8 bytes, largest first: a value, and from byte 4 on its index.
#pragma once

#include "ascendc/reduce.hpp"

namespace AscendC {

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool until_exhausted, uint16_t lists, ascsim_c::Field repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(until_exhausted),
        validBit(lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  int64_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace ascsim::ascendc {

// Of runs of 32. With scratch, these are then merged into one list.
struct Sorting {
  const char* name;
  Tensor dst, values, indices;
  int64_t runs;
  bool is_full = false;
  Tensor scratch = {};
};

struct Merging {
  const char* name;
  Tensor dst;
  Tensor lists[4];
  AscendC::MrgSort4Info info;
};

struct Extraction {
  const char* name;
  Tensor values, indices, sorted;
  int64_t runs;
};

namespace ops {
extern const DefinitionOf<Sorting> sorting;
extern const DefinitionOf<Merging> merging;
extern const DefinitionOf<Extraction> extraction;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
            ascsim_c::Field repeats, ASCSIM_HERE) {
  static_assert(ascsim_c::OneOf<PrimT<T>, half, float>, "Sort32 takes half or float");
  issue(ascsim_c::ops::sorting, {"Sort32", dst, values, indices, repeats}, site);
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& scratch, ascsim_c::Field repeats, ASCSIM_HERE) {
  static_assert(ascsim_c::OneOf<PrimT<T>, half, float>, "Sort takes half or float");
  issue(ascsim_c::ops::sorting, {"Sort", dst, values, indices, repeats, isFullSort, scratch}, site);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info, ASCSIM_HERE) {
  static_assert(ascsim_c::OneOf<PrimT<T>, half, float>, "MrgSort takes half or float");
  issue(ascsim_c::ops::merging, {"MrgSort", dst, {lists.src1, lists.src2, lists.src3, lists.src4}, info}, site);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth, ASCSIM_HERE) {
  auto counts = ascsim_c::result_register<uint64_t>("GetMrgSortResult", ascsim_c::results::kMergedCounts, 0, site);
  for (uint16_t* taken : {&first, &second, &third, &fourth})
    *taken = static_cast<uint16_t>(std::exchange(counts, counts >> 16));
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t* lengths, uint32_t* taken,
             uint16_t valid_bits, ascsim_c::Field repeats, ASCSIM_HERE) {
  MrgSort(dst, lists, {lengths, isExhaustedSuspension, valid_bits, repeats}, site);
  if (!isExhaustedSuspension) return;
  uint16_t counts[MRG_SORT_ELEMENT_LEN] = {};
  GetMrgSortResult(counts[0], counts[1], counts[2], counts[3], site);
  for (const uint16_t count : counts) *taken++ = count;
}

// These chips sort plain values, so there is nothing to put together.
template <typename T>
void Concat(LocalTensor<T>& joined, const LocalTensor<T>& src, const LocalTensor<T>& /*scratch*/, int32_t /*repeats*/) {
  joined = src;
}

template <typename T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             ascsim_c::Field repeats, ASCSIM_HERE) {
  issue(ascsim_c::ops::extraction, {"Extract", values, indices, sorted, repeats}, site);
}

template <typename T>
constexpr uint32_t GetSortLen(uint32_t count) {
  return count * 8 / sizeof(PrimT<T>);
}
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t offset) {
  return GetSortLen<T>(offset);
}

}  // namespace AscendC
