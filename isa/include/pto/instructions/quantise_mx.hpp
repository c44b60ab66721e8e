// Making MX data in UB: TQUANT, and the TMOV that puts its exponents into fractals.
#pragma once

#include "ascsim/cube/scales.hpp"

namespace ascsim::isa {

// In pairs, the exponents of two groups that lie above each other are neighbours in a row.
enum class Grouping : uint8_t { AlongRows, DownColumns, DownColumnsInPairs };

// Along rows, the result has the source's pitch, whatever its own shape, and exponents of one row take the groups of
// all rows in a run.
struct GroupQuantisation {
  TileOperand dst;
  TileOperand src;
  TileOperand exponents;
  TileOperand maxima;
  TileOperand factors;
  DType format = DType::F8E4M3;
  bool rounds_scale_up = false;  // the NV algorithm
  Grouping grouping = Grouping::AlongRows;
};

constexpr void check(Rules& rules, const GroupQuantisation& call) {
  rules.require_plain(call.dst, call.src, call.exponents, call.maxima, call.factors);
  rules.require_elements(call.src);
  rules.require(call.format == DType::F8E4M3 || call.src.type != DType::F32, "makes fp4 of half or bfloat16_t only",
                call.src);
  rules.require(call.grouping != Grouping::AlongRows || call.src.cols % 32 == 0,
                "in ascsim needs a source whose capacity is whole groups of 32 columns", call.src);
  rules.require_elements(call.dst, {0, types::kOf<int8_t, uint8_t> | types::set_of(call.format)});
  rules.require_elements(call.exponents, {0, types::kScales});
  rules.require_same_elements(call.src, call.maxima, call.factors);
}

struct ScaleBanding {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp;
  bool is_by_columns = false;  // the source has a row for each group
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

template <bool HasNibbles, bool RoundsScaleUp, Grouping Groups, typename... Tiles>
pto::RecordEvent quantise_groups(const Call& call, const Tiles&... tiles) {
  constexpr DType kFormat = HasNibbles ? DType::F4E2M1 : DType::F8E4M3;
  ASCSIM_ENFORCE(signatures::tquant_mx, GroupQuantisation{static_operand<Tiles>()..., kFormat, RoundsScaleUp, Groups});
  return issue(ops::tquant_mx, GroupQuantisation{operand(tiles)..., kFormat, RoundsScaleUp, Groups}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <QuantType Kind, typename Dst, typename Src, typename Exp, typename Max, typename Factors,
          QuantScaleAlg Algorithm = QuantScaleAlg::OCP>
RecordEvent TQUANT(Dst& dst, Src& src, Exp* exponents, Max* maxima, Factors* factors, ASCSIM_EVENTS) {
  static_assert(Kind <= QuantType::MXFP4_E2M1, "this form of TQUANT makes MXFP8 or MXFP4_E2M1");
  return ascsim_isa::quantise_groups<Kind == QuantType::MXFP4_E2M1, Algorithm == QuantScaleAlg::NV,
                                     ascsim_isa::Grouping::AlongRows>(ASCSIM_CALL, dst, src, *exponents, *maxima,
                                                                      *factors);
}

template <int GroupAxis, MxQuantAlg Algorithm, bool Interleaves = false, typename Dst, typename Src, typename Exp,
          typename Max, typename Factors>
RecordEvent TQUANT(Dst& dst, Src& src, Exp* exponents, Max* maxima, Factors* factors, ASCSIM_EVENTS) {
  using enum MxQuantAlg;
  using enum ascsim_isa::Grouping;
  static_assert(GroupAxis == 0 || !Interleaves, "TQUANT interleaves only exponents whose groups run down the columns");
  static_assert(Algorithm != Hif4, "ascsim does not support TQUANT to HiF4");
  constexpr bool kHasNibbles = Algorithm >= OcpMxFp4E2M1,
                 kRoundsUp = Algorithm == NvMxFp8E4M3 || Algorithm == NvMxFp4E2M1;
  constexpr auto kGrouping = GroupAxis == 1 ? AlongRows : Interleaves ? DownColumnsInPairs : DownColumns;
  return ascsim_isa::quantise_groups<kHasNibbles, kRoundsUp, kGrouping>(ASCSIM_CALL, dst, src, *exponents, *maxima,
                                                                        *factors);
}

template <QuantType Kind, VecStoreMode Mode, typename Dst>
RecordEvent TQUANT(Dst& /*dst*/, const auto&... /*others*/) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support TQUANT with a VecStoreMode; TMOV the exponents afterwards");
  return {};
}

template <int GroupAxis = 1, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TMOV(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tmov_to_bands,
                 ScaleBanding{static_operand<Dst>(), static_operand<Src>(), static_operand<Tmp>()});
  return issue(ops::tmov_to_bands, {operand(dst), operand(src), operand(tmp), GroupAxis == 0}, ASCSIM_CALL);
}

}  // namespace pto
