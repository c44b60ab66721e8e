// TMOV, TEXTRACT and TINSERT from L0C to L1, and on A5 to the UB of one vector core or half to each.
#include "isa/pto/cube/drain.hpp"
#include "isa/pto/cube/windows.hpp"

namespace ascsim::isa {
namespace {

using pto::AccToVecMode;

// The columns of a strip of an NZ result.
int64_t strip_width(const TileOperand& dst) {
  return size_of(dst.type) == 4 && has_fractals(dst) ? dst.fractal_cols : kBlockBytes / size_of(dst.type);
}

// TEXTRACT has one layout for each buffer.
Layout written_layout(const AccumulatorMove& call) {
  if (call.kind != CubeMove::Extract) return call.dst.layout;
  return call.dst.space == Space::Ub ? Layout::Nd : Layout::Nz;
}

void aim(Lowering& out, const AccumulatorMove& call, FixPipeMove& move) {
  const TileOperand& dst = call.dst;
  move.layout = written_layout(call);
  if (move.layout != dst.layout) {
    out.report(Problem::Kind::Harmful,
               "writes ND to a Vec tile and NZ to a Mat tile whatever their layout, as on a board",
               "give the result that layout, or use TMOV");
  }
  move.to = call.kind == CubeMove::Insert ? at(dst, call.row, call.col) : at(dst);
  move.to_stride = move.layout == Layout::Nd ? dst.cols : dst.rows;
  if (move.layout == Layout::Nz && out.on_a5()) move.to_stride *= strip_width(dst);
  move.halves_strips = move.layout == Layout::Nz && dst.type == DType::F32 && strip_width(dst) < kFractalLines &&
                       call.kind != CubeMove::Extract;
  if (dst.space != Space::Ub) return;
  move.to.owner = call.receivers == AccToVecMode::SingleModeVec1 ? Owner::Vector1 : Owner::Vector0;
  if (call.is_split())
    move.split = call.receivers == AccToVecMode::DualModeSplitM ? FixPipeSplit::Rows : FixPipeSplit::Columns;
}

// Into L1 the accumulator's strips are taken to lie by its capacity, even if it is compact.
void take_window(Lowering& out, const AccumulatorMove& call, FixPipeMove& move) {
  Rectangle window = valid_part(call.is_split() ? call.src : call.dst);
  window.row = call.row;
  window.col = call.col;
  report_outside(out, call.src, window);
  if (call.dst.space == Space::L1) move.from_stride = call.src.rows;
  TileOperand stored = call.src;
  stored.rows = static_cast<int32_t>(move.from_stride);
  move.from = at(stored, call.row, call.col);
  move.rows = window.rows;
  move.cols =
      round_up(window.cols, move.layout == Layout::Nz ? strip_width(call.dst) : kBlockBytes / size_of(move.to_type));
}

// NZ gets whole strips, with all the rows of the capacity. The other layouts get the valid part, which is taken as the
// cube packed it, unless TMOV's type marks it as the top of a taller accumulator.
void take_all(Lowering& out, const AccumulatorMove& call, FixPipeMove& move) {
  const TileOperand& src = call.src;
  Rectangle placed{move.rows, move.cols, call.row, call.col};
  if (call.is_split()) (move.split == FixPipeSplit::Rows ? placed.rows : placed.cols) /= 2;
  report_outside(out, call.dst, placed);
  if (move.layout == Layout::Nz) {
    move.rows = src.rows;
    const int64_t split_width = (move.split == FixPipeSplit::Columns ? 2 : 1) * kFractalLines;
    move.cols = round_up(move.cols, call.is_split() ? split_width : strip_width(call.dst));
  }
  const bool is_top = call.kind == CubeMove::Whole && src.static_rows;
  move.from_stride = out.on_a5() ? round_up(is_top ? src.rows : move.rows, kFractalLines) : src.rows;
}

// Options that A5's library takes and then does not pass on.
void drop_options(Lowering& out, const AccumulatorMove& call, FixPipeMove& move) {
  const auto report = [&](Problem::Kind kind, std::string_view what, std::string fix) {
    out.report(kind, fmt::format("ignores its {} in this form, as on a board", what), std::move(fix));
  };
  if (move.unit_flag != UnitFlag::Off && call.dst.space == Space::L1) {
    move.unit_flag = UnitFlag::Off;
    report(Problem::Kind::Risky, "STPhase", "order the product and the move with flags");
  }
  if (call.options.is_latched) return;
  if (call.options.scaling != Scaling::None && move.to_type == DType::F32) {
    move.mode = NoQuant;
    report(Problem::Kind::Harmful, "scale", "scale on the vector cores, or store to global memory");
  }
  if (move.mode == QF322FP8_PRE) {
    move.mode = VQF322FP8_PRE;
    report(Problem::Kind::Harmful, "scale, and takes scales from the FixPipe buffer", "give it a Scaling tile");
  }
  if (call.options.relu && call.kind == CubeMove::Extract && call.dst.space == Space::Ub && !call.names_receivers &&
      call.options.scaling == Scaling::None) {
    move.relu = FixPipeRelu::None;
    report(Problem::Kind::Harmful, "ReLU", "name the AccToVecMode too");
  }
}

void move_accumulator(Lowering& out, const AccumulatorMove& call) {
  const bool is_extract = call.kind == CubeMove::Extract;
  FixPipeMove move = begin_drain(out, call.src, call.scales, call.options, call.dst.type, is_extract ? call.col : 0);
  aim(out, call, move);
  is_extract ? take_window(out, call, move) : take_all(out, call, move);
  drop_options(out, call, move);
  prepare_lines(out, move.layout);
  emit(out, move);
}

}  // namespace

namespace ops {
const DefinitionOf<AccumulatorMove> tmov_from_acc =
    define<AccumulatorMove>(signatures::tmov_from_acc, move_accumulator);
const DefinitionOf<AccumulatorMove> textract_from_acc =
    define<AccumulatorMove>(signatures::textract_from_acc, move_accumulator);
const DefinitionOf<AccumulatorMove> tinsert_from_acc =
    define<AccumulatorMove>(signatures::tinsert_from_acc, move_accumulator);
}  // namespace ops

}  // namespace ascsim::isa
