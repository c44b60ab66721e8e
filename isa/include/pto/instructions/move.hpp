// TMOV, TEXTRACT and TINSERT, except from one Vec tile to another.
#pragma once

#include "ascsim/cube/accumulator.hpp"
#include "ascsim/cube/scales.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

template <typename Dst, typename Src>
concept MovesOnCube = Dst::Loc != pto::TileType::Vec || Src::Loc != pto::TileType::Vec;

// `Form` is the record as the types give it.
template <auto Form, typename Record>
pto::RecordEvent issue_cube_move(const Record& move, const Call& call) {
  ASCSIM_ENFORCE(row_of(Form).signature, Form);
  return issue(row_of(Form).definition, move, call);
}

template <CubeMove Kind, typename Dst, typename Src>
pto::RecordEvent move_weights(const Call& call, const Dst& dst, const Src& src, int row, int col) {
  static_assert(
      Src::layout == pto::Layout::FRACTAL_Z || (Src::layout == pto::Layout::FRACTAL_Z_3D && Kind != CubeMove::Whole),
      "a ConvTile moves to Right from FRACTAL_Z, and with TEXTRACT also from FRACTAL_Z_3D; a feature map "
      "goes through TIMG2COL");
  static_assert(!kTargetIsA5 || Kind == CubeMove::Whole || Src::totalDimCount != 4 ||
                    (Src::staticShape[2] == 16 && Src::staticShape[3] * sizeof(typename Src::DType) == 32),
                "on A5 a ConvTile of four dimensions must end in a static fractal of 16 x 32 bytes");
  const int64_t cols =
      Src::totalDimCount == 4 && Kind != CubeMove::Whole ? src.GetShape(1) * src.GetShape(2) : src.GetShape(3);
  return issue_cube_move<OperandMove{static_operand<Dst>(), static_operand<Src>(), Kind, false, true}>(
      OperandMove{operand(dst), operand(src), Kind, false, true, cols, row, col}, call);
}

template <CubeMove Kind, int Pieces = 1, typename Dst, typename Src>
pto::RecordEvent move_to_l1(const Call& call, const Dst& dst, const Src& src, int row, int col) {
  return issue_cube_move<StagingMove{static_operand<Dst>(), static_operand<Src>(), Kind, Pieces}>(
      StagingMove{operand(dst), operand(src), Kind, Pieces, row, col}, call);
}

// The template arguments that a call gave, apart from the types of its tiles.
struct MoveChoices {
  bool names_any = false;
  pto::STPhase phase = pto::STPhase::Unspecified;
  pto::ReluPreMode relu = pto::ReluPreMode::NoRelu;
  bool names_receivers = false;
  pto::AccToVecMode receivers = pto::AccToVecMode::SingleModeVec0;
};

template <CubeMove Kind, MoveChoices Choices, typename Dst, typename Src, typename... Scale>
pto::RecordEvent move_on_cube(const Call& call, const Dst& dst, const Src& src, int row, int col,
                              const Scale&... scale) {
  using pto::TileType;
  if constexpr (Src::Loc == TileType::Acc || Choices.names_any) {
    constexpr auto kForm =
        with_drain_options<AccumulatorMove, Choices.phase, Choices.relu, Scale...>({static_operand<Dst>(),
                                                                                    static_operand<Src>(),
                                                                                    {},
                                                                                    Kind,
                                                                                    Choices.receivers,
                                                                                    Choices.names_receivers,
                                                                                    Choices.names_any});
    AccumulatorMove move = kForm;
    move.dst = operand(dst);
    move.src = operand(src);
    move.row = row;
    move.col = col;
    (give_scale(move, scale), ...);
    return issue_cube_move<kForm>(move, call);
  } else if constexpr (AnyConvTile<Src>) {
    return move_weights<Kind>(call, dst, src, row, col);
  } else if constexpr (Src::Loc == TileType::Vec) {
    return move_to_l1<Kind>(call, dst, src, row, col);
  } else if constexpr (Dst::Loc == TileType::ScaleLeft || Dst::Loc == TileType::ScaleRight) {
    constexpr bool kIsWhole = Kind == CubeMove::Whole;
    static_assert(Kind != CubeMove::Insert, "TMOV and TEXTRACT fill a scale tile, and TINSERT does not");
    ASCSIM_ENFORCE(kIsWhole ? signatures::tmov_scales : signatures::textract_scales,
                   ScaleMove{static_operand<Dst>(), static_operand<Src>()});
    return issue(kIsWhole ? ops::tmov_scales : ops::textract_scales, ScaleMove{operand(dst), operand(src), row, col},
                 call);
  } else if constexpr (Dst::Loc == TileType::Bias || Dst::Loc == TileType::Scaling) {
    return issue_cube_move<TableMove{static_operand<Dst>(), static_operand<Src>(), Kind}>(
        TableMove{operand(dst), operand(src), Kind}, call);
  } else {
    return issue_cube_move<OperandMove{static_operand<Dst>(), static_operand<Src>(), Kind}>(
        OperandMove{.dst = operand(dst),
                    .src = operand(src),
                    .kind = Kind,
                    .k_aligned = dst.GetKAligned(),
                    .row = row,
                    .col = col},
        call);
  }
}

}  // namespace ascsim::isa

namespace pto {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MOVE(NAME, kind, choices, PARAMETERS, ...)                                                      \
  requires ascsim_isa::MovesOnCube<Dst, Src> RecordEvent NAME(Dst& dst, Src& src,                              \
                                                              ASCSIM_LIST PARAMETERS ASCSIM_EVENTS) {          \
    return ascsim_isa::move_on_cube<ascsim_isa::CubeMove::kind, ascsim_isa::MoveChoices{ASCSIM_LIST choices}>( \
        ASCSIM_CALL, dst, src, __VA_ARGS__);                                                                   \
  }
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_RELU ReluPreMode Relu = ReluPreMode::NoRelu

// Each instruction comes plain, with a scale and with a tile of scales; each of those with and without an
// AccToVecMode. TMOV has them all once more behind an STPhase.
// clang-format off
#define ASCSIM_FORMS(NAME, kind, phase, ORIGIN, origin, ...)                                                         \
  template <__VA_ARGS__, ReluPreMode Relu>                                                                           \
  ASCSIM_MOVE(NAME, kind, (true, phase, Relu), ORIGIN, ASCSIM_LIST origin)                                           \
  template <__VA_ARGS__, AccToVecMode Mode, ASCSIM_RELU>                                                             \
  ASCSIM_MOVE(NAME, kind, (true, phase, Relu, true, Mode), ORIGIN, ASCSIM_LIST origin)                               \
  template <__VA_ARGS__, ASCSIM_RELU>                                                                                \
  ASCSIM_MOVE(NAME, kind, (true, phase, Relu), (uint64_t scale, ASCSIM_LIST ORIGIN), ASCSIM_LIST origin, scale)      \
  template <__VA_ARGS__, AccToVecMode Mode, ASCSIM_RELU>                                                             \
  ASCSIM_MOVE(NAME, kind, (true, phase, Relu, true, Mode), (uint64_t scale, ASCSIM_LIST ORIGIN), ASCSIM_LIST origin, \
              scale)                                                                                                 \
  template <__VA_ARGS__, ascsim_isa::AnyTile Scales, ASCSIM_RELU>                                                    \
  ASCSIM_MOVE(NAME##_FP, kind, (true, phase, Relu), (Scales& scales, ASCSIM_LIST ORIGIN), ASCSIM_LIST origin, scales)\
  template <__VA_ARGS__, ascsim_isa::AnyTile Scales, AccToVecMode Mode, ASCSIM_RELU>                                 \
  ASCSIM_MOVE(NAME, kind, (true, phase, Relu, true, Mode), (Scales& scales, ASCSIM_LIST ORIGIN), ASCSIM_LIST origin, \
              scales)

#define ASCSIM_WINDOW_FORMS(NAME, kind)                                                                              \
  template <typename Dst, typename Src>                                                                              \
  ASCSIM_MOVE(NAME, kind, (), (uint16_t row = 0, uint16_t col = 0,), row, col)                                       \
  ASCSIM_FORMS(NAME, kind, STPhase::Unspecified, (uint16_t row, uint16_t col,), (row, col), typename Dst, typename Src)

template <typename Dst, typename Src>
ASCSIM_MOVE(TMOV, Whole, (), (), 0, 0)
template <STPhase Phase, typename Dst, typename Src>
ASCSIM_MOVE(TMOV, Whole, (true, Phase), (), 0, 0)
ASCSIM_FORMS(TMOV, Whole, STPhase::Unspecified, (), (0, 0), typename Dst, typename Src)
ASCSIM_FORMS(TMOV, Whole, Phase, (), (0, 0), STPhase Phase, typename Dst, typename Src)
ASCSIM_WINDOW_FORMS(TEXTRACT, Extract)
ASCSIM_WINDOW_FORMS(TINSERT, Insert)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#undef ASCSIM_WINDOW_FORMS
#undef ASCSIM_FORMS
#undef ASCSIM_RELU
#undef ASCSIM_LIST
#undef ASCSIM_MOVE

            template <TInsertMode Mode, typename Dst, typename Src>
            RecordEvent TINSERT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {
  constexpr int kPieces = Mode == TInsertMode::SPLIT2 ? 2 : 4;
  return ascsim_isa::move_to_l1<ascsim_isa::CubeMove::Insert, kPieces>(ASCSIM_CALL, dst, src, row, col);
}

}  // namespace pto
