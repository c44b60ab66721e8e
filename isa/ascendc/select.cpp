#include "ascendc/select.hpp"

#include <fmt/format.h>

#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/ascendc/masks.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::SELMODE;
using Kind = Source::Kind;

// The 950 would hold a single element in a register. Here it fills a block of the scratch, which every lane reads.
VectorOperand spread(Call& call, const Source& source, ScalarOperand scalar, DType type) {
  const Address block = Call::scratch();
  const int64_t size = size_of(type);
  Footprint footprint = {run_at(block, Access::Write, kBlockBytes)};
  std::optional<Address> element;
  if (source.kind == Kind::FirstElement) {
    element = call.in(Space::Ub, source.operand.tensor);
    footprint.emplace_back(run_at(*element, Access::Read, size)).alignment = size;
  }
  emit(call.out,
       VectorFunction{std::move(footprint), {{VectorClass::Broadcast, size <= 2, 1, 1}}, [=](const CoreMemory& memory) {
                        const void* bits = element ? static_cast<const void*>(memory.at(*element)) : &scalar.bits;
                        for (int64_t at = 0; at < kBlockBytes; at += size)
                          std::memcpy(memory.at(block + at), bits, static_cast<size_t>(size));
                      }});
  return {block, 0, 0};
}

void compare(Call& call, const Comparison& given) {
  using enum Relation;
  constexpr std::array kRelations = {Less, Greater, Equal, LessOrEqual, GreaterOrEqual, NotEqual};
  constexpr std::array kMirrored = {Greater, Less, Equal, GreaterOrEqual, LessOrEqual, NotEqual};
  Lowering& out = call.out;
  if (index_of(given.mode) >= kRelations.size()) refuse("there is no such CMPMODE", "use one from LT to NE");
  const bool is_mirrored = given.a.kind >= Kind::Scalar;
  const Strided& left = is_mirrored ? given.b.operand : given.a.operand;
  const DType type = left.tensor.type;
  VectorCompare instruction{(is_mirrored ? kMirrored : kRelations)[index_of(given.mode)],
                            type,
                            given.bits.space == Space::Results ? results::kCompareMask : call.in(Space::Ub, given.bits),
                            operand_of(call, left, given.lanes, type),
                            {},
                            given.scalar,
                            given.lanes.repeats};
  const Source& right = is_mirrored ? given.a : given.b;
  if (right.kind == Kind::Tensor) instruction.b = operand_of(call, right.operand, given.lanes, type);
  if (right.kind == Kind::FirstElement) instruction.b = spread(call, right, {}, type);
  if (!out.on_a5() && !is_real(type) && (type != DType::I32 || instruction.relation != Equal))
    refuse("A2/A3 compares half and float, and int32_t only for EQ", "cast to float first");
  if (out.on_a5() || given.lanes.form != Lanes::Form::Count)
    return under_mask(out, given.lanes, type, [&] { emit(out, instruction); });

  // The bits of so many repeats end on a block.
  constexpr int64_t kMostAtOnce = 252;
  const int64_t lanes = lanes_per_repeat(type), count = static_cast<int64_t>(given.lanes.low),
                repeats = std::min(count / lanes, kUbBytesOnA2A3);
  if (count % lanes != 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("is given {} elements, but compares only whole repeats of 256 bytes: as on a board, the "
                           "last {} are left out",
                           count, count % lanes),
               fmt::format("round the count up to {}", round_up(count, lanes)));
  }
  for (int64_t done = 0; done < repeats; done += kMostAtOnce) {
    instruction.repeats = std::min(kMostAtOnce, repeats - done);
    emit(out, instruction);
    instruction.dst = instruction.dst + kMostAtOnce * lanes / 8;
    for (VectorOperand* source : {&instruction.a, &instruction.b})
      source->address = source->address + kMostAtOnce * kRepeatBytes;
  }
}

// On A2/A3 the compare mask must first get the bits, their address or the scalar. The last two go by way of the
// scratch.
void prepare(Lowering& out, const VectorSelect& select, ScalarOperand scalar) {
  const bool is_direct = select.mode == VectorSelect::Mode::ByRegister,
             is_address = select.mode == VectorSelect::Mode::ByAddress;
  if (!is_direct) {
    const DType type = is_address ? DType::U32 : select.type;
    const ScalarOperand value = is_address ? ScalarOperand{static_cast<uint64_t>(select.bits.offset), true} : scalar;
    out.set_count_mode(false);
    out.set_mask_to_first(kBlockBytes / size_of(type));
    emit(out,
         VectorOperation{.opcode = VectorOpcode::Duplicate, .type = type, .dst = {Call::scratch()}, .scalar = value});
    out.barrier();
  }
  emit(out, CompareMaskMove{is_direct ? select.bits : Call::scratch(), true});
  out.barrier();
}

void choose(Call& call, const Selection& given) {
  Lowering& out = call.out;
  const DType type = given.dst.tensor.type;
  const bool has_scalar = given.a.kind >= Kind::Scalar || given.b.kind >= Kind::Scalar;
  if (!given.is_prepared && has_scalar != (given.mode == SELMODE::VSEL_TENSOR_SCALAR_MODE))
    refuse("its SELMODE does not fit its second source",
           "use VSEL_TENSOR_SCALAR_MODE with a scalar, and one of the others with a tensor");
  VectorSelect instruction{static_cast<VectorSelect::Mode>(given.mode), type,
                           operand_of(call, given.dst, given.lanes, type)};
  instruction.knows_bits = given.bits.space != Space::Gm;
  if (instruction.knows_bits) instruction.bits = call.in(Space::Ub, given.bits);
  instruction.a = given.a.kind == Kind::Tensor ? operand_of(call, given.a.operand, given.lanes, type)
                                               : spread(call, given.a, given.scalar, type);
  instruction.b = given.b.kind == Kind::Tensor ? operand_of(call, given.b.operand, given.lanes, type)
                                               : VectorOperand{instruction.bits};
  instruction.repeats = given.lanes.repeats;
  if (given.b.kind == Kind::FirstElement) instruction.b = spread(call, given.b, {}, type);
  if (has_scalar && given.b.kind != Kind::Scalar) {
    instruction.mode = VectorSelect::Mode::ByAddress;
  } else if (out.on_a5()) {
    instruction.scalar = given.scalar;
  } else if (!given.is_prepared) {
    const VectorMask before = out.mask_for(lanes_per_repeat(type));
    prepare(out, instruction, given.scalar);
    if (before.counts) out.set_count_mode(true);
    if (!given.lanes.sets_mask) out.set_mask(before.high, before.low);
    instruction.knows_bits = instruction.mode != VectorSelect::Mode::ByRegister;
  }
  under_mask(out, given.lanes, type, [&] { emit(out, instruction); });
}

void move_mask(Call& call, const MaskMove& move) {
  emit(call.out, CompareMaskMove{call.in(Space::Ub, move.tensor), move.is_into_register});
}

}  // namespace

namespace ops {
const DefinitionOf<Comparison> comparison = define_call(CoreKind::Vector, compare);
const DefinitionOf<Selection> selection = define_call(CoreKind::Vector, choose);
const DefinitionOf<MaskMove> mask_move = define_call(CoreKind::Vector, move_mask);
}  // namespace ops

}  // namespace ascsim::ascendc
