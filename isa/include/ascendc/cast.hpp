// The vector calls that change the element type.
#pragma once

#include "ascendc/lanes.hpp"
#include "ascsim/machine/registers.hpp"

namespace ascsim::ascendc {

struct TypeChange {
  const char* name;
  AscendC::RoundMode mode;
  Lanes lanes;
  Strided dst;
  Strided source;
};

// By Register::DequantScale: int16 to bytes, or int32 to half. With a second source, of the ReLU of their sum.
struct Dequantisation {
  const char* name;
  Lanes lanes;
  Strided dst;
  Strided a;
  Source b = {};
  bool is_by_table = false;
  bool to_upper_halves = false;
};

namespace ops {
extern const DefinitionOf<TypeChange> conversion;
extern const DefinitionOf<Dequantisation> dequantisation;
}  // namespace ops

inline uint64_t dequantisation_word(float scale, int16_t offset, bool is_signed) {
  return bits_of(scale) | BitField{37, 9}.holding(static_cast<uint64_t>(offset)) |
         BitField{46}.holding(is_signed ? 1 : 0);
}

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, ASCSIM_MASK_AND_REPEATS,
          const UnaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::conversion,
        {"Cast",
         mode,
         ASCSIM_MASKED,
         {dst, params.dstBlkStride, params.dstRepStride},
         {src, params.srcBlkStride, params.srcRepStride}},
        site);
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, ascsim_c::Field count, ASCSIM_HERE) {
  issue(ascsim_c::ops::conversion, {"Cast", mode, ascsim_c::counted(count), {dst}, {src}}, site);
}

template <typename T, RoundMode Mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(Truncate);
  issue(ascsim_c::ops::conversion, {"Truncate", Mode, ascsim_c::counted(count), {dst}, {src}}, site);
}

#define ASCSIM_DEQUANTISING(name)                                                                                  \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>            \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ASCSIM_MASK_AND_REPEATS,                         \
            const UnaryRepeatParams& params, ASCSIM_HERE) {                                                        \
    issue(ascsim_c::ops::dequantisation,                                                                           \
          {#name,                                                                                                  \
           ASCSIM_MASKED,                                                                                          \
           {dst, params.dstBlkStride, params.dstRepStride},                                                        \
           {src, params.srcBlkStride, params.srcRepStride},                                                        \
           {},                                                                                                     \
           isVecDeq,                                                                                               \
           halfBlock},                                                                                             \
          site);                                                                                                   \
  }                                                                                                                \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim_c::Field count, ASCSIM_HERE) {            \
    issue(ascsim_c::ops::dequantisation, {#name, ascsim_c::counted(count), {dst}, {src}, {}, isVecDeq, halfBlock}, \
          site);                                                                                                   \
  }
ASCSIM_DEQUANTISING(CastDequant)
ASCSIM_DEQUANTISING(CastDeq)
#undef ASCSIM_DEQUANTISING

template <bool isSetMask = true>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::dequantisation,
        {"AddDeqRelu",
         ASCSIM_MASKED,
         {dst, params.dstBlkStride, params.dstRepStride},
         {src0, params.src0BlkStride, params.src0RepStride},
         ascsim_c::source_of(src1, params.src1BlkStride, params.src1RepStride)},
        site);
}

inline void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                       ascsim_c::Field count, ASCSIM_HERE) {
  issue(ascsim_c::ops::dequantisation,
        {"AddDeqRelu", ascsim_c::counted(count), {dst}, {src0}, ascsim_c::source_of(src1)}, site);
}

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* are_signed) {
    for (int lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
      vdeqScale[lane] = scales[lane];
      vdeqOffset[lane] = offsets[lane];
      vdeqSignMode[lane] = are_signed[lane];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale, ASCSIM_HERE) {
  write_register(ascsim_c::Register::DequantScale, scale.bits(), site);
}

inline void SetDeqScale(float scale, int16_t offset, bool is_signed, ASCSIM_HERE) {
  write_register(ascsim_c::Register::DequantScale, ascsim_c::dequantisation_word(scale, offset, is_signed), site);
}

template <typename T>
void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info, ASCSIM_HERE) {
  for (uint32_t lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane)
    table.SetValue(lane,
                   ascsim_c::dequantisation_word(info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]),
                   site);
  write_register(ascsim_c::Register::DequantScale, table.address_.bufferAddr / ONE_BLK_SIZE, site);
}

}  // namespace AscendC
