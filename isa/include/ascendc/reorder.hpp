// The vector calls that broadcast, number, gather, scatter and transpose.
#pragma once

#include "ascendc/lanes.hpp"

namespace ascsim::ascendc {

struct Broadcast {
  const char* name;
  Strided dst;
  Tensor source;
  int64_t repeats;
};

struct Numbering {
  const char* name;
  Lanes lanes;
  Strided dst;
  ScalarOperand scalar;  // the first number
};

// `packed` is read or written in order, and `table` at the byte offsets.
struct Indexing {
  enum class Kind : uint8_t { Elements, Blocks, Scatter };

  const char* name;
  Kind kind;
  Lanes lanes;
  Strided packed;
  Tensor table;
  Tensor offsets;
  int64_t base = 0;  // is added to each offset
};

struct Compaction {
  const char* name;
  Tensor dst;
  Tensor source;
  Tensor bits;
  int64_t pattern;  // 0 for `bits`
  bool is_counted;
  int64_t count;
  AscendC::GatherMaskParams params;
};

// Of `batches` matrices of rows x cols.
struct Transposition {
  const char* name;
  Tensor dst;
  Tensor source;
  int64_t batches = 1, rows = 16, cols = 16;
};

// The addresses are given, or lie in two tables in UB.
struct BlockTransposition {
  const char* name;
  int64_t element_bytes;
  AscendC::TransDataTo5HDParams params;
  uint32_t dst[16] = {};
  uint32_t source[16] = {};
};

// The two sources, one after the other, become the two results: interleaved, or sorted into even and odd elements.
struct Shuffle {
  const char* name;
  bool interleaves;
  Tensor dst0, dst1, source0, source1;
  int64_t count;  // of each
};

namespace ops {
extern const DefinitionOf<Broadcast> broadcast;
extern const DefinitionOf<Numbering> numbering;
extern const DefinitionOf<Indexing> lookup;
extern const DefinitionOf<Compaction> compaction;
extern const DefinitionOf<Transposition> transposition;
extern const DefinitionOf<BlockTransposition> block_transposition;
extern const DefinitionOf<Shuffle> shuffle;
}  // namespace ops

template <typename T, typename AddressOf>
void transpose_blocks(const AscendC::TransDataTo5HDParams& params, AddressOf address_of, Site site) {
  BlockTransposition call{"TransDataTo5HD", sizeof(T), params};
  for (uint32_t block = 0; block < 16; ++block) {
    call.dst[block] = static_cast<uint32_t>(address_of(true, block));
    call.source[block] = static_cast<uint32_t>(address_of(false, block));
  }
  issue(ops::block_transposition, call, site);
}

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field repeats, const BrcbRepeatParams& params,
          ASCSIM_HERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "ascsim supports Brcb for elements of 16 and 32 bits");
  issue(ascsim_c::ops::broadcast, {"Brcb", {dst, params.dstBlkStride, params.dstRepStride}, src, repeats}, site);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> first, ASCSIM_MASK_AND_REPEATS, ascsim_c::Field block_stride,
                    ascsim_c::Field repeat_stride, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(CreateVecIndex, Numbers, T);
  issue(ascsim_c::ops::numbering,
        {"CreateVecIndex", mask.times(repeats, true), {dst, block_stride, repeat_stride}, ascsim_c::scalar_of(first)},
        site);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> first, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(CreateVecIndex, Numbers, T);
  issue(ascsim_c::ops::numbering, {"CreateVecIndex", ascsim_c::counted(count), {dst}, ascsim_c::scalar_of(first)},
        site);
}

#define ASCSIM_LOOKUP(name, kind, packed, table, guard)                                                                \
  template <typename T>                                                                                                \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base, \
            ASCSIM_MASK_AND_REPEATS, ascsim_c::Field repeat_stride, ASCSIM_HERE) {                                     \
    guard;                                                                                                             \
    issue(ascsim_c::ops::lookup,                                                                                       \
          {#name,                                                                                                      \
           ascsim_c::Indexing::Kind::kind,                                                                             \
           mask.times(repeats, true),                                                                                  \
           {packed, 1, repeat_stride},                                                                                 \
           table,                                                                                                      \
           offsets,                                                                                                    \
           base},                                                                                                      \
          site);                                                                                                       \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base, \
            ascsim_c::Field count, ASCSIM_HERE) {                                                                      \
    guard;                                                                                                             \
    issue(ascsim_c::ops::lookup,                                                                                       \
          {#name, ascsim_c::Indexing::Kind::kind, ascsim_c::counted(count), {packed}, table, offsets, base}, site);    \
  }
ASCSIM_LOOKUP(Gather, Elements, dst, src, ASCSIM_TAKES_ELEMENTS(Gather, Bits, T))
ASCSIM_LOOKUP(Scatter, Scatter, src, dst, ASCSIM_CALL_OF_950(Scatter))
#undef ASCSIM_LOOKUP

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             ascsim_c::Field repeats, const GatherRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::lookup,
        {"Gatherb",
         ascsim_c::Indexing::Kind::Blocks,
         {ascsim_c::Lanes::Form::Bits, true, FULL_MASK, FULL_MASK, repeats},
         {dst, params.dstBlkStride, params.dstRepStride},
         src,
         offsets},
        site);
}

template <typename T, typename U, GatherMaskMode Mode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, bool is_counted,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept, ASCSIM_HERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "ascsim supports GatherMask for elements of 16 and 32 bits");
  kept = 0;
  issue(ascsim_c::ops::compaction, {"GatherMask", dst, src, bits, 0, is_counted, count, params}, site, &kept);
}

template <typename T, GatherMaskMode Mode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool is_counted, uint32_t count,
                const GatherMaskParams& params, uint64_t& kept, ASCSIM_HERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "ascsim supports GatherMask for elements of 16 and 32 bits");
  kept = 0;
  issue(ascsim_c::ops::compaction, {"GatherMask", dst, src, src, pattern, is_counted, count, params}, site, &kept);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_HERE) {
  static_assert(sizeof(T) == 2, "Transpose of one square takes elements of 16 bits");
  issue(ascsim_c::ops::transposition, {"Transpose", dst, src}, site);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*scratch*/,
               const TransposeParamsExt& params, ASCSIM_HERE) {
  ascsim_c::Transposition call{"Transpose", dst, src};
  const int64_t pixels = params.hSize * params.wSize;
  if (params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC)
    call = {call.name, dst, src, params.nSize, params.cSize, pixels};
  if (params.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW)
    call = {call.name, dst, src, params.nSize, pixels, params.cSize};
  issue(ascsim_c::ops::transposition, call, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16],
                    const TransDataTo5HDParams& params, ASCSIM_HERE) {
  ascsim_c::transpose_blocks<T>(
      params, [&](bool is_dst, uint32_t block) { return (is_dst ? dst : src)[block].GetPhyAddr(); }, site);
}

template <typename T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params, ASCSIM_HERE) {
  ascsim_c::transpose_blocks<T>(
      params, [&](bool is_dst, uint32_t block) { return (is_dst ? dst : src)[block]; }, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, ASCSIM_HERE) {
  ascsim_c::transpose_blocks<T>(
      params, [&](bool is_dst, uint32_t block) { return (is_dst ? dst : src).GetValue(block, site); }, site);
}

#define ASCSIM_SHUFFLE(name, interleaves)                                                       \
  template <typename T>                                                                         \
  void name(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0, \
            const LocalTensor<T>& src1, ascsim_c::Field count, ASCSIM_HERE) {                   \
    ASCSIM_CALL_OF_950(name);                                                                   \
    issue(ascsim_c::ops::shuffle, {#name, interleaves, dst0, dst1, src0, src1, count}, site);   \
  }
ASCSIM_SHUFFLE(Interleave, true)
ASCSIM_SHUFFLE(DeInterleave, false)
#undef ASCSIM_SHUFFLE

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, uint32_t count,
                  ASCSIM_HERE) {
  DeInterleave(dst0, dst1, src, src[count / 2], count / 2, site);
}

}  // namespace AscendC
