// Copies between the cube core's own buffers.
#pragma once

#include "pto/instructions/load_store.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tmov, textract, tmov_table, tmov_acc, textract_acc, tinsert_acc;
}  // namespace ops

enum class CubeMove : uint8_t { Whole, Extract, Insert };

struct CubeMoveSettings {
  bool k_aligned = false;
  Quantisation quantisation = {};
};

// Weights in FRACTAL_Z are a ZN matrix. Nothing tells the mover its height, so a window may reach below it.
template <AnyConvTile Src>
TileOperand weight_matrix(const Src& src, int rows) {
  static_assert(Src::layout == pto::Layout::FRACTAL_Z || Src::layout == pto::Layout::FRACTAL_Z_3D,
                "a ConvTile moves to Right from FRACTAL_Z or FRACTAL_Z_3D; a feature map goes through TIMG2COL");
  TileOperand matrix = operand(src);
  matrix.layout = Layout::Zn;
  matrix.fractal_rows = pto::C0_SIZE_BYTE / static_cast<int>(sizeof(typename Src::DType));
  matrix.fractal_cols = pto::FRACTAL_NZ_ROW;
  matrix.rows = matrix.valid_rows = pto::CeilAlignment(rows, matrix.fractal_rows);
  matrix.cols = matrix.valid_cols =
      static_cast<int32_t>(Src::totalDimCount == 4 ? src.GetShape(1) * src.GetShape(2) : src.GetShape(3));
  return matrix;
}

template <CubeMove Kind, typename Dst, typename Src>
pto::RecordEvent move_from_l1(const Call& call, const Dst& dst, const Src& src, int row, int col) {
  using enum pto::TileType;
  using From = typename Src::DType;
  static_assert(Kind != CubeMove::Insert, "TINSERT does not read a Mat tile");
  const Definition& definition = Kind == CubeMove::Whole ? ops::tmov : ops::textract;
  if constexpr (AnyConvTile<Src>) {
    static_assert(Dst::Loc == Right && sizeof(typename Dst::DType) == sizeof(From),
                  "a ConvTile moves to a Right tile with elements of the same size");
    TileOperand target = operand(dst);
    target.compact = true;
    return issue(definition, {.tiles = {target, weight_matrix(src, row + Dst::Rows)}, .row = row, .col = col}, call);
  } else if constexpr (Dst::Loc == Bias || Dst::Loc == Scaling) {
    static_assert(Kind == CubeMove::Whole && Src::Rows == 1 && Dst::Rows == 1 && Src::Cols == Dst::Cols,
                  "Bias and Scaling tiles are written by TMOV, from one row of the same length");
    static_assert(Dst::Loc != Scaling || (SameElements<Dst, Src> && OneOf<From, uint64_t, int64_t>),
                  "a Scaling tile holds 64-bit integers");
    static_assert(Dst::Loc != Bias || (SameElements<Dst, Src> && OneOf<From, float, int32_t>) ||
                      (OneOf<typename Dst::DType, float> && (kTargetIsA5 ? Real<From> : OneOf<From, half>)),
                  "a bias is float or int32_t; half, and on A5 bfloat16_t, become float on the way");
    constexpr size_t kRowBytes = Src::Cols * (kTargetIsA5 ? sizeof(typename Dst::DType) : sizeof(From));
    static_assert(kRowBytes % (Dst::Loc == Bias ? 64 : 128) == 0,
                  "a row of bias is a multiple of 64 bytes, and one of scales a multiple of 128");
    return issue(ops::tmov_table, {.tiles = {operand(dst), operand(src)}}, call);
  } else {
    static_assert(Dst::Loc == Left || Dst::Loc == Right, "a Mat tile moves to Left, Right, Bias or Scaling");
    static_assert(SameElements<Dst, Src>, "the tiles must have one element type");
    static_assert(dtype_of<From>() < DType::F4E2M1,
                  "ascsim does not move 4-bit floats to L0: only MX products use them");
    // A2/A3 makes this move as a convolution with a 1 x 1 filter, and so overwrites feature map A.
    constexpr bool kTransposes = Src::SFractal != Dst::SFractal;
    if constexpr (!kTargetIsA5 && Dst::Loc == Left && Src::isBoxedLayout && !(kTransposes && sizeof(From) == 1)) {
      core_registers.cube.img2col[0].map = {1, kTransposes ? Src::Cols : Src::Rows};
    }
    const Settings settings = Settings::of(CubeMoveSettings{.k_aligned = dst.GetKAligned()});
    return issue(definition, {.tiles = {operand(dst), operand(src)}, .row = row, .col = col, .settings = settings},
                 call);
  }
}

// `scale` is nothing, or anything that quantisation() takes.
template <CubeMove Kind, pto::STPhase Phase, pto::ReluPreMode Relu, typename Dst, typename Src, typename... Scale>
pto::RecordEvent move_in_cube(const Call& call, const Dst& dst, const Src& src, int row, int col,
                              const Scale&... scale) {
  if constexpr (Src::Loc == pto::TileType::Acc) {
    constexpr bool kQuantised = sizeof...(Scale) != 0;
    static_assert(Dst::Loc == pto::TileType::Mat && (layout_of<Dst>() == Layout::Nz ||
                                                     (kTargetIsA5 && Kind == CubeMove::Whole && !Dst::isBoxedLayout)),
                  "an accumulator moves to a Mat tile in the NZ layout; on A5, TMOV also writes ND and DN");
    require_fixpipe_types<typename Src::DType, typename Dst::DType, kQuantised>();
    static_assert(kTargetIsA5 || sizeof(typename Dst::DType) < 4, "A2/A3 cannot move 32-bit elements from Acc to Mat");
    return issue(Kind == CubeMove::Whole     ? ops::tmov_acc
                 : Kind == CubeMove::Extract ? ops::textract_acc
                                             : ops::tinsert_acc,
                 {.tiles = {operand(dst), operand(src)},
                  .row = row,
                  .col = col,
                  .unit_flag = static_cast<UnitFlag>(Phase),
                  .relu = Relu == pto::ReluPreMode::NormalRelu,
                  .settings = Settings::of(CubeMoveSettings{.quantisation = quantisation(scale...)})},
                 call);
  } else {
    static_assert(Src::Loc == pto::TileType::Mat, "within the cube core, a move reads a Mat or an Acc tile");
    static_assert(Phase == pto::STPhase::Unspecified && Relu == pto::ReluPreMode::NoRelu && sizeof...(Scale) == 0,
                  "the unit flag, ReLU and quantisation belong to moves from Acc");
    return move_from_l1<Kind>(call, dst, src, row, col);
  }
}

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_MOVE(kind, phase, ...) \
  ascsim_isa::move_in_cube<ascsim_isa::CubeMove::kind, phase, Relu>(ASCSIM_CALL, dst, src, __VA_ARGS__)

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, STPhase::Unspecified, 0, 0);
}

template <STPhase Phase, typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, Phase, 0, 0);
}

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV(Dst& dst, Src& src, uint64_t scale, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, STPhase::Unspecified, 0, 0, scale);
}

template <STPhase Phase, typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV(Dst& dst, Src& src, uint64_t scale, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, Phase, 0, 0, scale);
}

template <typename Dst, typename Src, typename Scales, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV_FP(Dst& dst, Src& src, Scales& scales, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, STPhase::Unspecified, 0, 0, scales);
}

template <STPhase Phase, typename Dst, typename Src, typename Scales, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TMOV_FP(Dst& dst, Src& src, Scales& scales, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Whole, Phase, 0, 0, scales);
}

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TEXTRACT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Extract, STPhase::Unspecified, row, col);
}

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TEXTRACT(Dst& dst, Src& src, uint64_t scale, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Extract, STPhase::Unspecified, row, col, scale);
}

template <typename Dst, typename Src, typename Scales, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TEXTRACT_FP(Dst& dst, Src& src, Scales& scales, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Extract, STPhase::Unspecified, row, col, scales);
}

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TINSERT(Dst& dst, Src& src, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Insert, STPhase::Unspecified, row, col);
}

template <typename Dst, typename Src, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TINSERT(Dst& dst, Src& src, uint64_t scale, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Insert, STPhase::Unspecified, row, col, scale);
}

template <typename Dst, typename Src, typename Scales, ReluPreMode Relu = ReluPreMode::NoRelu>
  requires(!ascsim_isa::AnyInUb<Dst, Src>)
RecordEvent TINSERT_FP(Dst& dst, Src& src, Scales& scales, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  return ASCSIM_MOVE(Insert, STPhase::Unspecified, row, col, scales);
}

#undef ASCSIM_MOVE

}  // namespace pto
