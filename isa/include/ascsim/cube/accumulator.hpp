// The records and rules of the ways out of an accumulator: to L1, to UB and to global memory.
#pragma once

#include "ascsim/cube/operand_move.hpp"
#include "ascsim/machine/fixpipe.hpp"

namespace ascsim::isa {

// What FixPipe is asked to do on the way.
struct DrainOptions {
  UnitFlag unit_flag = UnitFlag::Off;
  bool relu = false;
  Scaling scaling = Scaling::None;
  bool is_latched = false;  // SET_QUANT_SCALAR or SET_QUANT_VECTOR has given the scale
  uint64_t scale = 0;
};

template <Scaling Kind>
struct LatchedScale {};

template <typename Scale>
constexpr DrainOptions scaled_by(DrainOptions options, const Scale* /*type*/) {
  options.scaling = AnyTile<Scale> ? Scaling::PerColumn : Scaling::Scalar;
  return options;
}

template <Scaling Kind>
constexpr DrainOptions scaled_by(DrainOptions options, const LatchedScale<Kind>* /*type*/) {
  options.scaling = Kind;
  options.is_latched = true;
  return options;
}

// `Scale` is nothing, a parameter of 64 bits, a Scaling tile or a LatchedScale.
template <typename Record, pto::STPhase Phase, pto::ReluPreMode Relu, typename... Scale>
constexpr Record with_drain_options(Record record) {
  record.options = {static_cast<UnitFlag>(Phase), Relu == pto::ReluPreMode::NormalRelu};
  ((record.options = scaled_by(record.options, static_cast<const Scale*>(nullptr))), ...);
  if constexpr ((AnyTile<Scale> || ...)) ((record.scales = static_operand<Scale>()), ...);
  return record;
}

template <typename Record, typename Scale>
void give_scale(Record& record, const Scale& scale) {
  if constexpr (AnyTile<Scale>) record.scales = operand(scale);
  if constexpr (std::is_integral_v<Scale>) record.options.scale = scale;
}

constexpr void require_scales(Rules& rules, const TileOperand& scales) {
  rules.require(scales.is_absent() || scales.space == Space::Scaling, "takes its scales from a Scaling tile", scales);
}

// `refused` are the result types that FixPipe could make, but this instruction does not offer.
constexpr void check_conversion(Rules& rules, const TileOperand& src, const TileOperand& result, Scaling scaling,
                                types::Set refused) {
  rules.require(src.space == Space::L0c, "needs an Acc tile for the unit flag, ReLU, a scale or an AccToVecMode", src);
  rules.require_elements(src);
  types::Set made = 0;
  for (const FixPipeConversion& row : kFixPipeConversions) {
    if (fixpipe_mode(src.type, row.to, scaling, rules.architecture).exists) made |= types::set_of(row.to);
  }
  rules.require_elements(result, {made & ~refused});
}

struct AccumulatorMove {
  TileOperand dst;
  TileOperand src;
  TileOperand scales = {};
  CubeMove kind = CubeMove::Whole;
  pto::AccToVecMode receivers = pto::AccToVecMode::SingleModeVec0;
  bool names_receivers = false;
  bool names_options = false;  // the call has template arguments beyond the tiles' types, or a scale
  DrainOptions options = {};
  int64_t row = 0;
  int64_t col = 0;

  constexpr bool is_split() const { return receivers >= pto::AccToVecMode::DualModeSplitM; }
};

constexpr void check(Rules& rules, const AccumulatorMove& call) {
  using namespace types;
  const TileOperand &dst = call.dst, &src = call.src;
  const Scaling scaling = call.options.scaling;
  const Set refused_on_a2a3 = kF32 | kOf<int32_t> | (src.type == DType::F32 ? kOf<uint8_t> : 0);
  check_conversion(rules, src, dst, scaling, rules.on_a5() ? 0 : refused_on_a2a3);
  require_scales(rules, call.scales);
  rules.require(src.layout == Layout::Nz, "needs the layout of TileAcc", src);
  rules.require(dst.space == Space::L1 || dst.space == Space::Ub, "moves an Acc tile to Mat, and on A5 to Vec", dst);
  rules.require(dst.space == Space::L1 || rules.on_a5(),
                "moves Acc to Vec on A5 only; on A2/A3 go through global memory", dst);
  rules.require(dst.space == Space::Ub || !call.names_receivers, "takes an AccToVecMode from Acc to Vec only", dst);
  if (!rules.on_a5()) {
    rules.require(dst.layout == Layout::Nz && dst.fractal_cols * element_size(dst) == 32,
                  "on A2/A3 moves an Acc tile to NZ, with fractals of 512 bytes", dst);
    rules.require(call.options.unit_flag == UnitFlag::Off, "takes an STPhase on A5 only", src);
    return rules.require(
        call.kind != CubeMove::Whole || call.names_options || (dst.rows == src.rows && dst.cols == src.cols),
        "on A2/A3 needs tiles of one shape; TEXTRACT moves a part", dst);
  }
  const bool is_extract = call.kind == CubeMove::Extract;
  const bool takes_lines = call.kind != CubeMove::Insert || dst.space == Space::Ub;
  rules.require((dst.layout == Layout::Nz && !(is_extract && call.names_receivers)) ||
                    (dst.layout == Layout::Nd && takes_lines) ||
                    (dst.layout == Layout::Dn && takes_lines && !is_extract),
                "moves an Acc tile to NZ, ND or DN; TEXTRACT has no DN, and TINSERT into Mat only NZ", dst);
  rules.require(!call.is_split() || (scaling == Scaling::None && dst.type == src.type && dst.layout != Layout::Dn),
                "cannot convert, scale or write DN for both vector cores", dst);
}

ASCSIM_INSTRUCTION(AccumulatorMove, tmov_from_acc, "TMOV", kF32 | kOf<int32_t>)
ASCSIM_INSTRUCTION(AccumulatorMove, textract_from_acc, "TEXTRACT", kF32 | kOf<int32_t>)
ASCSIM_INSTRUCTION(AccumulatorMove, tinsert_from_acc, "TINSERT", kF32 | kOf<int32_t>)

constexpr CubeMoveRow<AccumulatorMove> row_of(const AccumulatorMove& move) {
  if (move.kind == CubeMove::Whole) return {signatures::tmov_from_acc, ops::tmov_from_acc};
  if (move.kind == CubeMove::Extract) return {signatures::textract_from_acc, ops::textract_from_acc};
  return {signatures::tinsert_from_acc, ops::tinsert_from_acc};
}

struct AccumulatorStore {
  TileOperand src;
  TileOperand scales;
  GlobalOperand global;
  pto::Layout arrangement = pto::Layout::ND;  // tells the image layouts apart, which `global` calls ND
  bool adds = false;
  DrainOptions options = {};
};

constexpr bool takes_accumulator(pto::Layout layout, Architecture architecture) {
  using enum pto::Layout;
  if (architecture == Architecture::A5 && (layout == NHWC || layout == NCHW || layout == NCDHW)) return true;
  return layout == ND || layout == NZ ||
         (architecture == Architecture::A2A3 && (layout == NC1HWC0 || layout == NDC1HWC0));
}

constexpr void check(Rules& rules, const AccumulatorStore& call) {
  using enum pto::Layout;
  const GlobalOperand& global = call.global;
  const TileOperand result{.type = global.type, .rows = 1};
  check_conversion(rules, call.src, result, call.options.scaling, call.options.is_latched ? 0 : types::kOf<int16_t>);
  require_scales(rules, call.scales);
  if (call.adds) rules.require_elements(result, {types::kCommon | types::kBF16 | types::kOf<int8_t>});
  rules.require(
      takes_accumulator(call.arrangement, rules.architecture),
      "stores an Acc tile as ND or NZ; also as NC1HWC0 or NDC1HWC0 on A2/A3, and as NHWC, NCHW or NCDHW on A5");
  rules.require(call.src.cols < 4096 && call.src.rows <= (call.arrangement == ND ? 8192 : 65535),
                "takes an Acc tile of up to 4095 columns, and 8192 rows for ND", call.src);
  if (call.arrangement != NZ && call.arrangement != NC1HWC0) return;
  const int32_t size = element_size(result);
  rules.require(global.shape[4] * size == 32 || (size == 4 && global.shape[4] == 16),
                "needs a static last dimension of 32 bytes, or of 16 elements of 32 bits");
  rules.require(call.arrangement != NZ || global.shape[3] == 16,
                "needs an NZ tensor whose fourth dimension is a static 16");
}

ASCSIM_INSTRUCTION(AccumulatorStore, tstore_from_acc, "TSTORE", kF32 | kOf<int32_t>)

}  // namespace ascsim::isa
