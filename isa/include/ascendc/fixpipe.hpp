// The calls that take sums out of L0C.
#pragma once

#include "ascendc/copy.hpp"
#include "ascendc/cube_params.hpp"

namespace ascsim::ascendc {

struct Drain {
  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  FixPipeMove move;          // but for its addresses and types
  bool counts_nz_in_blocks;  // or else in elements
  // Fixpipe writes the registers of what follows by itself, where DataCopy leaves that to the kernel.
  bool prepares = false;
  uint64_t scale = 0;
  int64_t matrices = 1, source_matrix_stride = 0, dst_matrix_stride = 0, row_step = 1;
  Tensor scales = {};  // in L1, one for each column
  bool waits_for_pipe = true;
};

namespace ops {
extern const DefinitionOf<Drain> drain;
}  // namespace ops

constexpr Layout layout_of(AscendC::CO2Layout format) {
  return format == AscendC::CO2Layout::NZ          ? Layout::Nz
         : format == AscendC::CO2Layout::ROW_MAJOR ? Layout::Nd
                                                   : Layout::Dn;
}

template <typename Params>
FixPipeMove move_of(const Params& params, Layout layout, int64_t relu, bool halves_strips) {
  return {.cols = params.nSize,
          .rows = params.mSize,
          .to_stride = params.dstStride,
          .from_stride = params.srcStride,
          .layout = layout,
          .mode = params.quantPre,
          .relu = static_cast<FixPipeRelu>(relu),
          .unit_flag = static_cast<UnitFlag>(params.unitFlag),
          .halves_strips = halves_strips};
}

inline Drain drain_of(GlobalPointer global, const CopyEnds& ends, const AscendC::FixpipeParamsV220& params,
                      AscendC::CO2Layout format) {
  return {"Fixpipe",
          global,
          ends,
          move_of(params, layout_of(format), params.reluEn ? 1 : 0, params.isChannelSplit),
          true,
          true,
          static_cast<uint64_t>(params.deqScalar),
          params.ndNum,
          params.srcNdStride,
          params.dstNdStride};
}

template <AscendC::CO2Layout Format>
Drain drain_of(GlobalPointer global, CopyEnds ends, const AscendC::FixpipeParamsArch3510<Format>& params,
               AscendC::CO2Layout /*format*/) {
  ASCSIM_CALL_OF_950(Fixpipe);
  ends.partner = params.subBlockId ? Owner::Vector1 : Owner::Vector0;
  Drain drain{"Fixpipe",
              global,
              ends,
              move_of(params, layout_of(Format), params.reluEn ? 1 : 0, params.isChannelSplit),
              false,
              true,
              static_cast<uint64_t>(params.deqScalar)};
  drain.move.split = static_cast<FixPipeSplit>(params.dualDstCtl);
  if constexpr (Format == AscendC::CO2Layout::COLUMN_MAJOR) {
    drain.matrices = params.params.dnNum;
    drain.source_matrix_stride = params.params.srcNzMatrixStride;
    drain.dst_matrix_stride = params.params.dstDnMatrixStride;
    drain.row_step = params.params.srcNzC0Stride;
  } else {
    drain.matrices = params.params.ndNum;
    drain.source_matrix_stride = params.params.srcNdStride;
    drain.dst_matrix_stride = params.params.dstNdStride;
  }
  return drain;
}

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename T, typename U, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class To,
          typename Params = FixpipeParamsV220>
void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const Params& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::drain, ascsim_c::drain_of(ascsim_c::global_of(dst, src), {dst, src}, params, Config.format),
        site);
}

template <typename T, typename U, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class To,
          typename Params = FixpipeParamsV220>
void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales, const Params& params,
             ASCSIM_HERE) {
  ascsim_c::Drain drain = ascsim_c::drain_of(ascsim_c::global_of(dst, src), {dst, src}, params, Config.format);
  drain.scales = scales;
  issue(ascsim_c::ops::drain, drain, site);
}

template <typename T, typename U, template <typename> class To, typename Params>
  requires std::is_same_v<Params, DataCopyCO12DstParams>
void DataCopy(const To<T>& dst, const LocalTensor<U>& src, const Params& params, ASCSIM_HERE) {
  ascsim_c::FixPipeMove move = ascsim_c::move_of(params, params.nz2ndEn ? ascsim_c::Layout::Nd : ascsim_c::Layout::Nz,
                                                 params.reluPre, params.channelSplit);
  move.uses_later_stages = params.clipReluPre != 0 || params.eltWiseOp != 0;
  issue(ascsim_c::ops::drain, {ASCSIM_ENDS(DataCopy), move, true}, site);
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride, ASCSIM_HERE) {
  using namespace ascsim_c::nd_parameters;
  write_register(ascsim_c::Register::NdParameters,
                 kMatrices.holding(matrices) | kFromStride.holding(src_stride) | kToStride.holding(dst_stride), site);
}

inline void SetFixpipePreQuantFlag(uint64_t scale, ASCSIM_HERE) {
  write_register(ascsim_c::Register::QuantScalar, scale, site);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool /*has_unit_flag*/ = false, ASCSIM_HERE) {
  static_assert(!setRelu, "ascsim does not support FixPipe's ReLU by column");
  write_register(ascsim_c::Register::FixPipeTables,
                 ascsim_c::kScaleTable.holding(scales.address_.bufferAddr / ascsim_c::kScaleTableUnit), site);
}

// A copy that would use the slopes is refused.
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*slopes*/, const LocalTensor<T>& scales, bool has_unit_flag = false,
                      ASCSIM_HERE) {
  SetFixPipeConfig(scales, has_unit_flag, site);
}

}  // namespace AscendC
