// TCI. A2/A3's vector unit cannot count, so there one repeat of the sequence is built from constants in the scratch.
#include "pto/instructions/sequence.hpp"

#include <fmt/format.h>

#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/machine/vector/reduction.hpp"
#include "isa/pto/elementwise/passes.hpp"
#include "isa/pto/fill/constants.hpp"
#include "isa/pto/vector/loops.hpp"

namespace ascsim::isa {
namespace {

using enum DType;
using enum VectorOpcode;

constexpr int64_t kFloatsPerBlock = kBlockBytes / size_of(F32);
constexpr int64_t kStageBytes = 512;  // from one intermediate result in the scratch to the next

void write_sequence(const Sequence& call, const CoreMemory& memory) {
  const TileOperand& dst = call.dst;
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    auto lanes = make_lanes(dst.valid_cols, read_lane<Lane>(dst.type, &call.scalar.bits));
    for (size_t index = 0; index < lanes.size(); ++index)
      lanes[index] += call.descends ? -static_cast<Lane>(index) : static_cast<Lane>(index);
    write_lanes(dst.type, lanes, element(memory, dst, 0, 0));
  });
}

void emit_then_wait(Lowering& out, const auto& instruction) {
  emit(out, instruction);
  out.barrier();
}

// Leaves the floats 0, 1, 2 and so on in the second stage. Each is the sum of a block of its eighths.
void count_in_floats(Lowering& out, const Address& scratch, int64_t count) {
  out.set_count_mode(true);
  out.set_mask(0, kFloatsPerBlock);
  for (int64_t value = 0; value < count; ++value)
    duplicate(out, F32, bits_of(static_cast<float>(value) / kFloatsPerBlock), {scratch + value * kBlockBytes});
  out.barrier();
  out.set_mask(0, lanes_per_repeat(F32));
  for (int64_t done = 0; done < count; done += kBlocksPerRepeat) {
    emit_then_wait(out, VectorReduction{Add,
                                        VectorReduction::Group::Block,
                                        F32,
                                        scratch + kStageBytes + done * size_of(F32),
                                        1,
                                        {scratch + done * kBlockBytes}});
  }
}

// Fills each block of a repeat with the number of its first lane.
void number_blocks(Lowering& out, DType type, ScalarOperand lanes_per_block, const Address& dst,
                   const Address& counted) {
  out.set_mask(0, kBlocksPerRepeat);
  emit_then_wait(
      out, VectorOperation{.opcode = Multiply, .type = type, .dst = {dst}, .a = {counted}, .scalar = lanes_per_block});
  out.set_count_mode(false);
  out.set_full_mask();
  emit_then_wait(out, BlockBroadcast{type == F32 ? U32 : U16, {dst}, dst, 1});
}

void count_only(Lowering& out, int64_t elements) {
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(elements));
}

// These two leave each lane's number as a real, with the mask ready for so many elements.
Address number_wide_lanes(Lowering& out, const Address& scratch, int64_t elements) {
  const Address numbers = scratch + kStageBytes;
  count_in_floats(out, scratch, kFloatsPerBlock);
  number_blocks(out, F32, scalar_operand(float{kFloatsPerBlock}), scratch, numbers);
  if (elements < lanes_per_repeat(F32)) count_only(out, elements);
  // PTO asks for eight repeats where one would do, and so takes more scratch than its manual says.
  emit_then_wait(out,
                 VectorOperation{
                     .opcode = Add, .type = F32, .dst = {numbers}, .a = {numbers, 0, 0}, .b = {scratch}, .repeats = 8});
  return numbers;
}

Address number_narrow_lanes(Lowering& out, const Address& scratch, int64_t elements) {
  constexpr int64_t kLanes = kBlockBytes / size_of(F16);
  const Address counted = scratch + 2 * kStageBytes, numbers = scratch + 3 * kStageBytes;
  count_in_floats(out, scratch, kLanes);
  emit_then_wait(out, VectorOperation{Convert, F32, F16, Rounding::NearestEven, {counted}, {scratch + kStageBytes}});
  number_blocks(out, F16, scalar_operand(half(float{kLanes})), numbers, counted);
  out.set_mask_to_first(kLanes);
  for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
    const VectorOperand lanes{numbers + block * kBlockBytes};
    emit(out, VectorOperation{.opcode = Add, .type = F16, .dst = lanes, .a = {lanes.address, 0, 0}, .b = {counted}});
  }
  out.barrier();
  elements < lanes_per_repeat(F16) ? count_only(out, elements) : out.set_full_mask();
  return numbers;
}

int64_t whole_start(Lowering& out, const Sequence& call) {
  int64_t start = 0;
  convert_elements({call.dst.type, I64, Rounding::Truncate}, reinterpret_cast<const std::byte*>(&call.scalar.bits),
                   reinterpret_cast<std::byte*>(&start), 1);
  if (is_real(call.dst.type)) {
    out.report(Problem::Kind::Harmful,
               "with a tmp tile writes the bits of integers into its tile of reals, as on a board",
               "count in integers and convert them, or leave out the tmp tile");
  } else if (call.descends && start != 0) {
    out.report(Problem::Kind::Harmful, "with a tmp tile descends from the negative of its start, as on a board",
               "negate the start, or leave out the tmp tile");
  }
  return start;
}

// It leaves the mask as its last instruction needed it.
void build_sequence(Lowering& out, const Sequence& call) {
  const bool is_wide = size_of(call.dst.type) == 4;
  const DType real = is_wide ? F32 : F16, type = is_wide ? I32 : I16;
  const int64_t start = whole_start(out, call), elements = valid_part(call.dst).cols, lanes = lanes_per_repeat(type);
  const Address dst = at(call.dst),
                numbers = (is_wide ? number_wide_lanes : number_narrow_lanes)(out, out.scratch(call.tmp), elements);
  const auto scalar = [&](int64_t value) {
    return ScalarOperand{is_wide ? bits_of(static_cast<int32_t>(value)) : bits_of(static_cast<int16_t>(value)), true};
  };
  const Address pattern = elements < lanes ? dst : numbers;
  const auto write_from = [&](int64_t first) {
    emit(out, VectorOperation{.opcode = Add,
                              .type = type,
                              .dst = {at(call.dst, 0, first)},
                              .a = {pattern},
                              .scalar = scalar(start + first)});
  };
  emit_then_wait(out, VectorOperation{Convert, real, type, Rounding::NearestEven, {pattern}, {numbers}});
  if (elements < lanes) {
    write_from(0);
  } else {
    for (int64_t first = 0; first + lanes <= elements; first += lanes) write_from(first);
    out.barrier();
    if (elements % lanes != 0) {
      out.set_mask_to_first(elements % lanes);
      write_from(elements / lanes * lanes);
    }
  }
  out.barrier();
  if (!call.descends) return;

  if (!is_wide && elements >= lanes) {
    if (elements % lanes != 0 && call.dst.cols % lanes == 0 && call.dst.cols <= kMostRepeats * lanes) {
      out.report(Problem::Kind::Harmful,
                 fmt::format("negates only the first {} of each {} elements, as on a board", elements % lanes, lanes),
                 "make the whole row valid, or leave out the tmp tile");
    }
    return pass_with_scalar(out, Multiply, call.dst, call.dst,
                            call.dst.type == F16 ? scalar_operand(half(-1.0F)) : scalar(-1));
  }
  if (elements >= lanes) count_only(out, elements);
  emit(out, VectorOperation{.opcode = Multiply, .type = type, .dst = {dst}, .a = {dst}, .scalar = scalar(-1)});
}

void lower_sequence(Lowering& out, const Sequence& call) {
  if (!call.tmp.is_absent() && !out.on_a5()) return build_sequence(out, call);
  const Rectangle row{1, valid_part(call.dst).cols};
  Region written = region_of(call.dst, Access::Write, row);
  const auto values = [call](const CoreMemory& memory) { write_sequence(call, memory); };
  if (!call.tmp.is_absent())
    return emit(out, VectorFunction{{written}, {loop_by_rows(VectorClass::Unary, call.dst.type, row)}, values});
  written.alignment = size_of(call.dst.type);
  emit(out, ScalarLoop{{written}, row.cols, values});
}

}  // namespace

namespace ops {
const DefinitionOf<Sequence> tci = define<Sequence>(signatures::tci, lower_sequence);
}  // namespace ops

}  // namespace ascsim::isa
