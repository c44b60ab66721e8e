// TMOV, TEXTRACT and TINSERT where the source or the destination is a Vec tile.
#pragma once

#include "ascsim/vector_move.hpp"

namespace pto {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MOVE(kind, phase, mode, ...) \
  return ascsim_isa::move_vector<ascsim_isa::Motion::kind, phase, mode, Relu>(ASCSIM_CALL, dst, src, __VA_ARGS__)
#define ASCSIM_IN_UB requires ascsim_isa::AnyInUb<Dst, Src> RecordEvent
#define ASCSIM_RELU ReluPreMode Relu = ReluPreMode::NoRelu
#define ASCSIM_VEC0 AccToVecMode::SingleModeVec0

// Each instruction comes plain, with a quantisation parameter and with a tile of them; each of those with and without
// an AccToVecMode. TMOV has all six once more behind an STPhase.
#define ASCSIM_TMOV_FORMS(phase, ...)                                                              \
  template <__VA_ARGS__, ASCSIM_RELU>                                                              \
  ASCSIM_IN_UB TMOV(Dst& dst, Src& src, ASCSIM_EVENTS) {                                           \
    ASCSIM_MOVE(Move, phase, ASCSIM_VEC0, 0, 0);                                                   \
  }                                                                                                \
  template <__VA_ARGS__, AccToVecMode Mode, ASCSIM_RELU>                                           \
  ASCSIM_IN_UB TMOV(Dst& dst, Src& src, ASCSIM_EVENTS) {                                           \
    ASCSIM_MOVE(Move, phase, Mode, 0, 0);                                                          \
  }                                                                                                \
  template <__VA_ARGS__, ASCSIM_RELU>                                                              \
  ASCSIM_IN_UB TMOV(Dst& dst, Src& src, uint64_t scale, ASCSIM_EVENTS) {                           \
    ASCSIM_MOVE(Move, phase, ASCSIM_VEC0, 0, 0, scale);                                            \
  }                                                                                                \
  template <__VA_ARGS__, AccToVecMode Mode, ASCSIM_RELU>                                           \
  ASCSIM_IN_UB TMOV(Dst& dst, Src& src, uint64_t scale, ASCSIM_EVENTS) {                           \
    ASCSIM_MOVE(Move, phase, Mode, 0, 0, scale);                                                   \
  }                                                                                                \
  template <__VA_ARGS__, ascsim_isa::AnyTile Scales, ASCSIM_RELU>                                  \
  ASCSIM_IN_UB TMOV_FP(Dst& dst, Src& src, Scales& scales, ASCSIM_EVENTS) {                        \
    ASCSIM_MOVE(Move, phase, ASCSIM_VEC0, 0, 0, scales);                                           \
  }                                                                                                \
  template <__VA_ARGS__, ascsim_isa::AnyTile Scales, AccToVecMode Mode = ASCSIM_VEC0, ASCSIM_RELU> \
  ASCSIM_IN_UB TMOV(Dst& dst, Src& src, Scales& scales, ASCSIM_EVENTS) {                           \
    ASCSIM_MOVE(Move, phase, Mode, 0, 0, scales);                                                  \
  }

#define ASCSIM_WINDOW_FORMS(NAME, kind)                                                                   \
  template <typename Dst, typename Src, ASCSIM_RELU>                                                      \
  ASCSIM_IN_UB NAME(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {              \
    ASCSIM_MOVE(kind, STPhase::Unspecified, ASCSIM_VEC0, row, col);                                       \
  }                                                                                                       \
  template <typename Dst, typename Src, AccToVecMode Mode, ASCSIM_RELU>                                   \
  ASCSIM_IN_UB NAME(Dst& dst, Src& src, uint16_t row, uint16_t col, ASCSIM_EVENTS) {                      \
    ASCSIM_MOVE(kind, STPhase::Unspecified, Mode, row, col);                                              \
  }                                                                                                       \
  template <typename Dst, typename Src, ASCSIM_RELU>                                                      \
  ASCSIM_IN_UB NAME(Dst& dst, Src& src, uint64_t scale, uint16_t row, uint16_t col, ASCSIM_EVENTS) {      \
    ASCSIM_MOVE(kind, STPhase::Unspecified, ASCSIM_VEC0, row, col, scale);                                \
  }                                                                                                       \
  template <typename Dst, typename Src, AccToVecMode Mode, ASCSIM_RELU>                                   \
  ASCSIM_IN_UB NAME(Dst& dst, Src& src, uint64_t scale, uint16_t row, uint16_t col, ASCSIM_EVENTS) {      \
    ASCSIM_MOVE(kind, STPhase::Unspecified, Mode, row, col, scale);                                       \
  }                                                                                                       \
  template <typename Dst, typename Src, ascsim_isa::AnyTile Scales, ASCSIM_RELU>                          \
  ASCSIM_IN_UB NAME##_FP(Dst& dst, Src& src, Scales& scales, uint16_t row, uint16_t col, ASCSIM_EVENTS) { \
    ASCSIM_MOVE(kind, STPhase::Unspecified, ASCSIM_VEC0, row, col, scales);                               \
  }                                                                                                       \
  template <typename Dst, typename Src, ascsim_isa::AnyTile Scales, AccToVecMode Mode, ASCSIM_RELU>       \
  ASCSIM_IN_UB NAME(Dst& dst, Src& src, Scales& scales, uint16_t row, uint16_t col, ASCSIM_EVENTS) {      \
    ASCSIM_MOVE(kind, STPhase::Unspecified, Mode, row, col, scales);                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_TMOV_FORMS(STPhase::Unspecified, typename Dst, typename Src)
ASCSIM_TMOV_FORMS(Phase, STPhase Phase, typename Dst, typename Src)
ASCSIM_WINDOW_FORMS(TEXTRACT, Extract)
ASCSIM_WINDOW_FORMS(TINSERT, Insert)

#undef ASCSIM_WINDOW_FORMS
#undef ASCSIM_TMOV_FORMS
#undef ASCSIM_VEC0
#undef ASCSIM_RELU
#undef ASCSIM_IN_UB
#undef ASCSIM_MOVE

template <int GroupAxis, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TMOV(Dst& /*dst*/, Src& /*src*/, Tmp& /*tmp*/, auto&... /*events*/) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support TMOV of MX scales to the ZZ layout");
  return {};
}

template <TInsertMode Mode, typename Dst, typename Src>
RecordEvent TINSERT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {
  namespace isa = ascsim_isa;
  static_assert(Dst::Loc == TileType::Mat && Src::Loc == TileType::Vec && isa::layout_of<Src>() == isa::Layout::Nz,
                "TInsertMode splits the insertion of an NZ Vec tile into a Mat tile");
  return issue(isa::definition_to_l1<isa::Motion::Insert, Dst, Src>(),
               {.tiles = {isa::operand(dst), isa::operand(src)},
                .row = row,
                .col = col,
                .settings = isa::Settings::of(isa::VectorMove{.instructions = Mode == TInsertMode::SPLIT2 ? 2 : 4})},
               ASCSIM_CALL);
}

}  // namespace pto
