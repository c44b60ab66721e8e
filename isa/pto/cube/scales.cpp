// TLOAD, TMOV and TEXTRACT of MX scales. Those of B are seen transposed, so that a row is a line and a column a group.
#include "ascsim/cube/scales.hpp"

#include "isa/machine/cube/instructions.hpp"
#include "isa/pto/copy/lines.hpp"
#include "isa/pto/cube/windows.hpp"

namespace ascsim::isa {
namespace {

using namespace copies;

constexpr int64_t kPairBytes = 2;

void lower_load(Lowering& out, const ScalesFromGlobal& call) {
  using enum pto::Layout;
  const TileOperand tile = call.is_left() ? call.tile : transposed(call.tile);
  const auto &shape = call.global.shape, &stride = call.global.stride;
  require_sane(shape);
  const Rectangle valid = valid_part(tile);
  Lines lines{at(tile), tile.type};
  if (call.from == MX_A_ZZ || call.from == MX_B_NN) {
    lines.bytes = shape[2] * kScaleFractalBytes;
    lines.steps = {shape[1], tile.cols * kFractalLines, stride[1]};
    lines.outer[2] = {shape[0], shape[1] * lines.steps.local, stride[0]};
    return copy_pitched(out, lines, Direction::Load, Loops::SetAndReset, true);
  }
  if (tile.rows == 1) {
    lines.bytes = valid.cols;
    lines.steps = {1, round_up(valid.cols, kBlockBytes), valid.cols};
    return copy_pitched(out, lines, Direction::Load, Loops::SetAndReset, true);
  }
  // Taken as one element, a pair of groups makes this the usual transfer into fractals, with a band for a strip.
  set_fractal_layout(out, {.strip_pitch = tile.cols / kPairBytes});
  const bool is_line_by_line = call.from == MX_A_ND || call.from == MX_B_DN;
  emit(out,
       FractalLoad{
           {}, at(tile), kGlobalStart, kPairBytes, is_line_by_line, valid.cols / kPairBytes, valid.rows, stride[2]});
}

void lower_move(Lowering& out, const ScaleMove& call) {
  Rectangle wanted = valid_part(call.dst);
  wanted.row = call.row;
  wanted.col = call.col;
  report_outside(out, call.src, wanted);
  const bool is_left = call.is_left();
  report_off_fractal(out, wanted, is_left ? kFractalLines : kPairBytes, is_left ? kPairBytes : kFractalLines);

  const TileOperand dst = is_left ? call.dst : transposed(call.dst), src = is_left ? call.src : transposed(call.src);
  const bool is_plain_row = dst.rows == 1;
  const int64_t pairs = is_plain_row ? ceil_div(dst.valid_cols, kScaleFractalBytes)
                                     : (dst.compact ? dst.valid_cols : dst.cols) / kPairBytes;
  // A plain row moves in whole fractals, which may be more than its tiles hold.
  const auto start_of = [&](const TileOperand& tile) {
    return is_plain_row ? Address{tile.address, tile.space} : at(tile);
  };
  emit(out, ScaleLoad{.to = start_of(dst),
                      .from = start_of(src),
                      .first_band = (is_left ? call.row : call.col) / kFractalLines,
                      .first_pair = (is_left ? call.col : call.row) / kPairBytes,
                      .bands = ceil_div(dst.compact ? dst.valid_rows : dst.rows, kFractalLines),
                      .pairs = pairs,
                      .from_stride = is_plain_row ? pairs : src.cols / kPairBytes,
                      .to_stride = pairs});
}

}  // namespace

namespace ops {
const DefinitionOf<ScalesFromGlobal> tload_scales = define<ScalesFromGlobal>(signatures::tload_scales, lower_load);
const DefinitionOf<ScaleMove> tmov_scales = define<ScaleMove>(signatures::tmov_scales, lower_move);
const DefinitionOf<ScaleMove> textract_scales = define<ScaleMove>(signatures::textract_scales, lower_move);
}  // namespace ops

}  // namespace ascsim::isa
