// TCI: on the scalar unit, or with scratch on the vector unit.
#include "pto/instructions/sequence.hpp"

#include "isa/instructions/vector_work.hpp"
#include "isa/pto/values/lane_grid.hpp"

namespace ascsim::isa {
namespace {

bool uses_vector_unit(const Instruction& instruction) { return instruction.tiles[1].rows != 0; }

Region scratch_of(const Instruction& instruction, Architecture architecture) {
  const bool used = architecture == Architecture::A2A3 && uses_vector_unit(instruction);
  const int64_t repeats = size_of(instruction.tiles[0].type) == 4 ? 3 : 7;
  return run_of(Space::Ub, Access::Write, instruction.tiles[1].address, used ? repeats * kRepeatBytes : 0);
}

// A2/A3 has no counting instruction. It builds one repeat of the sequence from constants in the scratch, and adds an
// offset to that for each repeat of the result.
VectorWork built_sequence(DType type, int64_t repeats, bool descending) {
  const bool wide = size_of(type) == 4;
  return {.steps = {step(VectorClass::Unary, DType::F32, wide ? 8 : 16, 1),
                    step(VectorClass::BlockReduce, DType::F32, wide ? 1 : 2, 1),
                    step(VectorClass::Broadcast, type, 1, 1), step(VectorClass::Binary, type, wide ? 2 : 9, 1),
                    step(VectorClass::Convert, type, wide ? 1 : 2, 1), step(VectorClass::Unary, type, repeats, 1),
                    step(VectorClass::Unary, type, descending ? 1 : 0, repeats)},
          .inner_barriers = (wide ? 6 : 8) + (descending ? 1 : 0),
          .ends_with_barrier = !descending};
}

Plan plan_sequence(const Instruction& instruction, Architecture architecture) {
  const TileOperand& dst = instruction.tiles[0];
  const Rectangle row{1, valid_part(dst).cols};
  Region written = region_of(dst, Access::Write, row);
  if (!uses_vector_unit(instruction)) {
    written.alignment = size_of(dst.type);
    return {Pipe::Scalar, {written}, ScalarWork{row.cols}};
  }
  const int64_t repeats = ceil_div(row.cols, elements_per_repeat(dst.type));
  const VectorWork work = architecture == Architecture::A5
                              ? VectorWork{.steps = {step(VectorClass::Unary, dst.type, 1, repeats)}}
                              : built_sequence(dst.type, repeats, instruction.settings.as<Counting>().descending);
  return vector_plan(architecture, work, {written, scratch_of(instruction, architecture)});
}

void count(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  const bool descending = instruction.settings.as<Counting>().descending;
  const Region scratch = scratch_of(instruction, memory.architecture);
  overwrite_scratch(memory, scratch);
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    Lane start = read_lane<Lane>(dst.type, &instruction.scalar_bits);
    // Where A2/A3 builds the sequence, it descends by negating the ascending one, start included.
    if (descending && !scratch.empty()) start = -start;
    auto lanes = make_lanes(dst.valid_cols, start);
    for (size_t index = 0; index < lanes.size(); ++index) {
      lanes[index] += descending ? -static_cast<Lane>(index) : static_cast<Lane>(index);
    }
    write_lanes(dst.type, lanes, element(memory, dst, 0, 0));
  });
}

}  // namespace

const Definition ops::tci{"TCI", plan_sequence, count};

}  // namespace ascsim::isa
