// vbitsort and vmrgsort4. Both keep equal values in their order.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/reorder/instructions.hpp"
#include "isa/machine/scalar/access.hpp"

namespace ascsim::isa {
namespace {

struct Pair {
  uint32_t value = 0;  // the bits of a float, or of a half in the low 16
  uint32_t index = 0;
};
static_assert(sizeof(Pair) == kPairBytes);

constexpr int64_t kIndexBytes = sizeof(Pair::index);

// Orders the values by sign and magnitude, so a NaN lies beyond the infinity of its sign.
int64_t rank_of(DType type, uint32_t value) {
  const uint32_t sign = type == DType::F16 ? 1U << 15 : 1U << 31;
  const int64_t magnitude = value & (sign - 1);
  return (value & sign) == 0 ? magnitude : -magnitude;
}

void sort_run(DType type, const std::byte* values, const std::byte* indices, std::byte* to) {
  std::array<Pair, kSortedRun> pairs;
  std::array<int64_t, kSortedRun> keys{};  // the falling rank, and below it the place
  for (int64_t place = 0; place < kSortedRun; ++place) {
    Pair& pair = pairs[static_cast<size_t>(place)];
    std::memcpy(&pair.value, values + place * size_of(type), type == DType::F16 ? 2 : 4);
    std::memcpy(&pair.index, indices + place * kIndexBytes, kIndexBytes);
    keys[static_cast<size_t>(place)] = -rank_of(type, pair.value) * kSortedRun + place;
  }
  std::ranges::sort(keys);
  for (const int64_t key : keys) {
    std::memcpy(to, &pairs[static_cast<size_t>(key & (kSortedRun - 1))], kPairBytes);
    to += kPairBytes;
  }
}

using Counts = std::array<uint16_t, kMergedLists>;

// One repeat, which lies `skipped` bytes on. Gives how many pairs it took from each list.
Counts merge_once(const ListMerge& merge, const CoreMemory& memory, int64_t skipped) {
  constexpr int64_t kExhausted = INT64_MIN;
  Counts taken{};
  std::array<Pair, kMergedLists> heads;
  std::array<int64_t, kMergedLists> ranks{};
  const auto fetch = [&](size_t list) {
    ranks[list] = kExhausted;
    if (taken[list] == merge.pairs[list]) return;
    std::memcpy(&heads[list], memory.at(merge.lists[list] + skipped + taken[list] * kPairBytes), kPairBytes);
    ranks[list] = rank_of(merge.type, heads[list].value);
  };
  for (size_t list = 0; list < ranks.size(); ++list) fetch(list);
  for (std::byte* to = memory.at(merge.dst + skipped);; to += kPairBytes) {
    const auto best = static_cast<size_t>(std::ranges::max_element(ranks) - ranks.begin());
    if (ranks[best] == kExhausted) return taken;
    std::memcpy(to, &heads[best], kPairBytes);
    ++taken[best];
    fetch(best);
    if (merge.until_exhausted && ranks[best] == kExhausted) return taken;
  }
}

bool can_repeat(const ListMerge& merge) {
  for (int list = 1; list < kMergedLists; ++list) {
    if (merge.pairs[list] != merge.pairs[0] ||
        merge.lists[list].offset != merge.lists[0].offset + list * merge.pairs[0] * kPairBytes)
      return false;
  }
  return !merge.until_exhausted;
}

// As a board takes it, where absent lists are empty.
ListMerge within_fields(Lowering& out, ListMerge merge) {
  if (merge.list_bits != 0b11 && merge.list_bits != 0b111 && merge.list_bits != 0b1111) {
    throw OperandError(OperandError::Kind::Operand,
                       fmt::format("the bits {:#b} choose no lists that a board merges", merge.list_bits),
                       "merge the first two, three or four: 0b11, 0b111 or 0b1111");
  }
  for (int list = 0; list < kMergedLists; ++list)
    merge.pairs[list] = (merge.list_bits >> list & 1) == 0 ? 0 : out.field(merge.pairs[list], 16, "list length");
  merge.repeats = out.field(merge.repeats, 8, "repeat count");
  if (merge.repeats > 1 && !can_repeat(merge)) {
    out.report(
        Problem::Kind::Harmful, "has repeats that a board does not carry out; this run does the first",
        "repeat only over four lists of one length that follow each other, and without stopping at an exhausted one");
    merge.repeats = 1;
  }
  return merge;
}

}  // namespace

void emit(Lowering& out, const RunSort& sort) {
  const int64_t repeats = out.field(sort.repeats, 8, "repeat count");
  const auto runs = [](const Address& address, Access access, int64_t bytes, int64_t first, int64_t count) {
    return run_at(address + first * kSortedRun * bytes, access, count * kSortedRun * bytes);
  };
  const int64_t size = size_of(sort.type);
  for (int64_t repeat = 1; repeat < repeats; ++repeat) {
    const Region written = runs(sort.dst, Access::Write, kPairBytes, 0, repeat);
    if (!written.overlaps(runs(sort.values, Access::Read, size, repeat, 1)) &&
        !written.overlaps(runs(sort.indices, Access::Read, kIndexBytes, repeat, 1)))
      continue;
    out.report(
        Problem::Kind::Harmful,
        "writes sorted pairs over values or indices that it has not read yet; what a board then leaves is undefined",
        "give the result bytes of its own");
  }
  const Footprint footprint = {runs(sort.dst, Access::Write, kPairBytes, 0, repeats),
                               runs(sort.values, Access::Read, size, 0, repeats),
                               runs(sort.indices, Access::Read, kIndexBytes, 0, repeats)};
  out.add("vbitsort", {Pipe::Vector, footprint, work_of(out, VectorClass::Sort, size, repeats)},
          [=](const CoreMemory& memory) {
            for (int64_t done = 0; done < repeats * kSortedRun; done += kSortedRun) {
              sort_run(sort.type, memory.at(sort.values + done * size), memory.at(sort.indices + done * kIndexBytes),
                       memory.at(sort.dst + done * kPairBytes));
            }
          });
}

void emit(Lowering& out, const ListMerge& given) {
  const ListMerge merge = within_fields(out, given);
  int64_t pairs = 0;
  for (const int64_t length : merge.pairs) pairs += length;
  const int64_t pitch = pairs * kPairBytes;

  const Region result = run_at(merge.dst, Access::Write, merge.repeats * pitch);
  // The unit starts each repeat afresh, as it would an instruction.
  VectorWork merging = work_of(out, VectorClass::Merge, size_of(merge.type), ceil_div(pairs, kSortedRun));
  merging.steps[0].instructions = merge.repeats;
  Plan plan{Pipe::Vector, {result}, merging};
  for (int list = 0; list < kMergedLists; ++list) {
    Region source = run_at(merge.lists[list], Access::Read, merge.pairs[list] * kPairBytes);
    source.alignment = kPairBytes;
    source.repetitions[0] = {merge.repeats, pitch};
    if (source.empty()) continue;
    plan.footprint.push_back(source);
    if (!result.overlaps(source)) continue;
    out.report(Problem::Kind::Harmful, "merges into bytes of its own lists; what a board then leaves is undefined",
               "give the merged list bytes of its own");
  }
  const bool counts = merge.until_exhausted && merge.repeats > 0;
  if (counts) plan.footprint.push_back(run_at(results::kMergedCounts, Access::Write, sizeof(Counts)));

  out.add("vmrgsort4", std::move(plan), [=](const CoreMemory& memory) {
    Counts taken{};
    for (int64_t repeat = 0; repeat < merge.repeats; ++repeat) taken = merge_once(merge, memory, repeat * pitch);
    if (counts) std::memcpy(memory.at(results::kMergedCounts), taken.data(), sizeof taken);
  });
}

namespace ops {
const DefinitionOf<RunSort> run_sort = define_intrinsic<RunSort>();
const DefinitionOf<ListMerge> list_merge = define_intrinsic<ListMerge>();
const DefinitionOf<ElementAccess> read_merged_counts =
    define<ElementAccess>("get_vms4_sr", [](Lowering& out, const ElementAccess& access) { emit(out, access); });
}  // namespace ops

}  // namespace ascsim::isa
