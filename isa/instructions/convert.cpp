// TCVT.
#include "pto/instructions/convert.hpp"

#include <algorithm>

#include "isa/instructions/lowering.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/small_formats.hpp"

namespace ascsim::isa {
namespace {

// PTO's default is to clamp, except for these narrowings.
bool wraps_by_default(DType from, DType to) {
  if (from == DType::F16) return to == DType::I8 || to == DType::U8 || to == DType::I16;
  return ((from == DType::F32 || from == DType::I32) && to == DType::I16) || (from == DType::I64 && to == DType::I32);
}

bool has_tmp(const Instruction& instruction) { return instruction.tiles[2].rows != 0; }

// PTO makes the modes that a pair lacks truncate to integers, and round to nearest even otherwise.
Rounding rounding_of(Rounding asked, DType from, DType to) {
  if (to == DType::HiF8) return Rounding::NearestAway;
  if (to == DType::F8E4M3 || to == DType::F8E5M2) return Rounding::NearestEven;
  if (asked != Rounding::Default && (asked != Rounding::Odd || (from == DType::F32 && to == DType::F16))) return asked;
  return is_real(from) && to < DType::F16 ? Rounding::Truncate : Rounding::NearestEven;
}

Conversion conversion_of(const Instruction& instruction, Architecture architecture) {
  const DType to = instruction.tiles[0].type, from = instruction.tiles[1].type;
  // Without tmp, A2/A3 lets only the pairs that wrap by default choose.
  const bool may_choose = architecture == Architecture::A5 || has_tmp(instruction) || wraps_by_default(from, to);
  const bool saturate = instruction.saturation == Saturation::Default || !may_choose
                            ? !wraps_by_default(from, to)
                            : instruction.saturation == Saturation::On;
  const bool narrows_real = is_real(from) && to >= DType::F16 && to != DType::F32;
  return {from, to, rounding_of(instruction.rounding, from, to), saturate,
          architecture == Architecture::A5 && narrows_real && saturate};
}

// These clamp to int32 and keep the low bits of that, as PyTorch does on a GPU. A2/A3 needs tmp for it.
bool passes_through_int32(const Instruction& instruction, const Conversion& conversion, Architecture architecture) {
  if (conversion.saturate || !is_real(conversion.from) || !wraps_by_default(conversion.from, conversion.to))
    return false;
  return architecture == Architecture::A5 || (has_tmp(instruction) && conversion.to != DType::U8);
}

// A row of int4 fills half of its tile's row, whereas the rows of a 4-bit real follow each other without a gap.
TileOperand in_bytes(TileOperand tile) {
  if (is_nibble(tile.type) && tile.type != DType::I4) tile.cols /= 2;
  return tile;
}

Region converted_region(const TileOperand& tile, Access access, const Rectangle& part) {
  require_inside(tile, part, "source region");
  return region_of(in_bytes(tile), access, {part.rows, is_nibble(tile.type) ? ceil_div(part.cols, 2) : part.cols});
}

// One hardware instruction per row, even for a contiguous tile, and one more over all the rows' remainders.
VectorWork direct_work(DType wider, const Rectangle& part, int64_t passes) {
  const int64_t per_repeat = elements_per_repeat(wider);
  VectorWork work;
  if (part.cols >= per_repeat) {
    work.steps.push_back(step(VectorClass::Convert, wider, passes * part.rows, part.cols / per_repeat));
  }
  if (part.cols % per_repeat != 0) work.steps.push_back(step(VectorClass::Convert, wider, passes, part.rows));
  return work;
}

Chain lower_convert(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &tmp = instruction.tiles[2];
  const Rectangle part = valid_part(dst);
  if (!passes_through_int32(instruction, conversion_of(instruction, architecture), architecture)) {
    return {direct_work(size_of(src.type) > size_of(dst.type) ? src.type : dst.type, part, 1)};
  }
  if (architecture == Architecture::A5) return {direct_work(DType::I32, part, 2)};
  if (src.type == DType::F32) {
    VectorWork work = direct_work(DType::I32, part, 2);
    for (const VectorStep& pair : work.steps) work.inner_barriers += pair.instructions / 2;
    return {work, {scratch_run(tmp, part.cols * size_of(DType::I32))}};
  }
  // Half goes 64 elements at a time, with a barrier after each step. int8 is masked and passes through half again.
  const int64_t per_chunk = elements_per_repeat(DType::I32);
  const int64_t steps = part.rows * ceil_div(part.cols, per_chunk) * (dst.type == DType::I8 ? 6 : 2);
  return {closed({.steps = {step(VectorClass::Convert, DType::I32, steps, 1)}, .inner_barriers = steps}),
          {scratch_run(tmp, std::min(part.cols, per_chunk) * size_of(DType::I32))}};
}

Plan plan_convert(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(dst);
  return lowered_plan(architecture, lower_convert(instruction, architecture),
                      {converted_region(dst, Access::Write, part), converted_region(src, Access::Read, part)});
}

void convert_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand dst = in_bytes(instruction.tiles[0]), src = in_bytes(instruction.tiles[1]);
  const Conversion conversion = conversion_of(instruction, memory.architecture);
  const bool indirect = passes_through_int32(instruction, conversion, memory.architecture);
  auto wide = make_lanes<std::byte>(indirect ? dst.valid_cols * size_of(DType::I32) : 0);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    std::byte *from = element(memory, src, row, 0), *to = element(memory, dst, row, 0);
    if (indirect) {
      convert_elements({src.type, DType::I32, conversion.rounding}, from, wide.data(), dst.valid_cols);
      convert_elements({.from = DType::I32, .to = dst.type, .saturate = false}, wide.data(), to, dst.valid_cols);
    } else {
      convert_elements(conversion, from, to, dst.valid_cols);
    }
  }
  if (!indirect) return;
  spoil_scratch(lower_convert(instruction, memory.architecture), region_of(dst, Access::Write, valid_part(dst)),
                memory);
}

}  // namespace

namespace ops {
const Definition tcvt{"TCVT", plan_convert, convert_rows};
}  // namespace ops

}  // namespace ascsim::isa
