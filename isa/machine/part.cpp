#include "isa/machine/part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "isa/machine/joint_footprint.hpp"

namespace ascsim::isa {
namespace {

using Instructions = std::span<MachineInstruction>;

// A joint region has the type of the first instruction that reads its start, or of the last that writes it.
void find_type(Region& joint, Instructions instructions) {
  const bool is_read = joint.access == Access::Read;
  for (size_t i = 0; i < instructions.size() && !joint.type; ++i) {
    for (const Region& region : instructions[is_read ? i : instructions.size() - 1 - i].plan.footprint) {
      if (!region.type || region.space != joint.space || (region.access == Access::Read) != is_read) continue;
      if (const auto [first, end] = region.extent(); first <= joint.base && joint.base < end) joint.type = region.type;
    }
  }
}

void complete_types(Plan& plan, Instructions instructions, std::span<const TileOperand> tiles) {
  for (Region& region : plan.footprint) {
    const auto tile = region.tile == 0 ? tiles.end() : std::ranges::find(tiles, region.tile, &TileOperand::number);
    if (tile != tiles.end()) region.type = tile->type;
    if (plan.pipe == Pipe::Vector || plan.pipe == Pipe::Scalar) find_type(region, instructions);
  }
  // A plain copy has the same elements at both ends.
  if (plan.footprint.size() != 2 || !std::holds_alternative<MoveWork>(plan.work)) return;
  std::optional<DType>&to = plan.footprint[0].type, &from = plan.footprint[1].type;
  if (!to) to = from;
  if (!from) from = to;
}

SharedPart make_part(Plan plan, Instructions instructions, std::span<const TileOperand> tiles) {
  static uint64_t parts_made = 0;
  complete_types(plan, instructions, tiles);
  auto part = std::make_shared<Part>(Part{std::move(plan), ++parts_made, std::ssize(instructions)});
  std::ranges::copy_if(tiles, std::back_inserter(part->tiles), [](const auto& tile) { return !tile.is_absent(); });
  part->reaches_global_memory = std::ranges::count(part->footprint, Space::Gm, &Region::space) != 0;
  part->has_result = std::ranges::any_of(part->footprint, [&](const Region& any) { return is_result(any, tiles); });
  for (MachineInstruction& instruction : instructions) {
    const std::string_view name = instruction.is_barrier() ? "pipe_barrier" : instruction.name;
    const auto listed = std::ranges::find(part->listing, name, &Part::Count::name);
    ++(listed == part->listing.end() ? part->listing.emplace_back(Part::Count{name, 0}) : *listed).instructions;
    if (instruction.values) part->values.push_back(std::move(instruction.values));
  }
  return part;
}

bool takes_as_long(const VectorStep& a, const VectorStep& b) {
  // Moving all operands by the same number of blocks leaves their bank conflicts as they are.
  const auto is_alike = [&](const UbStream& x, const UbStream& y) {
    return x.block_stride == y.block_stride && x.repeat_stride == y.repeat_stride &&
           (x.first - a.streams[0].first - (y.first - b.streams[0].first)) % kUbBankGroups == 0;
  };
  return a.operation == b.operation && a.narrow == b.narrow && a.repeats == b.repeats &&
         std::ranges::equal(a.streams, b.streams, is_alike);
}

VectorWork joint_vector_work(Instructions instructions) {
  VectorWork joint;
  bool is_behind_barrier = false;
  for (const MachineInstruction& instruction : instructions) {
    if (instruction.is_barrier()) {
      is_behind_barrier = true;
      continue;
    }
    if (std::exchange(is_behind_barrier, false)) {
      ++joint.inner_barriers;
      if (!joint.steps.empty()) ++joint.steps[joint.last_step].barriers;
      joint.closing_repeats = 0;
    }
    const auto& work = std::get<VectorWork>(instruction.plan.work);
    for (const VectorStep& step : work.steps) {
      const auto like =
          std::ranges::find_if(joint.steps, [&](const auto& other) { return takes_as_long(step, other); });
      joint.last_step = static_cast<size_t>(like - joint.steps.begin());
      if (like == joint.steps.end()) {
        joint.steps.push_back(step);
      } else {
        like->instructions += step.instructions;
      }
    }
    joint.closing_repeats += work.repeats();
    if (joint.inner_barriers == 0) joint.opening_repeats = joint.closing_repeats;
  }
  joint.ends_with_barrier = is_behind_barrier;
  return joint;
}

// The checks look at an index's bytes as they are when the part starts, so what takes indices is never joined.
bool stands_alone(const MachineInstruction& instruction) {
  if (instruction.is_barrier()) return false;
  const auto* scalar = std::get_if<ScalarWork>(&instruction.plan.work);
  const auto* vector = std::get_if<VectorWork>(&instruction.plan.work);
  const bool is_closed = vector != nullptr && vector->ends_with_barrier;
  return instruction.plan.list_indexed || is_closed || (scalar != nullptr && scalar->route != ScalarRoute::Direct);
}

Plan joint_plan(Instructions instructions, std::span<const TileOperand> tiles) {
  Plan plan = instructions.front().plan;
  if (!stands_alone(instructions.front())) plan.footprint = joint_footprint(instructions, tiles);
  if (auto* vector = std::get_if<VectorWork>(&plan.work); vector != nullptr && stands_alone(instructions.front())) {
    vector->opening_repeats = vector->closing_repeats = vector->repeats();
    vector->ends_with_barrier = vector->ends_with_barrier || instructions.back().is_barrier();
  } else if (vector != nullptr) {
    *vector = joint_vector_work(instructions);
  } else {
    for (const MachineInstruction& next : instructions.subspan(1))
      std::get<ScalarWork>(plan.work).memory_accesses += std::get<ScalarWork>(next.plan.work).memory_accesses;
  }
  return plan;
}

// For the vector pipe and the scalar unit.
std::vector<SharedPart> join_steps(Instructions instructions, std::span<const TileOperand> tiles) {
  std::vector<SharedPart> parts;
  while (!instructions.empty()) {
    const bool is_alone = stands_alone(instructions.front());
    const auto end = std::find_if(instructions.begin() + 1, instructions.end(), [&](const MachineInstruction& next) {
      return is_alone ? !next.is_barrier() : stands_alone(next);
    });
    const Instructions joined(instructions.begin(), end);
    parts.push_back(make_part(joint_plan(joined, tiles), joined, tiles));
    instructions = instructions.subspan(joined.size());
  }
  return parts;
}

// The memory system times a transfer by its one pattern of bursts, so moves join only where they make a pattern.
std::vector<SharedPart> join_moves(Instructions instructions, std::span<const TileOperand> tiles) {
  std::vector<Pattern> patterns;
  patterns.reserve(instructions.size());
  for (size_t i = 0; i < instructions.size(); ++i) patterns.push_back({instructions[i].plan.footprint, i});
  fold(patterns, [&](const Pattern& a, const Pattern& b) {
    const Plan &first = instructions[a.first].plan, &second = instructions[b.first].plan;
    const auto* move = std::get_if<MoveWork>(&first.work);
    return move != nullptr && *move == std::get<MoveWork>(second.work) && !first.list_indexed &&
           first.unit_flag == UnitFlag::Off && second.unit_flag == UnitFlag::Off;
  });

  std::vector<SharedPart> parts;
  for (Pattern& pattern : patterns) {
    Plan plan = instructions[pattern.first].plan;
    plan.footprint = std::move(pattern.footprint);
    if (auto* move = std::get_if<MoveWork>(&plan.work)) {
      const auto times = static_cast<int64_t>(pattern.members);
      move->instructions *= times;
      move->bytes = times * move->bytes;
      move->elements *= times;
      if (times > 1) plan.result.reset();
    }
    parts.push_back(make_part(std::move(plan), instructions.subspan(pattern.first, pattern.members), tiles));
  }
  return parts;
}

}  // namespace

bool is_result(const Region& region, std::span<const TileOperand> tiles) {
  const auto is_its_scratch = [&](const TileOperand& tile) { return tile.number == region.tile && tile.is_scratch; };
  return region.access != Access::Read && region.role != Role::HiddenScratch && region.space != Space::Results &&
         !region.empty() && std::ranges::none_of(tiles, is_its_scratch);
}

std::string spell(std::span<const Part::Count> listing) {
  std::string text;
  for (const auto& [name, count] : listing)
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", count == 1 ? "" : fmt::format("{} ", count), name);
  return text;
}

std::string_view lasting(const std::string& name) {
  static auto* const kNames = new std::set<std::string>;  // results are written while statics are destroyed
  return *kNames->insert(name).first;
}

std::vector<SharedPart> join_into_parts(Instructions instructions, std::span<const TileOperand> tiles) {
  const Pipe pipe = instructions.front().plan.pipe;
  return pipe == Pipe::Vector || pipe == Pipe::Scalar ? join_steps(instructions, tiles)
                                                      : join_moves(instructions, tiles);
}

}  // namespace ascsim::isa
