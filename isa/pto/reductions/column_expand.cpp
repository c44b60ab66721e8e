// TCOLEXPAND, and the arithmetic between a matrix and one value for each of its columns.
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

void repeat_row(Lowering& out, const ColumnExpansion& call) {
  const Rectangle part = valid_part(call.dst);
  if (part.rows == 0 || part.cols == 0) return;
  if (!out.on_a5() && (call.src.valid_rows == 0 || call.src.valid_cols == 0))
    return require_filled(out, part.rows, 0, "rows");
  require_covers(out, call.src, {1, part.cols});
  if (out.on_a5()) return emit(out, function_of(call));
  for (int64_t row = 0; row < part.rows; ++row)
    copy_blocks(out, at(call.dst, row), at(call.src), part.cols * size_of(call.dst.type));
}

Spreading sort_sources(Lowering& out, const ColumnCombination& call, Combining combining) {
  const bool matrix_first = has_valid_shape_of(call.a, call.dst);
  Spreading spreading{call.dst, matrix_first ? call.a : call.b, matrix_first ? call.b : call.a, matrix_first,
                      combining};
  const TileOperand& matrix = spreading.matrix;
  // The values are read as one run, so a column-major column serves as a row.
  if (spreading.values.layout == Layout::Dn) spreading.values = transposed(spreading.values);
  const Rectangle part = valid_part(call.dst);
  if (part.rows == 0 || part.cols == 0) return spreading;

  if (part.rows > 1 && (matrix.layout == Layout::Dn || (matrix.valid_rows == 1 && spreading.values.valid_rows > 1))) {
    report_mistaken_matrix(out, call.dst, matrix);
  } else {
    require_covers(out, matrix.layout == Layout::Dn ? transposed(matrix) : matrix, part);
    require_covers(out, spreading.values, {1, part.cols});
  }
  return spreading;
}

// Strip by strip only where the type says that the rows are full, or that there is one.
void combine(Lowering& out, const Spreading& spreading) {
  const TileOperand& tile = spreading.dst;
  const Rectangle part = valid_part(tile);
  const int64_t lanes = lanes_per_repeat(tile.type);
  Rows dst = Rows::of(tile), matrix = rows_of(spreading.matrix);
  const Address values = at(spreading.values);
  const auto emit_one = [&](const VectorOperand& to, const VectorOperand& from, const VectorOperand& with,
                            int64_t repeats) {
    emit(out, spreading.operation(to, from, with, repeats));
    if (!spreading.combining.exponentiates) return;
    out.barrier();
    emit(out, VectorOperation{.opcode = VectorOpcode::Exp, .type = tile.type, .dst = to, .a = to, .repeats = repeats});
  };
  if (!has_full_rows(tile) && tile.rows > 1) {
    begin_counting(out, part.cols);
    for (int64_t row = 0; row < part.rows; ++row) emit_one({start_of(dst, row)}, {start_of(matrix, row)}, {values}, 0);
    return end_counting(out);
  }
  // A stride that overflows does no harm to a single row.
  if (part.rows <= 1) dst.pitch = matrix.pitch = 0;
  for (int64_t col = 0; col < part.cols; col += lanes) {
    const int64_t offset = col * size_of(tile.type);
    const bool is_ragged = part.cols - col < lanes;
    if (is_ragged) out.set_mask_to_first(part.cols - col);
    emit_one(going_down(shifted(dst, offset)), going_down(shifted(matrix, offset)), {values + offset, 1, 0}, part.rows);
    if (is_ragged) out.set_full_mask();
  }
}

DefinitionOf<ColumnCombination> column_combination(const Signature& signature, Combining combining) {
  return define<ColumnCombination>(signature, [combining](Lowering& out, const ColumnCombination& call) {
    const Spreading spreading = sort_sources(out, call, combining);
    out.on_a5() ? emit(out, function_over_columns(spreading)) : combine(out, spreading);
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
using enum VectorOpcode;
using reductions::column_combination;
const DefinitionOf<ColumnExpansion> tcolexpand =
    define<ColumnExpansion>(signatures::tcolexpand, reductions::repeat_row);
const DefinitionOf<ColumnCombination> tcolexpandadd = column_combination(signatures::tcolexpandadd, {Add});
const DefinitionOf<ColumnCombination> tcolexpandsub = column_combination(signatures::tcolexpandsub, {Subtract});
const DefinitionOf<ColumnCombination> tcolexpandmul = column_combination(signatures::tcolexpandmul, {Multiply});
const DefinitionOf<ColumnCombination> tcolexpanddiv = column_combination(signatures::tcolexpanddiv, {Divide});
const DefinitionOf<ColumnCombination> tcolexpandmax = column_combination(signatures::tcolexpandmax, {Max});
const DefinitionOf<ColumnCombination> tcolexpandmin = column_combination(signatures::tcolexpandmin, {Min});
const DefinitionOf<ColumnCombination> tcolexpandexpdif =
    column_combination(signatures::tcolexpandexpdif, {Subtract, true});
}  // namespace ops

}  // namespace ascsim::isa
