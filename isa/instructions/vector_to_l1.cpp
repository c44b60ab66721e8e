// A5's TMOV, TEXTRACT and TINSERT from a vector core's UB to the cube core's L1. The DMA keeps the source's layout.
#include <fmt/format.h>

#include "ascsim/vector_move.hpp"
#include "isa/instructions/burst_copy.hpp"
#include "isa/machine/problem.hpp"
#include "isa/pto/values/tile_rows.hpp"

namespace ascsim::isa {
namespace {

BurstCopy to_l1(BurstCopy::Side to, BurstCopy::Side from, int64_t bursts, int64_t length) {
  return {.path = Path::UbToL1, .to = to, .from = from, .bursts = bursts, .length = length, .receiver = Owner::Cube};
}

int64_t whole_blocks(int64_t bytes) { return bytes / kBlockBytes * kBlockBytes; }

// Where an element lies among strips of `height` lines, each line one block.
int64_t strip_address(const TileOperand& tile, int64_t height, int64_t line, int64_t position) {
  const int64_t byte = position * size_of(tile.type);
  return tile.address + (byte / kBlockBytes * height + line) * kBlockBytes + byte % kBlockBytes;
}

// The destination's valid shape, written without gaps.
BurstCopy extraction(const Instruction& instruction) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(dst);
  const int64_t size = size_of(src.type);
  if (src.layout == Layout::Nd) {
    const int64_t start = src.address + (instruction.row * valid_part(src).cols + instruction.col) * size;
    return to_l1({dst.address}, {start}, 1, whole_blocks(part.rows * part.cols * size));
  }
  require_inside(src, {part.rows, part.cols, instruction.row, instruction.col}, "window");
  // The gap between the source's strips comes from the two capacities.
  const int64_t lines = round_up(part.rows, kFractalLines), gap = src.rows - dst.rows;
  if (gap < 0) {
    throw OperandError(OperandError::Kind::OutOfBounds, "the Mat tile has more rows than the Vec tile", "use TINSERT");
  }
  return to_l1({dst.address, lines * kBlockBytes},
               {strip_address(src, src.rows, instruction.row, instruction.col), (lines + gap) * kBlockBytes},
               ceil_div(part.cols * size, kBlockBytes), lines * kBlockBytes);
}

BurstCopy row_insertion(const TileOperand& dst, const TileOperand& src, const Rectangle& part) {
  const int64_t size = size_of(src.type), row_bytes = part.cols * size;
  const int64_t start = dst.address + (part.row * dst.cols + part.col) * size;
  require_inside(dst, part, "inserted part");
  if (row_bytes < kBlockBytes) return to_l1({start}, {src.address}, 1, round_up(part.rows * row_bytes, kBlockBytes));
  if (row_bytes % kBlockBytes != 0) {
    throw OperandError(OperandError::Kind::Misaligned, fmt::format("rows of {} bytes are not whole blocks", row_bytes),
                       "round the valid columns up to 32 bytes");
  }
  return to_l1({start, dst.cols * size}, {src.address, src.cols * size}, part.rows, row_bytes);
}

BurstCopy insertion(const Instruction& instruction) {
  TileOperand dst = instruction.tiles[0], src = instruction.tiles[1];
  Rectangle part = valid_part(src);
  part.row = instruction.row;
  part.col = instruction.col;
  if (src.layout == Layout::Nd) return row_insertion(dst, src, part);

  // A ZN tile holds the strips of its transpose, so a ZN destination receives an NZ source transposed.
  if (runs_along_rows(dst)) dst = transposed(dst);
  if (src.layout == Layout::Zn) {
    part = {part.cols, part.rows, part.col, part.row};
    src = transposed(src);
    if (src.compact || src.pad_to_fractal || src.spare_row) {
      src.rows = static_cast<int32_t>(round_up(part.rows, kFractalLines) + (src.spare_row ? 1 : 0));
    }
  }
  const int instructions = instruction.settings.as<VectorMove>().instructions;
  if (instructions > 1) part.rows = round_up(part.rows, kFractalLines);
  part.cols /= values_per_element(src.type);
  part.col /= values_per_element(src.type);
  require_inside(dst, part, "inserted part");
  BurstCopy copy = to_l1({strip_address(dst, dst.rows, part.row, part.col), dst.rows * kBlockBytes},
                         {src.address, src.rows * kBlockBytes}, ceil_div(part.cols * size_of(src.type), kBlockBytes),
                         part.rows * kBlockBytes);
  copy.instructions = instructions;
  return copy;
}

template <auto Describe>
Definition copying(std::string_view name) {
  return {name, [](const Instruction& instruction, Architecture) { return Describe(instruction).plan(); },
          [](const Instruction& instruction, const CoreMemory& memory) { Describe(instruction).execute(memory); }};
}

}  // namespace

namespace ops {
const Definition tmov_to_l1 = copying<extraction>("TMOV");
const Definition textract_to_l1 = copying<extraction>("TEXTRACT");
const Definition tinsert_to_l1 = copying<insertion>("TINSERT");
}  // namespace ops

}  // namespace ascsim::isa
