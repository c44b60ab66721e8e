// TEXTRACT and TINSERT between Vec tiles.
#include <fmt/format.h>

#include "isa/pto/ub_move/copies.hpp"
#include "isa/pto/ub_move/tile_rows.hpp"
#include "pto/instructions/ub_move.hpp"

namespace ascsim::isa {
namespace {

void report_overhang(Lowering& out, const TileOperand& tile, const Rectangle& window) {
  if (window.rows * window.cols == 0 ||
      (window.row + window.rows <= tile.rows && window.col + window.cols <= tile.cols))
    return;
  out.report(Problem::Kind::Harmful,
             fmt::format("has a window of {} x {} at ({}, {}), which does not fit its tile of {} x {}; a board goes on "
                         "into what lies behind",
                         window.rows, window.cols, window.row, window.col, tile.rows, tile.cols),
             "enlarge the tile, or move the window");
}

// From one row of a column of blocks to the next.
Rows lines_from(const TileOperand& tile, const Rectangle& part, int64_t col) {
  return {at(tile, part.row, part.col + col), tile.layout == Layout::Nz ? kBlockBytes : Rows::of(tile).pitch};
}

// At most a block of each row, as pairs of bytes. Count mode is on.
void copy_strip(Lowering& out, const RectangleCopy& copy, int64_t col) {
  const int64_t cols = std::min(elements_per_block(copy.to), copy.target.cols - col);
  out.set_mask(0, static_cast<uint64_t>(cols * size_of(copy.to.type) / size_of(DType::U16)));
  copy_rows_counted(out, DType::U16, lines_from(copy.to, copy.target, col), lines_from(copy.from, copy.window, col),
                    copy.target.rows);
}

void copy_strips_from(Lowering& out, const RectangleCopy& copy, int64_t first) {
  out.set_count_mode(true);
  for (int64_t col = first; col < copy.target.cols; col += elements_per_block(copy.to)) copy_strip(out, copy, col);
  out.set_count_mode(false);
  out.set_full_mask();
}

// The whole blocks go in bursts, and the rest of the rows by the vector unit.
void copy_window_on_a2a3(Lowering& out, const RectangleCopy& copy, bool has_static_width) {
  const TileOperand &to = copy.to, &from = copy.from;
  const int64_t rows = copy.target.rows, block = elements_per_block(to), blocks = copy.target.cols / block;
  UbCopy bursts{at(to, copy.target.row, copy.target.col), at(from, copy.window.row, copy.window.col), 1, rows * blocks};
  if (to.layout == Layout::Nz) {
    bursts = {bursts.dst, bursts.source, blocks, rows, from.rows - rows, to.rows - rows};
  } else if (!has_static_width || copy.target.cols != to.cols || copy.target.cols != from.cols) {
    bursts = {bursts.dst, bursts.source, rows, blocks, from.cols / block - blocks, to.cols / block - blocks};
  }
  if (blocks > 0) emit(out, bursts);
  if (copy.target.cols % block != 0) copy_strips_from(out, copy, blocks * block);
}

void lower_window(Lowering& out, const UbWindow& call) {
  const TileOperand& small = call.part();
  const bool in_strips = small.layout == Layout::Nz;
  const int64_t block = elements_per_block(small);
  const bool by_scalar_unit = call.is_one_element() && !(out.on_a5() && in_strips && call.inserts);
  Rectangle placed = valid_part(small);
  placed.row = call.row;
  placed.col = call.col;
  if (!by_scalar_unit && out.on_a5() && in_strips) {
    placed.cols = round_up(placed.cols / values_per_element(small.type), block);
    placed.col /= values_per_element(small.type);
  }
  if (!by_scalar_unit && (in_strips || !out.on_a5()) && placed.col % block != 0) {
    const std::string fix = fmt::format("use a column that is a multiple of {}", block);
    if (!in_strips || out.on_a5())
      throw OperandError(OperandError::Kind::Misaligned,
                         fmt::format("the window at column {} does not start on a block of 32 bytes", call.col), fix);
    placed.col -= placed.col % block;
    out.report(Problem::Kind::Harmful,
               fmt::format("starts its window at column {} and not at {}, as on a board", placed.col, call.col), fix);
  }
  const Rectangle corner{placed.rows, placed.cols};
  const RectangleCopy copy{call.dst, call.src, call.inserts ? placed : corner, call.inserts ? corner : placed};
  if (out.on_a5() && !by_scalar_unit) return copy_by_function(out, copy);
  report_overhang(out, call.whole(), placed);
  by_scalar_unit ? copy_between_vector_work(out, copy) : copy_window_on_a2a3(out, copy, small.static_cols);
}

// A2/A3's masks know no single bytes, so an odd number of them passes through the hidden scratch as halves.
void copy_as_halves(Lowering& out, const RectangleCopy& copy) {
  const Rows halves{Lowering::hidden_scratch(pto::TMP_UB_OFFSET), kBlockBytes * size_of(DType::F16)};
  const int64_t most_rows = pto::TMP_UB_SIZE / halves.pitch;
  out.set_count_mode(false);
  for (int64_t col = 0; col < copy.target.cols; col += kBlockBytes) {
    out.set_mask_to_first(std::min(kBlockBytes, copy.target.cols - col));
    for (int64_t row = 0; row < copy.target.rows; row += most_rows) {
      const int64_t rows = std::min(most_rows, copy.target.rows - row);
      Pass(out, {VectorOpcode::Convert, DType::I8, DType::F16}, halves,
           lines_from(copy.from, {.row = copy.window.row + row, .col = copy.window.col}, col))
          .down(0, 0, rows);
      out.barrier();
      Pass(out, {VectorOpcode::Convert, DType::F16, DType::I8, Rounding::Truncate},
           lines_from(copy.to, {.row = row}, col), halves)
          .down(0, 0, rows);
      out.barrier();
    }
  }
  out.set_full_mask();
}

void extract_as_nz(Lowering& out, const TileOperand& dst, const TileOperand& src, int64_t row, int64_t col) {
  const Rectangle valid = valid_part(dst);
  const bool is_one_element = valid.rows == 1 && valid.cols == 1;
  const int64_t packing = is_one_element ? 1 : values_per_element(src.type), cols = valid.cols / packing;
  const RectangleCopy copy{
      out.on_a5() ? as_scattered(dst) : dst, src, {valid.rows, cols}, {valid.rows, cols, row, col / packing}};
  if (out.on_a5() && !is_one_element) return copy_by_function(out, copy);
  report_overhang(out, src, copy.window);
  if (is_one_element || col % elements_per_block(src) != 0) return copy_between_vector_work(out, copy);
  cols* size_of(src.type) % 2 == 0 ? copy_strips_from(out, copy, 0) : copy_as_halves(out, copy);
}

}  // namespace

namespace ops {
const DefinitionOf<UbWindow> textract_vector = define<UbWindow>(signatures::textract_vector, lower_window);
const DefinitionOf<UbWindow> tinsert_vector = define<UbWindow>(signatures::tinsert_vector, lower_window);
const DefinitionOf<TwoWindows> textract_twice =
    define<TwoWindows>(signatures::textract_twice, [](Lowering& out, const TwoWindows& call) {
      extract_as_nz(out, call.first, call.src, call.first_row, call.first_col);
      extract_as_nz(out, call.second, call.src, call.second_row, call.second_col);
    });
}  // namespace ops

}  // namespace ascsim::isa
