// TROWEXPAND, and the arithmetic between a matrix and one value for each of its rows.
#include <algorithm>

#include "isa/instructions/expansion.hpp"
#include "isa/machine/problem.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kRowsPerBroadcast = kRepeatBytes / kBlockBytes;

int64_t elements_per_block(const TileOperand& tile) { return kBlockBytes / size_of(tile.type); }

VectorStep broadcast(DType type, int64_t rows) {
  return step(VectorClass::Broadcast, type, 1, ceil_div(rows, kRowsPerBroadcast));
}

// Full static tiles, with one block of the result for each element of the source, take a single instruction.
bool is_block_broadcast(const TileOperand& dst, const TileOperand& src) {
  const auto is_full = [](const TileOperand& tile) {
    return tile.has_static_shape() && tile.valid_rows == tile.rows && tile.valid_cols == tile.cols;
  };
  const TileOperand column = src.layout == Layout::Dn ? src : transposed(src);
  return is_full(dst) && is_full(src) && column.cols == 1 && column.rows == dst.rows &&
         dst.cols == elements_per_block(dst) && (size_of(dst.type) == 2 || size_of(dst.type) == 4);
}

// On A2/A3 that instruction also takes its values from a single row.
TileOperand source_column(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const bool from_row = architecture == Architecture::A2A3 && src.layout == Layout::Nd && is_block_broadcast(dst, src);
  return from_row ? transposed(src) : src;
}

Plan plan_expand(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], src = source_column(instruction, architecture);
  const Rectangle part = valid_part(dst), column{part.rows, 1};
  require_inside(src, column, "source column");

  VectorWork work{
      .steps = {step(VectorClass::Unary, dst.type, part.rows, ceil_div(part.cols, elements_per_repeat(dst.type)))}};
  if (architecture == Architecture::A2A3) {
    if (is_block_broadcast(dst, src)) {
      work.steps = {broadcast(dst.type, part.rows)};
    } else {
      work.scalar_round_trips = part.rows;
    }
  }
  return vector_plan(architecture, work, {region_of(dst, Access::Write, part), region_of(src, Access::Read, column)});
}

void expand(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], src = source_column(instruction, memory.architecture);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    uint64_t bits = 0;
    copy_bytes(element(memory, src, row, 0), reinterpret_cast<std::byte*>(&bits), size_of(src.type));
    fill_elements(dst.type, bits, element(memory, dst, row, 0), dst.valid_cols);
  }
}

// The operand that has the destination's shape is the matrix, whichever comes first.
struct RowOperands {
  const TileOperand& matrix;
  TileOperand per_row;  // a column, or one block for each row
  bool matrix_first;
};

RowOperands sort_operands(const Instruction& instruction) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const auto matches = [&](const TileOperand& tile) {
    return tile.layout == Layout::Nd && tile.valid_rows == dst.valid_rows && tile.valid_cols == dst.valid_cols;
  };
  const bool matrix_first = a.layout == Layout::Nd && (matches(a) || !matches(b));
  RowOperands operands{matrix_first ? a : b, matrix_first ? b : a, matrix_first};
  // The chip reads the blocks one after another, whatever the width of their tile.
  if (operands.per_row.layout == Layout::Nd) operands.per_row.cols = static_cast<int32_t>(elements_per_block(dst));
  return operands;
}

// A2/A3 first spreads a column to one block per row: into `tmp`, or without one into the reserved end of UB.
Region scratch_of(const Instruction& instruction, Architecture architecture) {
  const TileOperand& tmp = instruction.tiles[3];
  const bool spreads = architecture == Architecture::A2A3 && sort_operands(instruction).per_row.layout == Layout::Dn;
  const int64_t bytes = round_up(instruction.tiles[0].valid_rows, kRowsPerBroadcast) * kBlockBytes;
  Region scratch = run_of(Space::Ub, Access::Write, tmp.rows != 0 ? tmp.address : pto::TMP_UB_OFFSET,
                          spreads ? std::min<int64_t>(bytes, pto::TMP_UB_SIZE) : 0);
  if (tmp.rows == 0) scratch.role = Role::HiddenScratch;
  return scratch;
}

Plan plan_combine(Expansion expansion, const Instruction& instruction, Architecture architecture) {
  const TileOperand& dst = instruction.tiles[0];
  const RowOperands operands = sort_operands(instruction);
  const Rectangle part = valid_part(dst);
  const Rectangle values{part.rows, operands.per_row.layout == Layout::Dn ? 1 : elements_per_block(dst)};
  if (operands.matrix.layout != Layout::Nd) {
    throw OperandError(OperandError::Kind::OutOfBounds, "both sources are column-major",
                       "pass a row-major tile of the destination's shape as one of them");
  }
  require_inside(operands.matrix, part, "source region");
  require_inside(operands.per_row, values, "per-row operand");

  const Region scratch = scratch_of(instruction, architecture);
  VectorWork work{.inner_barriers = int{!scratch.empty()} + int{expansion.exponential}};
  if (!scratch.empty()) work.steps.push_back(broadcast(dst.type, part.rows));
  expansion.add_passes(work, strided_pass(VectorClass::Binary, dst.type, part), dst.type, architecture);
  if (!expansion.exponential) {
    // Every block of a repeat reads the one that holds its row's value.
    const bool by_strips = goes_by_strips(work.steps.back(), dst.type, part);
    const int64_t values_at = scratch.empty() ? operands.per_row.address : scratch.base;
    work.steps.back().streams = {stream_of(dst, by_strips),
                                 stream_of(operands.matrix, by_strips),
                                 {static_cast<int32_t>(values_at / kBlockBytes), 0, by_strips ? 1 : 0}};
  }
  Region matrix = region_of(operands.matrix, Access::Read, part);
  if (!scratch.empty()) matrix.follows_barrier = true;
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, part), matrix, region_of(operands.per_row, Access::Read, values), scratch});
}

void combine(Expansion expansion, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  const RowOperands operands = sort_operands(instruction);
  const Region scratch = scratch_of(instruction, memory.architecture);
  const int64_t per_block = elements_per_block(dst);
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    auto matrix = make_lanes<Lane>(dst.valid_cols);
    auto spread = make_lanes<Lane>(std::max(per_block, round_up(dst.valid_cols, per_block)));
    const auto block = std::span(spread).first(static_cast<size_t>(per_block));
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      const std::byte* value = element(memory, operands.per_row, row, 0);
      if (operands.per_row.layout == Layout::Dn) {
        std::ranges::fill(spread, read_lane<Lane>(dst.type, value));
      } else {
        read_lanes(dst.type, value, block);
        for (size_t i = block.size(); i < spread.size(); ++i) spread[i] = spread[i - block.size()];
      }
      if (!scratch.empty()) {
        write_lanes(dst.type, block, memory.at(Space::Ub, scratch.base + row * kBlockBytes % scratch.burst));
      }
      read_lanes(dst.type, element(memory, operands.matrix, row, 0), matrix);
      expansion.combine(dst.type, std::span(matrix), spread.data(), operands.matrix_first);
      write_lanes(dst.type, matrix, element(memory, dst, row, 0));
    }
  });
}

}  // namespace

namespace ops {
const Definition trowexpand{"TROWEXPAND", plan_expand, expand};
const Definition trowexpandadd = define_expansion<plan_combine, combine, Binary::Add>("TROWEXPANDADD");
const Definition trowexpandsub = define_expansion<plan_combine, combine, Binary::Subtract>("TROWEXPANDSUB");
const Definition trowexpandmul = define_expansion<plan_combine, combine, Binary::Multiply>("TROWEXPANDMUL");
const Definition trowexpanddiv = define_expansion<plan_combine, combine, Binary::Divide>("TROWEXPANDDIV");
const Definition trowexpandmax = define_expansion<plan_combine, combine, Binary::Max>("TROWEXPANDMAX");
const Definition trowexpandmin = define_expansion<plan_combine, combine, Binary::Min>("TROWEXPANDMIN");
const Definition trowexpandexpdif = define_expansion<plan_combine, combine, Binary::Subtract, true>("TROWEXPANDEXPDIF");
}  // namespace ops

}  // namespace ascsim::isa
