// TGATHER by indices and by a pattern, and TGATHERB.
#include "pto/instructions/gather.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/instructions/indices.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// A2/A3 first turns a row's indices into byte offsets: in the result if they fit there, otherwise in `tmp`.
bool keeps_offsets_in_tmp(const TileOperand& dst, Architecture architecture) {
  return architecture == Architecture::A2A3 && size_of(dst.type) == 2;
}

TileOperand offsets_tile(const Instruction& instruction) {
  TileOperand offsets = instruction.tiles[0];
  offsets.type = DType::U32;
  offsets.address = instruction.tiles[3].address;
  return offsets;
}

Plan plan_gather(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const Rectangle part = valid_part(dst);
  require_inside(indices, part, "block of indices");
  const int64_t index_repeats = ceil_div(part.cols, elements_per_repeat(indices.type));
  VectorWork work{.steps = {step(VectorClass::Gather, dst.type, 1, part.rows * index_repeats)}};
  if (architecture == Architecture::A2A3) {
    work = {
        .steps = {step(VectorClass::Unary, indices.type, part.rows, index_repeats),
                  step(VectorClass::Gather, dst.type, part.rows, ceil_div(part.cols, elements_per_repeat(dst.type)))},
        .inner_barriers = part.rows};
  }
  const Rectangle scratch = keeps_offsets_in_tmp(dst, architecture) ? part : Rectangle{};
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, part), whole_tile(src, Access::Read), region_of(indices, Access::Read, part),
       region_of(offsets_tile(instruction), Access::Write, scratch)});
}

void gather(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const TileOperand offsets = offsets_tile(instruction);
  const int64_t size = size_of(dst.type);
  IndexCheck check(int64_t{src.rows} * src.cols, "elements of the source tile");
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    for (int64_t col = 0; col < dst.valid_cols; ++col) {
      const int64_t index = read_index(indices.type, element(memory, indices, row, col));
      if (keeps_offsets_in_tmp(dst, memory.architecture)) {
        fill_elements(offsets.type, static_cast<uint64_t>(index * size), element(memory, offsets, row, col), 1);
      }
      if (!check.admits(index)) continue;
      copy_bytes(memory.at(Space::Ub, src.address + index * size), element(memory, dst, row, col), size);
    }
  }
  check.report();
}

Plan plan_block_gather(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &offsets = instruction.tiles[2];
  const Rectangle part = valid_part(dst), blocks{part.rows, ceil_div(part.cols * size_of(dst.type), kBlockBytes)};
  require_inside(offsets, blocks, "block of offsets");
  const VectorStep copy =
      step(VectorClass::Unary, dst.type, part.rows, ceil_div(part.cols, elements_per_repeat(dst.type)));
  return vector_plan(
      architecture, {.steps = {copy}},
      {region_of(dst, Access::Write, part), whole_tile(src, Access::Read), region_of(offsets, Access::Read, blocks)});
}

void gather_blocks(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &offsets = instruction.tiles[2];
  const int64_t row_bytes = dst.valid_cols * size_of(dst.type);
  IndexCheck check(whole_tile(src, Access::Read).burst / kBlockBytes * kBlockBytes, "bytes of the source tile");
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    for (int64_t done = 0; done < row_bytes; done += kBlockBytes) {
      const int64_t offset = read_index(offsets.type, element(memory, offsets, row, done / kBlockBytes));
      if (!check.admits(offset)) continue;
      if (offset % kBlockBytes != 0) {
        throw OperandError(OperandError::Kind::Misaligned, fmt::format("the offset {} is not a multiple of 32", offset),
                           "give the offsets of whole blocks, in bytes");
      }
      copy_bytes(memory.at(Space::Ub, src.address + offset), element(memory, dst, row, 0) + done,
                 std::min(kBlockBytes, row_bytes - done));
    }
  }
  check.report();
}

// The result of a pattern, as a tile. Picked elements are packed without regard to the destination's rows, except
// 64-bit ones, whose rows lie a fixed share of those apart.
TileOperand picked(const Instruction& instruction) {
  const auto pattern = instruction.settings.as<Pattern>();
  const Rectangle part = valid_part(instruction.tiles[1]);
  const auto among = [&](int64_t count) { return ceil_div(count - pattern.phase, pattern.period); };
  TileOperand result = instruction.tiles[0];
  result.valid_rows = static_cast<int32_t>(pattern.whole_rows ? among(part.rows) : part.rows);
  result.valid_cols = static_cast<int32_t>(pattern.whole_rows ? part.cols : among(part.cols));
  if (pattern.whole_rows || result.valid_cols == 0) return result;
  const int32_t capacity = result.rows * result.cols;
  result.cols = size_of(result.type) == 8 ? std::max(result.cols / pattern.period, 1) : result.valid_cols;
  result.rows = capacity / result.cols;
  return result;
}

Plan plan_pattern_gather(const Instruction& instruction, Architecture architecture) {
  const TileOperand dst = picked(instruction), &src = instruction.tiles[1];
  const Rectangle part = valid_part(src), result{dst.valid_rows, dst.valid_cols};
  require_inside(dst, result, "result");
  const int64_t repeats = ceil_div(part.cols, elements_per_repeat(src.type));
  const VectorStep pick = instruction.settings.as<Pattern>().whole_rows
                              ? step(VectorClass::Unary, src.type, result.rows, repeats)
                              : step(VectorClass::Unary, src.type, 1, part.rows * repeats);
  return vector_plan(architecture, {.steps = {pick}},
                     {region_of(dst, Access::Write, result), region_of(src, Access::Read, part)});
}

void gather_pattern(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand dst = picked(instruction), &src = instruction.tiles[1];
  const auto [period, phase, whole_rows] = instruction.settings.as<Pattern>();
  const int64_t size = size_of(src.type);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    std::byte* to = element(memory, dst, row, 0);
    if (whole_rows) {
      copy_bytes(element(memory, src, row * period + phase, 0), to, dst.valid_cols * size);
      continue;
    }
    const std::byte* from = element(memory, src, row, phase);
    for (int64_t col = 0; col < dst.valid_cols; ++col) copy_bytes(from + col * period * size, to + col * size, size);
  }
}

}  // namespace

namespace ops {
const Definition tgather{"TGATHER", plan_gather, gather};
const Definition tgather_pattern{"TGATHER", plan_pattern_gather, gather_pattern};
const Definition tgather_blocks{"TGATHERB", plan_block_gather, gather_blocks};
}  // namespace ops

}  // namespace ascsim::isa
