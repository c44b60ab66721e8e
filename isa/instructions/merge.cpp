// TMRGSORT.
#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "isa/instructions/inner_flags.hpp"
#include "isa/instructions/sorted_pairs.hpp"
#include "isa/machine/problem.hpp"
#include "pto/instructions/sort.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kMergedLists = 4;

using Lists = std::array<Region, kMergedLists>;  // an absent list is empty

struct Merged {
  std::vector<ScoredIndex> pairs;
  std::array<int64_t, kMergedLists> taken = {};
};

// Takes the largest head each time, and that of the earliest list among equals.
Merged merge(const CoreMemory& memory, DType type, const Lists& lists, bool until_exhausted) {
  Merged merged;
  for (;;) {
    size_t best = lists.size();
    ScoredIndex largest;
    for (size_t list = 0; list < lists.size(); ++list) {
      const int64_t done = merged.taken[list] * kPairBytes;
      if (done == lists[list].burst) continue;
      ScoredIndex head;
      std::memcpy(&head, memory.at(Space::Ub, lists[list].base + done), sizeof head);
      if (best != lists.size() && rank_of(type, head) <= rank_of(type, largest)) continue;
      best = list;
      largest = head;
    }
    if (best == lists.size()) return merged;
    merged.pairs.push_back(largest);
    if (++merged.taken[best] * kPairBytes == lists[best].burst && until_exhausted) return merged;
  }
}

int64_t run_bytes(const Instruction& instruction) {
  return instruction.settings.as<Merge>().run_elements * size_of(instruction.tiles[1].type);
}

// Runs beyond the last whole group of four are left out.
int64_t groups_of_runs(const Instruction& instruction) {
  const TileOperand& src = instruction.tiles[1];
  const int64_t length = instruction.settings.as<Merge>().run_elements, cols = valid_part(src).cols;
  const int64_t groups = length == 0 ? 0 : cols / (kMergedLists * length);
  if (groups >= 1 && groups <= kMostSortRepeats && run_bytes(instruction) % kBlockBytes == 0) return groups;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     fmt::format("{} valid columns cannot be merged in runs of {}", cols, length),
                     "use a block length that is a multiple of 64, and from 1 to 255 groups of four such runs");
}

Plan plan_run_merge(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const int64_t bytes = groups_of_runs(instruction) * kMergedLists * run_bytes(instruction);
  const Rectangle part{1, bytes / size_of(src.type)};
  require_inside(dst, part, "result");
  return vector_plan(architecture, {.steps = {sorting(src.type, 1, bytes / kPairBytes)}},
                     {region_of(dst, Access::Write, part), region_of(src, Access::Read, part)});
}

void merge_runs(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const int64_t bytes = run_bytes(instruction);
  for (int64_t group = 0, done = 0; group < groups_of_runs(instruction); ++group) {
    std::byte* to = memory.at(Space::Ub, dst.address + done);
    Lists lists;
    for (Region& list : lists)
      list = run_of(Space::Ub, Access::Read, src.address + std::exchange(done, done + bytes), bytes);
    write_pairs(merge(memory, src.type, lists, false).pairs, to);
  }
}

// The operands of a merge of lists are the result, tmp and the lists.
Lists lists_of(const Instruction& instruction) {
  Lists lists;
  for (size_t list = 0; list < lists.size(); ++list) {
    const TileOperand& tile = instruction.tiles[2 + list];
    const int64_t pairs = valid_part(tile).cols * size_of(tile.type) / kPairBytes;
    lists[list] = run_of(Space::Ub, Access::Read, tile.address, pairs * kPairBytes);
  }
  return lists;
}

Merged merge_lists(const Instruction& instruction, const CoreMemory& memory) {
  return merge(memory, instruction.tiles[0].type, lists_of(instruction),
               instruction.settings.as<Merge>().until_exhausted);
}

Plan plan_list_merge(const Instruction& instruction, Architecture architecture) {
  const TileOperand& tmp = instruction.tiles[1];
  const auto [a, b, c, d] = lists_of(instruction);
  const int64_t bytes = a.burst + b.burst + c.burst + d.burst;
  const Rectangle merged{1, bytes / size_of(tmp.type)};
  require_inside(tmp, merged, "merged list");
  return vector_plan(architecture, {.steps = {sorting(tmp.type, 1, bytes / kPairBytes)}, .ends_with_barrier = true},
                     {region_of(tmp, Access::Write, merged), a, b, c, d});
}

void merge_into_tmp(const Instruction& instruction, const CoreMemory& memory) {
  write_pairs(merge_lists(instruction, memory).pairs, element(memory, instruction.tiles[1], 0, 0));
}

// A board keeps the counts in a register. They follow from the lists, which nothing has changed since the merge.
Plan plan_counts(const Instruction& instruction, Architecture /*architecture*/) {
  const auto [a, b, c, d] = lists_of(instruction);
  return {Pipe::Scalar, {a, b, c, d}, ScalarWork{}};
}

void read_counts(const Instruction& instruction, const CoreMemory& memory) {
  const auto taken = merge_lists(instruction, memory).taken;
  const auto count = [&](size_t list) { return static_cast<uint16_t>(taken[list]); };
  *static_cast<pto::MrgSortExecutedNumList*>(instruction.scalar_result) = {count(0), count(1), count(2), count(3)};
}

int64_t result_bytes(const TileOperand& dst) { return round_up(valid_part(dst).cols * size_of(dst.type), kBlockBytes); }

Plan plan_result(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &tmp = instruction.tiles[1];
  const int64_t bytes = result_bytes(dst);
  return vector_plan(
      architecture, {.steps = {step(VectorClass::Unary, dst.type, 1, ceil_div(bytes, kRepeatBytes))}},
      {run_of(Space::Ub, Access::Write, dst.address, bytes), run_of(Space::Ub, Access::Read, tmp.address, bytes)});
}

void copy_result(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &tmp = instruction.tiles[1];
  copy_bytes(element(memory, tmp, 0, 0), element(memory, dst, 0, 0), result_bytes(dst));
}

}  // namespace

namespace ops {
const Definition tmrgsort_runs{"TMRGSORT", plan_run_merge, merge_runs};
const Definition tmrgsort_lists{"TMRGSORT", plan_list_merge, merge_into_tmp};
const Definition tmrgsort_counts{"TMRGSORT", plan_counts, read_counts};
const Definition tmrgsort_result{"TMRGSORT", plan_result, copy_result};
}  // namespace ops

void issue_merge(const Operands& operands, const Call& call) {
  issue(ops::tmrgsort_lists, operands, call);
  if (operands.settings.as<Merge>().until_exhausted) {
    order_pipes({PIPE_V}, {PIPE_S}, call.site);
    issue(ops::tmrgsort_counts, operands, call.site);
  }
  issue(ops::tmrgsort_result, operands, call.site);
}

}  // namespace ascsim::isa
