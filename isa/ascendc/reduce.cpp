#include "ascendc/reduce.hpp"

#include <cstring>

#include "isa/ascendc/masks.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/vector/reduction.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::ReduceType;
using Group = VectorReduction::Group;
using Result = VectorReduction::Result;

VectorOpcode opcode_of(ReduceType operation) {
  return operation == ReduceType::SUM   ? VectorOpcode::Add
         : operation == ReduceType::MAX ? VectorOpcode::Max
                                        : VectorOpcode::Min;
}

void reduce_groups(Call& call, const GroupReduction& given) {
  const DType type = given.dst.type;
  const bool is_sum = given.operation == ReduceType::SUM;
  if (given.group == Group::Pair && !is_sum) refuse("pairs can only be added", "use ReduceType::SUM");
  const Result result = is_sum || given.group != Group::Repeat ? Result::Value : static_cast<Result>(given.order);
  const VectorReduction reduction{opcode_of(given.operation),
                                  given.group,
                                  type,
                                  call.in(Space::Ub, given.dst),
                                  given.dst_stride,
                                  operand_of(call, given.source, given.lanes, type),
                                  given.lanes.repeats,
                                  result};
  under_mask(call.out, given.lanes, type, [&] { emit(call.out, reduction); });
}

// The scalar unit finishes the call, and the vector pipe and the stores then wait for it.
void finish_on_scalar_unit(Lowering& out, int event_id, ScalarLoop loop) {
  out.hand_over(Pipe::Vector, Pipe::Scalar, event_id);
  emit(out, std::move(loop));
  out.hand_over(Pipe::Scalar, Pipe::Vector, event_id);
  out.hand_over(Pipe::Scalar, Pipe::Mte3, event_id);
}

Region elements_at(const Address& first, Access access, DType type, int64_t count) {
  Region region = run_at(first, access, count * size_of(type));
  region.alignment = size_of(type);
  region.type = type;
  return region;
}

// Leaves one result for each repeat, and returns how many there are.
int64_t reduce_repeats(Lowering& out, VectorReduction reduction, const Lanes& lanes) {
  const bool is_counted = lanes.form == Lanes::Form::Count || out[control::kMaskCounts] != 0;
  const int64_t repeats = is_counted ? ceil_div(static_cast<int64_t>(lanes.low), lanes_per_repeat(reduction.type))
                                     : out.field(lanes.repeats, 16, "repeat count");
  const int64_t result_bytes = size_of(reduction.type) * (reduction.result == Result::Value ? 1 : 2);
  under_mask(out, lanes, reduction.type, [&] {
    for (int64_t done = 0; done < (is_counted ? 1 : repeats); done += kMostRepeats) {
      reduction.repeats = std::min(kMostRepeats, repeats - done);
      emit(out, reduction);
      reduction.dst = reduction.dst + kMostRepeats * result_bytes;
      reduction.source.address = reduction.source.address + kMostRepeats * reduction.source.repeat_stride * kBlockBytes;
    }
  });
  return repeats;
}

// From each repeat's extreme and its place there.
Values pick_extreme(VectorOpcode opcode, DType type, const Address& dst, const Address& pairs, int64_t count) {
  return [=](const CoreMemory& memory) {
    const int64_t size = size_of(type);
    int64_t best = 0;
    with_lane_type(type, [&]<typename Lane>(Lane) {
      const auto value = [&](int64_t repeat) { return read_lane<Lane>(type, memory.at(pairs + 2 * repeat * size)); };
      for (int64_t repeat = 1; repeat < count; ++repeat)
        best = displaces(binary_of(opcode), value(repeat), value(best)) ? repeat : best;
    });
    int64_t index = 0;
    std::memcpy(&index, memory.at(pairs + (2 * best + 1) * size), static_cast<size_t>(std::min<int64_t>(size, 4)));
    index += best * lanes_per_repeat(type);
    std::memmove(memory.at(dst), memory.at(pairs + 2 * best * size), static_cast<size_t>(size));
    std::memcpy(memory.at(dst + size), &index, static_cast<size_t>(size));
  };
}

void find_index(Lowering& out, const WholeReduction& given, VectorReduction first, const Address& dst) {
  // The vendor's library reads one index back from each of three rounds.
  constexpr int64_t kScalarAccesses = 5;
  if (size_of(first.type) > 4) refuse("ascsim does not support an index for elements of 64 bits", "leave calIndex off");
  first.result = Result::ValueAndIndex;
  const int64_t count = reduce_repeats(out, first, given.lanes);
  if (count == 0) return;
  Footprint footprint = {elements_at(dst, Access::Write, first.type, 2),
                         elements_at(first.dst, Access::Read, first.type, 2 * count)};
  Values values = pick_extreme(first.opcode, first.type, dst, first.dst, count);
  if (!out.on_a5())
    return finish_on_scalar_unit(out, given.event_id, {std::move(footprint), kScalarAccesses, std::move(values)});
  const VectorStep step{VectorClass::Reduce, size_of(first.type) <= 2, 1,
                        ceil_div(2 * count, lanes_per_repeat(first.type))};
  emit(out, VectorFunction{std::move(footprint), {step}, std::move(values)});
}

void reduce_whole(Call& call, const WholeReduction& given) {
  Lowering& out = call.out;
  const DType type = given.dst.type;
  const Address dst = call.in(Space::Ub, given.dst);
  VectorReduction reduction{
      opcode_of(given.operation), Group::Repeat, type, dst, 1, operand_of(call, given.source, given.lanes, type)};
  Lanes lanes = given.lanes;
  const bool is_counted = lanes.form == Lanes::Form::Count;
  if (is_counted && lanes.low == 0) return;
  if (is_counted && given.operation == ReduceType::SUM && !out.on_a5()) {
    reduction.result = Result::Total;
    under_mask(out, lanes, type, [&] { emit(out, reduction); });
    const Footprint footprint = {elements_at(dst, Access::Write, type, 1),
                                 elements_at(results::kSum, Access::Read, type, 1)};
    return finish_on_scalar_unit(out, given.event_id, {footprint, 1, [=](const CoreMemory& memory) {
                                                         copy_bytes(memory.at(results::kSum), memory.at(dst),
                                                                    size_of(type));
                                                       }});
  }

  reduction.dst = call.in(Space::Ub, given.scratch);
  if (given.finds_index && given.operation != ReduceType::SUM) return find_index(out, given, reduction, dst);
  // Each round reduces the results of the one before, in place, until one repeat holds them all.
  const int64_t most = lanes_per_repeat(type);
  const auto is_last = [&] {
    return lanes.form == Lanes::Form::Count ? lanes.low <= static_cast<uint64_t>(most)
                                            : lanes.repeats <= 1 && out[control::kMaskCounts] == 0;
  };
  while (!is_last()) {
    lanes = counted(reduce_repeats(out, reduction, lanes));
    reduction.source = {reduction.dst};
    out.barrier();
  }
  reduction.dst = dst;
  reduce_repeats(out, reduction, lanes);
  // The 950 has no register for the sum. Its library waits for it, and keeps a copy for GetReduceRepeatSumSpr.
  if (is_counted && given.operation == ReduceType::SUM && (type == DType::F16 || type == DType::F32)) {
    const Footprint footprint = {elements_at(results::kSum, Access::Write, type, 1),
                                 elements_at(dst, Access::Read, type, 1)};
    out.hand_over(Pipe::Vector, Pipe::Scalar, given.event_id);
    emit(out, ScalarLoop{footprint, 1, [=](const CoreMemory& memory) {
                           copy_bytes(memory.at(dst), memory.at(results::kSum), size_of(type));
                         }});
  }
}

}  // namespace

namespace ops {
const DefinitionOf<GroupReduction> group_reduction = define_call(CoreKind::Vector, reduce_groups);
const DefinitionOf<WholeReduction> whole_reduction = define_call(CoreKind::Vector, reduce_whole);
}  // namespace ops

}  // namespace ascsim::ascendc
