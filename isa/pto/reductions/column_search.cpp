// TCOLARGMAX and TCOLARGMIN.
#include <fmt/format.h>

#include "ascsim/machine/registers.hpp"
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

constexpr int64_t kExactIntegersOfHalf = 2048;

// 32-bit positions of 16-bit elements are found in `tmp`, and then widened by way of half.
bool widens_positions(const ColumnSearch& call) { return size_of(call.positions.type) > size_of(call.src.type); }

// Strips of `tmp` hold the number of the row and the extremes so far. Integers are compared as reals of their bits.
void search_strip(Lowering& out, VectorOpcode opcode, const ColumnSearch& call, int64_t col) {
  using enum VectorOpcode;
  const TileOperand& src = call.src;
  const int64_t size = size_of(src.type), lanes = lanes_per_repeat(src.type);
  const DType real = size == 2 ? DType::F16 : DType::F32, integer = size == 2 ? DType::I16 : DType::I32;
  const int64_t strip_bytes = std::min(round_up(src.valid_cols * size, kBlockBytes), kRepeatBytes);
  const VectorOperand number{out.scratch(call.tmp)}, best{number.address + strip_bytes};
  const VectorOperand result{at(call.positions, 0, col)};
  const VectorOperand position = widens_positions(call) ? VectorOperand{best.address + strip_bytes} : result;
  const bool is_ragged = src.valid_cols - col < lanes;
  const auto copy = [&](const VectorOperand& to, const VectorOperand& from) {
    is_ragged ? emit(out, VectorOperation{.opcode = Copy, .type = integer, .dst = to, .a = from})
              : copy_blocks(out, to.address, from.address, kRepeatBytes);
    out.barrier();
  };

  if (is_ragged) begin_counting(out, src.valid_cols - col);
  for (const VectorOperand& counter : {number, position})
    emit(out, VectorOperation{.opcode = Duplicate, .type = integer, .dst = counter, .scalar = {0, true}});
  copy(best, {at(src, 0, col)});
  const Relation stays = opcode == Max ? Relation::GreaterOrEqual : Relation::LessOrEqual;
  for (int64_t row = 1; row < src.valid_rows; ++row) {
    const VectorOperand next{at(src, row, col)};
    emit(out, VectorOperation{.opcode = Add, .type = integer, .dst = number, .a = number, .scalar = {1, true}});
    emit(out, VectorCompare{stays, real, results::kCompareMask, best, next});
    out.barrier();
    emit(out, VectorSelect{VectorSelect::Mode::ByRegister, real, position, position, number});
    emit(out, VectorOperation{.opcode = opcode, .type = real, .dst = best, .a = best, .b = next});
    out.barrier();
  }
  if (widens_positions(call)) {
    emit(out, VectorOperation{Convert, integer, real, Rounding::NearestAway, position, position});
    out.barrier();
    const VectorOperand halves{position.address, 1, kBlocksPerRepeat / 2};
    emit(out, VectorOperation{Convert, real, DType::I32, Rounding::NearestAway, result, halves, {}, {}, 2});
    out.barrier();
  }
  if (!call.values.is_absent()) copy({at(call.values, 0, col)}, best);
  if (!is_ragged) return;
  end_counting(out);
  out.barrier();
}

DefinitionOf<ColumnSearch> column_search(const Signature& signature, VectorOpcode opcode) {
  return define<ColumnSearch>(signature, [opcode](Lowering& out, const ColumnSearch& call) {
    const Rectangle part = valid_part(call.src);
    if (call.src.layout != Layout::Nd) {
      throw OperandError(OperandError::Kind::Operand,
                         "a board would read the column-major source as if it were row-major",
                         "search the rows of a row-major tile with the same bytes");
    }
    for (const TileOperand& result : {call.positions, call.values})
      require_filled(out, result.valid_cols, part.rows == 0 ? 0 : part.cols, "columns");
    if (out.on_a5()) return emit(out, function_of(call, binary_of(opcode)));
    if (widens_positions(call) && part.rows - 1 > kExactIntegersOfHalf) {
      out.report(Problem::Kind::Harmful,
                 fmt::format("passes its positions through half, so those above {} are rounded, as on a board",
                             kExactIntegersOfHalf),
                 "ask for the values too, with positions of 16 bits");
    }
    for (int64_t col = 0; col < part.cols; col += lanes_per_repeat(call.src.type)) search_strip(out, opcode, call, col);
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
const DefinitionOf<ColumnSearch> tcolargmax = reductions::column_search(signatures::tcolargmax, VectorOpcode::Max);
const DefinitionOf<ColumnSearch> tcolargmin = reductions::column_search(signatures::tcolargmin, VectorOpcode::Min);
}  // namespace ops

}  // namespace ascsim::isa
