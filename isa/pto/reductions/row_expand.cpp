// TROWEXPAND, and the arithmetic between a matrix and one value for each of its rows.
#include <fmt/format.h>

#include "isa/pto/elementwise/passes.hpp"
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

constexpr int64_t kRowsPerBroadcast = kBlocksPerRepeat;

// A whole row or column becomes one block for each of its elements.
bool is_block_broadcast(const RowExpansion& call) {
  const TileOperand &dst = call.dst, column = call.src.layout == Layout::Dn ? call.src : transposed(call.src);
  return is_full(dst) && is_full(column) && column.cols == 1 && column.rows == dst.rows &&
         dst.cols == lanes_per_block(dst.type) && size_of(dst.type) > 1;
}

void expand(Lowering& out, const RowExpansion& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  const Rectangle part = valid_part(dst);
  const int64_t size = size_of(dst.type);
  if (!out.on_a5() && is_block_broadcast(call)) {
    // An even number of repeats leaves the next source on a block.
    constexpr int64_t kMostRows = (kMostRepeats - 1) * kRowsPerBroadcast;
    for (int64_t row = 0; row < part.rows; row += kMostRows) {
      const int64_t repeats = std::min(kMostRows, part.rows - row) / kRowsPerBroadcast;
      emit(out, BlockBroadcast{dst.type, {at(dst, row)}, at(src) + row * size, repeats});
    }
    return;
  }
  require_covers(out, src, {part.rows, std::min<int64_t>(part.cols, 1)});
  if (out.on_a5()) return emit(out, function_of(call));

  // Bytes are written in pairs.
  const DType type = size == 4 ? DType::U32 : DType::U16;
  begin_counting(out, ceil_div(part.cols * size, size_of(type)));
  for (int64_t row = 0; row < part.rows; ++row) {
    out.hand_over(Pipe::Vector, Pipe::Scalar);
    const uint64_t bits = out.read(start_of(rows_of(src), row), size);
    out.hand_over(Pipe::Scalar, Pipe::Vector);
    emit(out, VectorOperation{.opcode = VectorOpcode::Duplicate,
                              .type = type,
                              .dst = {at(dst, row)},
                              .scalar = {size == 1 ? bits << 8 | bits : bits, true}});
  }
  end_counting(out);
}

// Tells the sources apart as the library does, and reports what it gets wrong.
Spreading sort_sources(Lowering& out, const RowCombination& call, Combining combining) {
  const TileOperand &dst = call.dst, &a = call.a, &b = call.b;
  const bool has_tmp = !call.tmp.is_absent() && !out.on_a5();
  const bool b_is_wider = out.on_a5() ? a.layout == Layout::Dn : !has_tmp && rows_of(b).pitch > rows_of(a).pitch;
  const bool matrix_first = has_valid_shape_of(a, dst) && !(has_valid_shape_of(b, dst) && b_is_wider);
  const Spreading spreading{dst, matrix_first ? a : b, matrix_first ? b : a, matrix_first, combining};
  const TileOperand &matrix = spreading.matrix, &values = spreading.values;
  const Rectangle part = valid_part(dst);
  if (part.rows == 0 || part.cols == 0) return spreading;

  const bool is_mistaken = matrix.layout == Layout::Dn
                               ? part.rows * part.cols > 1
                               : matrix.valid_cols < part.cols && matrix.valid_cols < values.valid_cols;
  if (is_mistaken) {
    report_mistaken_matrix(out, dst, matrix);
    return spreading;
  }
  require_covers(out, matrix, part);
  if (values.layout == Layout::Dn) {
    require_covers(out, values, {part.rows, 1});
  } else if (values.rows > 1 && part.rows > 1 && (has_tmp || values.cols != lanes_per_block(dst.type))) {
    out.report(
        Problem::Kind::Harmful,
        fmt::format("takes the values for its rows from consecutive {} of a tile whose rows have {} bytes, as on "
                    "a board",
                    has_tmp ? "elements" : "blocks", Rows::of(values).pitch),
        has_tmp ? "pass the values as a column-major column, or leave out the tmp tile"
                : "pass the values as a column-major column, or as rows of 32 bytes");
  } else if (values.rows > 1 && !has_tmp) {
    require_covers(out, values, {part.rows, std::min(part.cols, lanes_per_block(dst.type))});
  }
  return spreading;
}

// Every block of a repeat reads the one block that holds its row's value.
class Combination {
 public:
  Combination(Lowering& out, const Spreading& spreading)
      : out_(out),
        spreading_(spreading),
        part_(valid_part(spreading.dst)),
        lanes_(lanes_per_repeat(spreading.dst.type)) {}

  void with_blocks() const {
    const Rows blocks = Rows::of(spreading_.values);
    for_each_group(kMostRepeats, [&](int64_t row, int64_t rows) { combine(row, rows, start_of(blocks, row)); });
  }

  // The column is first spread to one block for each row. Many rows go in groups, whose blocks fit 8 KiB.
  void with_column(const Address& scratch) const {
    constexpr int64_t kRowsOfGroup = 240;
    const DType type = spreading_.dst.type;
    for_each_group(kRowsOfGroup, [&](int64_t row, int64_t rows) {
      emit(out_, BlockBroadcast{
                     type, {scratch}, at(spreading_.values) + row * size_of(type), ceil_div(rows, kRowsPerBroadcast)});
      out_.barrier();
      combine(row, rows, scratch);
      if (rows == kRowsOfGroup && rows < part_.rows) out_.barrier();
    });
  }

 private:
  template <typename Visit>
  void for_each_group(int64_t most, Visit visit) const {
    if (part_.rows <= kMostRepeats) return visit(0, part_.rows);
    for (int64_t row = 0; row < part_.rows; row += most) visit(row, std::min(most, part_.rows - row));
  }

  void emit_one(const VectorOperand& dst, const VectorOperand& matrix, const VectorOperand& values,
                int64_t repeats) const {
    emit(out_, spreading_.operation(dst, matrix, values, repeats));
  }

  void combine(int64_t first, int64_t rows, const Address& blocks) const {
    const Rows dst = Rows::of(spreading_.dst), matrix = rows_of(spreading_.matrix);
    const bool is_too_wide = std::max(dst.pitch, matrix.pitch) / kBlockBytes > kMostRepeats;
    if (part_.rows <= kMostRepeats && (is_too_wide || part_.cols / lanes_ > rows)) {
      begin_counting(out_, part_.cols);
      for (int64_t row = 0; row < rows; ++row)
        emit_one({start_of(dst, row)}, {start_of(matrix, row)}, {blocks + row * kBlockBytes, 0, 0}, 0);
      return end_counting(out_);
    }
    const bool is_one_strip = std::min(dst.pitch, matrix.pitch) < kRepeatBytes;
    for (int64_t col = 0; col < (is_one_strip ? 1 : part_.cols); col += lanes_) {
      const bool is_masked = is_one_strip || part_.cols - col < lanes_;
      const int64_t offset = col * size_of(spreading_.dst.type);
      if (is_masked) out_.set_mask_to_first(part_.cols - col);
      emit_one(going_down(shifted(dst, offset), first), going_down(shifted(matrix, offset), first), {blocks, 0, 1},
               rows);
      if (is_masked) out_.set_full_mask();
    }
  }

  Lowering& out_;
  const Spreading& spreading_;
  Rectangle part_;
  int64_t lanes_;
};

DefinitionOf<RowCombination> row_combination(const Signature& signature, Combining combining) {
  return define<RowCombination>(signature, [combining](Lowering& out, const RowCombination& call) {
    const Spreading spreading = sort_sources(out, call, combining);
    if (out.on_a5()) return emit(out, function_over_rows(spreading));
    const Combination combination(out, spreading);
    if (!call.tmp.is_absent()) {
      combination.with_column(out.scratch(call.tmp));
    } else if (spreading.values.layout == Layout::Dn) {
      combination.with_column(Lowering::hidden_scratch(pto::TMP_UB_OFFSET));
    } else {
      combination.with_blocks();
    }
    if (!combining.exponentiates) return;
    out.barrier();
    pass_over_tile(out, VectorOpcode::Exp, call.dst, call.dst);
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
using enum VectorOpcode;
using reductions::row_combination;
const DefinitionOf<RowExpansion> trowexpand = define<RowExpansion>(signatures::trowexpand, reductions::expand);
const DefinitionOf<RowCombination> trowexpandadd = row_combination(signatures::trowexpandadd, {Add});
const DefinitionOf<RowCombination> trowexpandsub = row_combination(signatures::trowexpandsub, {Subtract});
const DefinitionOf<RowCombination> trowexpandmul = row_combination(signatures::trowexpandmul, {Multiply});
const DefinitionOf<RowCombination> trowexpanddiv = row_combination(signatures::trowexpanddiv, {Divide});
const DefinitionOf<RowCombination> trowexpandmax = row_combination(signatures::trowexpandmax, {Max});
const DefinitionOf<RowCombination> trowexpandmin = row_combination(signatures::trowexpandmin, {Min});
const DefinitionOf<RowCombination> trowexpandexpdif = row_combination(signatures::trowexpandexpdif, {Subtract, true});
}  // namespace ops

}  // namespace ascsim::isa
