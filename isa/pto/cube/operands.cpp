// TMOV and TEXTRACT from L1 to L0A, L0B, the bias table and the FixPipe buffer.
#include <algorithm>

#include "ascsim/cube/operand_move.hpp"
#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/squares.hpp"
#include "isa/pto/cube/windows.hpp"

namespace ascsim::isa {
namespace {

// Right is seen transposed, so that both operands are `lines` (m or n) by `depth` (k). All count elements.
struct Window {
  Address to;
  Address from;
  DType type;
  bool is_left;
  bool transposes;
  int64_t first_line;
  int64_t first_depth;
  int64_t lines;
  int64_t depth;
  int64_t valid_lines;
  int64_t source_lines;
  int64_t source_depth;

  int64_t blocks(int64_t elements) const { return elements / line_elements(type); }
};

int64_t line_of(const OperandMove& call) { return line_elements(call.src.type); }

Window window_of(const OperandMove& call, Architecture architecture) {
  const bool is_left = call.is_left(), transposes = call.transposes();
  const TileOperand dst = is_left ? call.dst : transposed(call.dst), src = is_left ? call.src : transposed(call.src);
  Window window{at(call.dst),
                at(call.src),
                src.type,
                is_left,
                transposes,
                is_left ? call.row : call.col,
                is_left ? call.col : call.row,
                dst.rows,
                dst.cols,
                dst.valid_rows,
                call.has_weights ? call.weight_cols : src.rows,
                src.cols};
  if (!call.packs(architecture)) return window;
  const int64_t side = std::max(line_of(call), kFractalLines);
  const bool aligns_k = is_left && call.k_aligned && architecture == Architecture::A2A3;
  window.lines = round_up(dst.valid_rows, transposes ? side : kFractalLines);
  window.depth = round_up(dst.valid_cols, transposes || aligns_k ? side : line_of(call));
  return window;
}

// Squares of bytes cover 32 lines, but a packed result may have only 16 of the last.
int64_t packed_strip_bytes(const Window& window) { return round_up(window.valid_lines, kFractalLines) * kBlockBytes; }

void load_strips(Lowering& out, const Window& window) {
  const int64_t length = window.lines / kFractalLines;
  if (!window.transposes) {
    return emit(
        out, StripLoad{window.to, window.from, window.first_line / kFractalLines, window.blocks(window.first_depth),
                       length, window.blocks(window.depth), window.source_lines / kFractalLines, length, window.type});
  }
  StripLoad load{window.to,
                 window.from,
                 window.first_depth / kFractalLines,
                 window.blocks(window.first_line),
                 window.depth / kFractalLines,
                 window.blocks(window.lines),
                 window.source_depth / kFractalLines,
                 length,
                 window.type,
                 true};
  if (size_of(window.type) > 1) return emit(out, load);
  load.strip_length = square_of(window.type).down;
  for (int64_t strip = 0; strip < window.blocks(window.depth); ++strip) {
    emit(out, load);
    load.to = load.to + packed_strip_bytes(window);
    load.first_in_strip += load.strip_length;
  }
}

// As a convolution with a filter of 1 x 1 over a map of one row. That overwrites the feature map's register.
void load_as_image(Lowering& out, const Window& window) {
  if (image_repeat::kCount.of(out[Register::ImageRepeat]) > 1) {
    out.report(Problem::Kind::Harmful,
               "finds the repeats of image to column left set, and so loads more than its tile, as on a board",
               "set the repeats back to 1 with SET_IMG2COL_RPT or set_l3d_rpt");
  }
  ImageLoad load{.to = window.to,
                 .from = window.from,
                 .cols = window.depth,
                 .rows = window.lines,
                 .col = window.first_depth,
                 .row = window.first_line,
                 .channels = window.source_depth,
                 .type = window.type,
                 .transposes = window.transposes,
                 .uses_set_b = !window.is_left};
  int64_t pixels = window.source_lines;
  if (window.transposes) {
    std::swap(load.cols, load.rows);
    std::swap(load.col, load.row);
    std::swap(load.channels, pixels);
  }
  out.write(window.is_left ? Register::FeatureMap : Register::FeatureMapB,
            feature_map::kHeight.holding(1) |
                static_cast<uint64_t>(out.field(pixels, feature_map::kWidth.width, "map width")));
  emit(out, load);
}

// A grid of `rows` x `cols` fractals or squares, which the source has `pitch` apart. A load covers a column of it if
// `by_columns`, and else a row. The result lies row by row, and a unit takes `row_parts` rows of fractals.
template <typename Load>
void load_grid(Lowering& out, Load load, int64_t rows, int64_t cols, int64_t pitch, bool by_columns,
               int64_t row_parts) {
  load.repeats = by_columns ? rows : cols;
  load.from_stride = by_columns ? pitch : 1;
  load.to_gap = by_columns ? row_parts * cols - 1 : 0;
  for (int64_t i = 0; i < (by_columns ? cols : rows); ++i) {
    emit(out, load);
    load.first += by_columns ? 1 : pitch;
    load.to = load.to + (by_columns ? 1 : row_parts * cols) * kFractalBytes;
  }
}

void load_byte_squares(Lowering& out, const Window& window) {
  const int64_t down = window.blocks(window.lines), across = window.blocks(window.depth);
  const int64_t pitch = window.blocks(window.source_depth);
  SquareLoad load{.to = window.to,
                  .from = window.from,
                  .first = window.blocks(window.first_depth) + window.blocks(window.first_line * pitch),
                  .repeats = down,
                  .from_stride = pitch,
                  .to_gap = 1,
                  .type = window.type};
  if (window.is_left) {
    load.to_part_gap = across - 1;
    return load_grid(out, load, down, across, pitch, down >= across, 2);
  }
  for (int64_t strip = 0; strip < across; ++strip, ++load.first, load.to = load.to + packed_strip_bytes(window))
    emit(out, load);
}

void load_right_fractals(Lowering& out, const Window& window, bool has_weights) {
  const int64_t strips = window.blocks(window.depth), length = window.lines / kFractalLines;
  const int64_t pitch = window.source_lines / kFractalLines;
  const SeriesLoad load{.to = window.to,
                        .from = window.from,
                        .first = window.blocks(window.first_depth * pitch) + window.first_line / kFractalLines,
                        .type = window.type};
  load_grid(out, load, strips, length, pitch, strips >= length && !has_weights, 1);
}

void load_plain_row(Lowering& out, const OperandMove& call, const Rectangle& wanted) {
  const int64_t unit = kFractalLines * line_of(call), first = call.col / unit, count = ceil_div(wanted.cols, unit);
  report_off_fractal(out, wanted, 1, unit);
  if (!out.on_a5()) return emit(out, SeriesLoad{at(call.dst), at(call.src), first, count});
  emit(out, StripLoad{at(call.dst), at(call.src), 0, first, 1, count});
}

// The loads see only whether to transpose, and take the source for NZ or ZN.
void report_other_layout(Lowering& out, const OperandMove& call) {
  const TileOperand& src = call.src;
  const bool is_one_strip = has_fractals(src) ? src.rows == src.fractal_rows || src.cols == src.fractal_cols
                                              : (src.layout == Layout::Nd ? src.cols : src.rows) == line_of(call) &&
                                                    (src.layout == Layout::Nd) != call.is_left();
  if (src.layout == Layout::Nz || src.layout == Layout::Zn || is_one_strip) return;
  out.report(Problem::Kind::Risky, "takes the bytes of its Mat tile for NZ or ZN whatever their layout, as on a board",
             "declare the Mat tile as NZ or ZN");
}

void move_operand(Lowering& out, const OperandMove& call) {
  Rectangle wanted = valid_part(call.dst);
  wanted.row = call.row;
  wanted.col = call.col;
  if (call.is_plain_row()) wanted.rows = 1;
  if (!call.has_weights) report_outside(out, call.src, wanted);
  if (call.is_plain_row()) return load_plain_row(out, call, wanted);
  if (!call.has_weights) report_other_layout(out, call);

  const Window window = window_of(call, out.architecture());
  if (window.lines == 0 || window.depth == 0) return;
  const bool is_image = !out.on_a5() && (window.transposes ? size_of(window.type) > 1 : window.is_left);
  if (is_image) return load_as_image(out, window);
  const bool has_lines_as_rows = window.is_left != window.transposes;
  const int64_t line_step = !out.on_a5() && window.transposes ? kBlockBytes : kFractalLines;
  report_off_fractal(out, wanted, has_lines_as_rows ? line_step : line_of(call),
                     has_lines_as_rows ? line_of(call) : line_step);
  if (out.on_a5()) return load_strips(out, window);
  window.transposes ? load_byte_squares(out, window) : load_right_fractals(out, window, call.has_weights);
}

// The row moves whole, whatever its valid length.
void move_table(Lowering& out, const TableMove& call) {
  const int64_t length = call.src.cols * size_of(call.src.type) / table_load_unit(call.dst.space, out.architecture());
  const bool widens = call.dst.type == DType::F32 && call.src.type != DType::F32;
  emit(out,
       TableLoad{
           .to = at(call.dst), .from = at(call.src), .length = length, .widened = widens ? call.src.type : DType::F32});
}

}  // namespace

namespace ops {
const DefinitionOf<OperandMove> tmov_to_l0 = define<OperandMove>(signatures::tmov_to_l0, move_operand);
const DefinitionOf<OperandMove> textract_to_l0 = define<OperandMove>(signatures::textract_to_l0, move_operand);
const DefinitionOf<TableMove> tmov_to_table = define<TableMove>(signatures::tmov_to_table, move_table);
}  // namespace ops

}  // namespace ascsim::isa
