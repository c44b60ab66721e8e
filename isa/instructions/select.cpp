// TCMP, TCMPS, TSEL and TSELS. A mask row holds element 0 in the lowest bit of its first byte.
#include "pto/instructions/select.hpp"

#include <algorithm>

#include "isa/instructions/lowering.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

using pto::CmpMode;

TileOperand as_bytes(TileOperand mask) {
  mask.cols *= static_cast<int32_t>(size_of(mask.type));
  mask.type = DType::U8;
  return mask;
}

// A comparison writes the bits of whole repeats, and A5 pairs the repeats of 32-bit elements.
Rectangle written_mask(const Instruction& instruction, Architecture architecture) {
  const TileOperand mask = as_bytes(instruction.tiles[0]), &a = instruction.tiles[1];
  const Rectangle part = valid_part(a);
  require_inside(mask, {part.rows, ceil_div(part.cols, 8)}, "mask, in bytes,");
  const bool paired = architecture == Architecture::A5 && size_of(a.type) == 4;
  const int64_t bits = round_up(part.cols, elements_per_repeat(a.type) * (paired ? 2 : 1));
  return {part.rows, std::min<int64_t>(bits / 8, mask.cols)};
}

template <bool WithScalar>
Plan plan_compare(const Instruction& instruction, Architecture architecture) {
  const TileOperand mask = as_bytes(instruction.tiles[0]), &a = instruction.tiles[1], &b = instruction.tiles[2];
  const Rectangle part = valid_part(a);
  const auto mode = instruction.settings.as<CmpMode>();
  VectorWork work = chain_per_row(a.type, part, {{WithScalar ? VectorClass::Unary : VectorClass::Binary}});
  if (architecture == Architecture::A2A3) {
    if (a.type == DType::I32 && mode > CmpMode::NE) {
      throw OperandError(OperandError::Kind::OutOfBounds, "A2/A3 compares int32_t for equality only, whatever the mode",
                         "use CmpMode::EQ or NE, or convert to float first");
    }
    if (mode == CmpMode::NE) {  // the complement of equality
      work.steps.push_back(step(VectorClass::Unary, DType::U16, 1, ceil_div(part.rows * mask.cols, kRepeatBytes)));
      work.inner_barriers = 1;
    }
    if (WithScalar && b.rows != 0) work.scalar_round_trips = 1;
  }
  Plan plan = vector_plan(
      architecture, work,
      {region_of(mask, Access::Write, written_mask(instruction, architecture)), region_of(a, Access::Read, part)});
  if (b.rows != 0)
    plan.footprint.push_back(checked_region(b, Access::Read, WithScalar ? Rectangle{1, 1} : part, "source region"));
  plan.discards_values = true;
  return plan;
}

template <typename Number>
bool satisfies(CmpMode mode, Number a, Number b) {
  switch (mode) {
    case CmpMode::NE: return a != b;
    case CmpMode::LT: return a < b;
    case CmpMode::LE: return a <= b;
    case CmpMode::GT: return a > b;
    case CmpMode::GE: return a >= b;
    default: return a == b;
  }
}

template <bool WithScalar>
void compare_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand mask = as_bytes(instruction.tiles[0]), &a = instruction.tiles[1], &b = instruction.tiles[2];
  const auto mode = instruction.settings.as<CmpMode>();
  const Rectangle written = written_mask(instruction, memory.architecture);
  // A2/A3 reads the bits of 16-bit integers as half.
  const DType type = memory.architecture == Architecture::A2A3 && size_of(a.type) == 2 ? DType::F16 : a.type;
  const void* scalar = &instruction.scalar_bits;
  if (WithScalar && b.rows != 0) scalar = element(memory, b, 0, 0);
  with_lane_type(type, [&]<typename Lane>(Lane) {
    auto left = make_lanes<Lane>(a.valid_cols), right = make_lanes<Lane>(a.valid_cols, read_lane<Lane>(type, scalar));
    for (int64_t row = 0; row < a.valid_rows; ++row) {
      read_lanes(type, element(memory, a, row, 0), left);
      if (!WithScalar) read_lanes(type, element(memory, b, row, 0), right);
      std::byte* bits = element(memory, mask, row, 0);
      fill_elements(DType::U8, 0, bits, written.cols);
      for (size_t i = 0; i < left.size(); ++i) {
        const bool holds = type == DType::U64
                               ? satisfies(mode, static_cast<uint64_t>(left[i]), static_cast<uint64_t>(right[i]))
                               : satisfies(mode, left[i], right[i]);
        if (holds) bits[i / 8] |= std::byte{1} << i % 8;
      }
    }
  });
}

// A2/A3 passes an operand through tmp: the scalar once, or the mask's address for every row.
Chain lower_select(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &tmp = instruction.tiles[3];
  const Rectangle part = valid_part(dst);
  VectorWork work = chain_per_row(dst.type, part, {{VectorClass::Binary}});
  if (architecture == Architecture::A5) return {work};
  if (instruction.tiles[2].rows == 0) {
    work.inner_barriers = 1;
    return {work, {scratch_run(tmp, size_of(dst.type))}};
  }
  work.steps.push_back(step(VectorClass::Unary, DType::U32, part.rows, 1));
  work.inner_barriers = 2 * part.rows;
  return {work, {scratch_run(tmp, elements_per_repeat(dst.type) / 8)}};
}

Plan plan_select(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const Rectangle part = valid_part(dst), bits{part.rows, ceil_div(part.cols, 8)};
  Plan plan = lowered_plan(architecture, lower_select(instruction, architecture),
                           {region_of(dst, Access::Write, part), checked_region(a, Access::Read, part, "source region"),
                            checked_region(as_bytes(instruction.tiles[4]), Access::Read, bits, "mask, in bytes,")});
  if (b.rows != 0) plan.footprint.push_back(checked_region(b, Access::Read, part, "source region"));
  return plan;
}

void select_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const TileOperand mask = as_bytes(instruction.tiles[4]);
  const int64_t size = size_of(dst.type);
  auto chosen = make_lanes<std::byte>(dst.valid_cols * size);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    if (b.rows == 0) {
      fill_elements(dst.type, instruction.scalar_bits, chosen.data(), dst.valid_cols);
    } else {
      copy_bytes(element(memory, b, row, 0), chosen.data(), std::ssize(chosen));
    }
    const std::byte *bits = element(memory, mask, row, 0), *first = element(memory, a, row, 0);
    for (int64_t col = 0; col < dst.valid_cols; ++col) {
      if ((bits[col / 8] >> col % 8 & std::byte{1}) != std::byte{0})
        copy_bytes(first + col * size, chosen.data() + col * size, size);
    }
    copy_bytes(chosen.data(), element(memory, dst, row, 0), std::ssize(chosen));
  }
  spoil_scratch(lower_select(instruction, memory.architecture), region_of(dst, Access::Write, valid_part(dst)), memory);
}

}  // namespace

namespace ops {
const Definition tcmp{"TCMP", plan_compare<false>, compare_rows<false>};
const Definition tcmps{"TCMPS", plan_compare<true>, compare_rows<true>};
const Definition tsel{"TSEL", plan_select, select_rows};
const Definition tsels{"TSELS", plan_select, select_rows};
}  // namespace ops

}  // namespace ascsim::isa
