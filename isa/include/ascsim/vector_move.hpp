// The rules and records of the moves that touch a Vec tile: within UB, and on A5 from L0C and to L1.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/quantisation.hpp"
#include "pto/instructions/ub_move.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tmov_to_l1, textract_to_l1, tinsert_to_l1;
extern const Definition tmov_to_ub, textract_to_ub, tinsert_to_ub;
}  // namespace ops

enum class Motion : uint8_t { Move, Extract, Insert };

struct VectorMove {
  pto::AccToVecMode receivers = pto::AccToVecMode::SingleModeVec0;
  Quantisation quantisation = {};
  int instructions = 1;  // TInsertMode's; a split insertion moves whole fractals
};

template <Motion Kind, typename Dst, typename Src>
const Definition& definition_to_l1() {
  constexpr Layout kFrom = layout_of<Src>();
  static_assert(kTargetIsA5 || sizeof(Dst) == 0,
                "only A5 moves a Vec tile to a Mat tile; on A2/A3 go through global memory");
  static_assert(SameElements<Dst, Src>, "the tiles must have one element type");
  static_assert(kFrom == Layout::Nd || kFrom == Layout::Nz ||
                    (Kind == Motion::Insert && kFrom == Layout::Zn && layout_of<Dst>() == Layout::Zn),
                "a Vec tile moves to L1 as ND or NZ, and with TINSERT also from ZN to ZN");
  return Kind == Motion::Move ? ops::tmov_to_l1 : Kind == Motion::Extract ? ops::textract_to_l1 : ops::tinsert_to_l1;
}

template <Motion Kind, pto::AccToVecMode Receivers, bool Quantises, typename Dst, typename Src>
const Definition& definition_to_ub() {
  using From = typename Src::DType;
  using To = typename Dst::DType;
  constexpr Layout kTo = layout_of<Dst>();
  static_assert(kTargetIsA5 || sizeof(Dst) == 0,
                "only A5 moves an Acc tile to a Vec tile; on A2/A3 go through global memory");
  static_assert(Quantises ? FixPipeQuantisation<From, To> : FixPipeCast<From, To>,
                "FixPipe has no such conversion, with or without a quantisation parameter as given");
  static_assert(kTo == Layout::Nd || (Kind != Motion::Extract && (kTo == Layout::Dn || kTo == Layout::Nz)),
                "an accumulator moves to UB as ND, and with TMOV or TINSERT also as DN or NZ");
  static_assert(
      Receivers < pto::AccToVecMode::DualModeSplitM || (!Quantises && SameElements<Dst, Src> && kTo != Layout::Dn),
      "a move to both vector cores cannot convert, quantise or produce DN");
  return Kind == Motion::Move ? ops::tmov_to_ub : Kind == Motion::Extract ? ops::textract_to_ub : ops::tinsert_to_ub;
}

// `scale` is nothing, a quantisation parameter or a Scaling tile.
template <Motion Kind, pto::STPhase Phase, pto::AccToVecMode Receivers, pto::ReluPreMode Relu, typename Dst,
          typename Src, typename... Scale>
pto::RecordEvent move_vector(const Call& call, const Dst& dst, const Src& src, int row, int col,
                             const Scale&... scale) {
  using pto::TileType;
  TileOperand source = operand(src);
  // TMOV takes an accumulator as the cube packed it, unless its type marks it as a strip of a taller one.
  if (Src::Loc == TileType::Acc && Kind == Motion::Move) source.compact = Src::ValidRow == pto::DYNAMIC;
  [[maybe_unused]] const auto run = [&](const Definition& definition, const VectorMove& move) {
    return issue(definition,
                 {.tiles = {operand(dst), source},
                  .row = row,
                  .col = col,
                  .unit_flag = static_cast<UnitFlag>(Phase),
                  .relu = Relu == pto::ReluPreMode::NormalRelu,
                  .settings = Settings::of(move)},
                 call);
  };
  if constexpr (Src::Loc == TileType::Acc) {
    return run(definition_to_ub<Kind, Receivers, sizeof...(Scale) != 0, Dst, Src>(),
               {Receivers, quantisation(scale)...});
  } else {
    static_assert(Src::Loc == TileType::Vec && (Dst::Loc == TileType::Vec || Dst::Loc == TileType::Mat),
                  "a Vec tile comes from Vec or Acc and goes to Vec or Mat; copy_cbuf_to_ubuf moves L1 to UB");
    static_assert(!(AnyTile<Scale> || ...), "ascsim does not support TMOV of MX scales to the ZZ layout");
    static_assert(Phase == pto::STPhase::Unspecified && Relu == pto::ReluPreMode::NoRelu &&
                      Receivers == pto::AccToVecMode::SingleModeVec0 && (AnyTile<Scale> && ...),
                  "the unit flag, ReLU, AccToVecMode and quantisation belong to moves from Acc");
    if constexpr (Dst::Loc == TileType::Mat) {
      return run(definition_to_l1<Kind, Dst, Src>(), {});
    } else if constexpr (Kind == Motion::Move) {
      return move_within_ub(call, dst, src);
    } else {
      return move_window_within_ub<Kind == Motion::Insert>(call, dst, src, row, col);
    }
  }
}

}  // namespace ascsim::isa
