// Making MX data in UB: TQUANT, and the TMOV that puts its exponents into fractals.
#pragma once

#include "ascsim/cube/scales.hpp"

namespace ascsim::isa {

// The result has the source's pitch, whatever its own shape. Exponents of one row take the groups of all rows in a run.
struct GroupQuantisation {
  TileOperand dst;
  TileOperand src;
  TileOperand exponents;
  TileOperand maxima;
  TileOperand factors;
  DType format = DType::F8E4M3;
  bool rounds_scale_up = false;  // the NV algorithm
};

constexpr void check(Rules& rules, const GroupQuantisation& call) {
  rules.require_plain(call.dst, call.src, call.exponents, call.maxima, call.factors);
  rules.require_elements(call.src);
  rules.require(call.format == DType::F8E4M3 || call.src.type != DType::F32, "makes fp4 of half or bfloat16_t only",
                call.src);
  rules.require(call.src.cols % 32 == 0, "in ascsim needs a source whose capacity is whole groups of 32 columns",
                call.src);
  rules.require_elements(call.dst, {0, types::kOf<int8_t, uint8_t> | types::set_of(call.format)});
  rules.require_elements(call.exponents, {0, types::kScales});
  rules.require_same_elements(call.src, call.maxima, call.factors);
}

struct ScaleBanding {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp;
};

constexpr void check(Rules& rules, const ScaleBanding& call) {
  rules.require_vec(call.dst, call.tmp);
  rules.require_plain(call.src);
  rules.require_elements(call.dst);
  rules.require_elements(call.src);
  rules.require(holds_scales(call.dst, true), kScaleLayoutRule, call.dst);
}

ASCSIM_INSTRUCTION(GroupQuantisation, tquant_mx, "TQUANT", 0, kReals | kBF16)
ASCSIM_INSTRUCTION(ScaleBanding, tmov_to_bands, "TMOV", 0, kScales)

template <bool HasNibbles, bool RoundsScaleUp, typename... Tiles>
pto::RecordEvent quantise_groups(const Call& call, const Tiles&... tiles) {
  constexpr DType kFormat = HasNibbles ? DType::F4E2M1 : DType::F8E4M3;
  ASCSIM_ENFORCE(signatures::tquant_mx, GroupQuantisation{static_operand<Tiles>()..., kFormat});
  return issue(ops::tquant_mx, GroupQuantisation{operand(tiles)..., kFormat, RoundsScaleUp}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <QuantType Kind, typename Dst, typename Src, typename Exp, typename Max, typename Factors,
          QuantScaleAlg Algorithm = QuantScaleAlg::OCP>
RecordEvent TQUANT(Dst& dst, Src& src, Exp* exponents, Max* maxima, Factors* factors, ASCSIM_EVENTS) {
  static_assert(Kind <= QuantType::MXFP4_E2M1, "this form of TQUANT makes MXFP8 or MXFP4_E2M1");
  return ascsim_isa::quantise_groups<Kind == QuantType::MXFP4_E2M1, Algorithm == QuantScaleAlg::NV>(
      ASCSIM_CALL, dst, src, *exponents, *maxima, *factors);
}

template <int GroupAxis, MxQuantAlg Algorithm, bool Interleaves = false, typename Dst, typename Src, typename Exp,
          typename Max, typename Factors>
RecordEvent TQUANT(Dst& dst, Src& src, Exp* exponents, Max* maxima, Factors* factors, ASCSIM_EVENTS) {
  using enum MxQuantAlg;
  static_assert(GroupAxis == 1 && !Interleaves, "ascsim does not support TQUANT with groups down the columns");
  static_assert(Algorithm != Hif4, "ascsim does not support TQUANT to HiF4");
  return ascsim_isa::quantise_groups < Algorithm >= OcpMxFp4E2M1,
         Algorithm == NvMxFp8E4M3 || Algorithm == NvMxFp4E2M1 > (ASCSIM_CALL, dst, src, *exponents, *maxima, *factors);
}

template <QuantType Kind, VecStoreMode Mode, typename Dst>
RecordEvent TQUANT(Dst& /*dst*/, const auto&... /*others*/) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support TQUANT with a VecStoreMode; TMOV the exponents afterwards");
  return {};
}

template <int GroupAxis = 1, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TMOV(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(GroupAxis == 1, "ascsim does not support TMOV of exponents whose groups run down the columns");
  ASCSIM_ENFORCE(signatures::tmov_to_bands,
                 ScaleBanding{static_operand<Dst>(), static_operand<Src>(), static_operand<Tmp>()});
  return issue(ops::tmov_to_bands, {operand(dst), operand(src), operand(tmp)}, ASCSIM_CALL);
}

}  // namespace pto
