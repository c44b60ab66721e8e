// vector_dup and vadd.
#include "ascsim/cce_vector.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/values/lanes.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

// The elements that the instruction passes over, whether the mask lets it write them or not.
int64_t lanes_of(const RawVector& raw) {
  return raw.mask.counts ? static_cast<uint32_t>(raw.mask.low) : raw.repeats * elements_per_repeat(raw.type);
}

bool is_written(const VectorMask& mask, int64_t lane) {
  return mask.counts || ((lane < 64 ? mask.low : mask.high) >> lane % 64 & 1) != 0;
}

// The footprint has whole blocks: of each full repeat up to the last one that the mask touches, and of the remainder.
void add_operand(Plan& plan, const RawVector& raw, const RawVector::Operand& operand, Access access) {
  const int64_t lanes = lanes_of(raw), per_repeat = elements_per_repeat(raw.type);
  const auto blocks = [&](int64_t first_repeat, int64_t repeats, int64_t lanes_of_each) {
    const int64_t pitch = operand.repeat_stride * kBlockBytes;
    Region region = run_of(Space::Ub, access, offset_of(operand.at) + first_repeat * pitch, kBlockBytes);
    region.repetitions[0] = {ceil_div(lanes_of_each * size_of(raw.type), kBlockBytes),
                             operand.block_stride * kBlockBytes};
    region.repetitions[1] = {repeats, pitch};
    return region;
  };
  int64_t reach = per_repeat;
  while (reach > 0 && !is_written(raw.mask, reach - 1)) --reach;
  plan.footprint.insert(plan.footprint.end(),
                        {blocks(0, lanes / per_repeat, reach), blocks(lanes / per_repeat, 1, lanes % per_repeat)});
  std::get<VectorWork>(plan.work).streams.push_back(
      {static_cast<int32_t>(offset_of(operand.at) / kBlockBytes), operand.block_stride, operand.repeat_stride});
}

template <VectorClass Class>
Plan plan_raw(const Instruction& instruction, Architecture architecture) {
  const auto raw = instruction.settings.as<RawVector>();
  Plan plan = vector_plan(
      architecture, {.steps = {step(Class, raw.type, 1, ceil_div(lanes_of(raw), elements_per_repeat(raw.type)))}}, {});
  add_operand(plan, raw, raw.to, Access::Write);
  if (Class == VectorClass::Unary) return plan;
  add_operand(plan, raw, raw.first, Access::Read);
  add_operand(plan, raw, raw.second, Access::Read);
  return plan;
}

// `visit` is given a function from an operand to its element.
template <typename Visit>
void for_each_lane(const RawVector& raw, const CoreMemory& memory, Visit visit) {
  const int64_t per_repeat = elements_per_repeat(raw.type), per_block = per_repeat / kBlocksPerRepeat;
  for (int64_t index = 0, end = lanes_of(raw); index < end; ++index) {
    const int64_t lane = index % per_repeat;
    if (!is_written(raw.mask, lane)) continue;
    visit([&](const RawVector::Operand& operand) {
      const int64_t block = index / per_repeat * operand.repeat_stride + lane / per_block * operand.block_stride;
      return memory.at(Space::Ub, offset_of(operand.at) + block * kBlockBytes + lane % per_block * size_of(raw.type));
    });
  }
}

void duplicate(const Instruction& instruction, const CoreMemory& memory) {
  const auto raw = instruction.settings.as<RawVector>();
  for_each_lane(raw, memory, [&](auto element) { fill_elements(raw.type, raw.pattern, element(raw.to), 1); });
}

void add(const Instruction& instruction, const CoreMemory& memory) {
  const auto raw = instruction.settings.as<RawVector>();
  with_lane_type(raw.type, [&]<typename Lane>(Lane) {
    for_each_lane(raw, memory, [&](auto element) {
      const Lane sum = read_lane<Lane>(raw.type, element(raw.first)) + read_lane<Lane>(raw.type, element(raw.second));
      write_lanes(raw.type, std::span(&sum, 1), element(raw.to));
    });
  });
}

}  // namespace

namespace ops {
const Definition vector_dup{"vector_dup", plan_raw<VectorClass::Unary>, duplicate};
const Definition vadd{"vadd", plan_raw<VectorClass::Binary>, add};
}  // namespace ops

}  // namespace ascsim::isa
