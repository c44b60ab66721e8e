#include "isa/instructions/lowering.hpp"

#include <fmt/format.h>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {

VectorWork chain(const Instruction& instruction, const Rectangle& part, std::initializer_list<Passes> passes,
                 int64_t barriers) {
  // Scratch and masks do not decide how the rows are swept, and the wider type decides how long a repeat is.
  const auto& tiles = instruction.tiles;
  Instruction swept{{.tiles = {tiles[0], tiles[1], tiles[2]}}, nullptr, {}};
  if (size_of(tiles[1].type) > size_of(tiles[0].type)) swept.tiles[0].type = tiles[1].type;
  VectorWork work{.steps = {}, .inner_barriers = barriers};
  for (const auto& [operation, count] : passes) {
    work.steps.push_back(pass(operation, swept, part));
    work.steps.back().instructions *= count;
  }
  return work;
}

VectorWork chain_per_row(DType type, const Rectangle& part, std::initializer_list<Passes> passes, int64_t barriers) {
  VectorWork work{.steps = {}, .inner_barriers = barriers * part.rows};
  for (const auto& [operation, count] : passes) {
    work.steps.push_back(step(operation, type, count * part.rows, ceil_div(part.cols, elements_per_repeat(type))));
  }
  return work;
}

VectorWork closed(VectorWork work) {
  if (work.inner_barriers > 0) --work.inner_barriers;
  work.ends_with_barrier = true;
  return work;
}

Region checked_region(const TileOperand& tile, Access access, const Rectangle& part, std::string_view role) {
  require_inside(tile, part, role);
  return region_of(tile, access, part);
}

Region scratch_run(const TileOperand& tmp, int64_t bytes) {
  const int64_t capacity = int64_t{tmp.rows} * tmp.cols * size_of(tmp.type);
  if (bytes > capacity) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("it needs {} bytes of scratch, and its tmp tile has {}", bytes, capacity),
                       "enlarge the tmp tile");
  }
  return run_of(Space::Ub, Access::Write, tmp.address, bytes);
}

Plan lowered_plan(Architecture architecture, const Chain& lowering, std::initializer_list<Region> operands) {
  Plan plan = vector_plan(architecture, lowering.work, operands);
  for (const Region& region : lowering.scratch) plan.footprint.push_back(region);
  return plan;
}

void spoil_scratch(const Chain& lowering, const Region& result, const CoreMemory& memory) {
  if (lowering.scratch.empty()) return;
  std::vector<std::byte> kept;
  result.for_each_burst([&](int64_t address) {
    const std::byte* burst = memory.at(Space::Ub, address);
    kept.insert(kept.end(), burst, burst + result.burst);
  });
  for (const Region& region : lowering.scratch) {
    region.for_each_burst(
        [&](int64_t address) { fill_elements(DType::U8, 0xff, memory.at(Space::Ub, address), region.burst); });
  }
  const std::byte* next = kept.data();
  result.for_each_burst([&](int64_t address) {
    copy_bytes(next, memory.at(Space::Ub, address), result.burst);
    next += result.burst;
  });
}

}  // namespace ascsim::isa
