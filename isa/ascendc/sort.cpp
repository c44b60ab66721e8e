#include "ascendc/sort.hpp"

#include "isa/ascendc/masks.hpp"
#include "isa/machine/reorder/instructions.hpp"
#include "isa/machine/vector/reduction.hpp"

namespace ascsim::ascendc {
namespace {

// Merges each four neighbouring lists of `length` pairs. The last list may be shorter.
void merge_round(Lowering& out, DType type, const Address& to, const Address& from, int64_t pairs, int64_t length) {
  const int64_t whole = pairs / (kMergedLists * length);
  const auto merge = [&](int64_t first, int64_t repeats) {
    ListMerge instruction{.type = type, .dst = to + first * kPairBytes, .list_bits = 0, .repeats = repeats};
    for (int list = 0; list < kMergedLists && first + list * length < pairs; ++list) {
      instruction.lists[list] = from + (first + list * length) * kPairBytes;
      instruction.pairs[list] = std::min(length, pairs - first - list * length);
      instruction.list_bits |= 1 << list;
    }
    if (instruction.list_bits > 1) return emit(out, instruction);
    emit(out, UbCopy{instruction.dst, instruction.lists[0], 1, instruction.pairs[0] * kPairBytes / kBlockBytes});
  };
  if (whole > 0) merge(0, whole);
  if (const int64_t done = whole * kMergedLists * length; done < pairs) merge(done, 1);
}

// The rounds go back and forth between the result and the scratch, and start so that they end in the result.
void sort_runs(Call& call, const Sorting& given) {
  const Address dst = call.in(Space::Ub, given.dst), values = call.in(Space::Ub, given.values),
                indices = call.in(Space::Ub, given.indices);
  const int64_t pairs = given.is_full ? call.out.field(given.runs, 8, "repeat count") * kSortedRun : 0;
  int rounds = 0;
  for (int64_t length = kSortedRun; length < pairs; length *= kMergedLists) ++rounds;
  const auto place = [&](int rounds_left) { return rounds_left % 2 == 0 ? dst : call.in(Space::Ub, given.scratch); };
  emit(call.out, RunSort{given.dst.type, place(rounds), values, indices, given.runs});
  for (int64_t length = kSortedRun; rounds > 0; length *= kMergedLists, --rounds) {
    call.out.barrier();
    merge_round(call.out, given.dst.type, place(rounds - 1), place(rounds), pairs, length);
  }
}

void merge_lists(Call& call, const Merging& given) {
  const AscendC::MrgSort4Info& info = given.info;
  ListMerge merge{given.dst.type,   call.in(Space::Ub, given.dst), {}, {}, info.validBit,
                  info.repeatTimes, info.ifExhaustedSuspension};
  for (int list = 0; list < kMergedLists && (info.validBit >> list & 1) != 0; ++list) {
    merge.lists[list] = call.in(Space::Ub, given.lists[list]);
    merge.pairs[list] = info.elementLengths[list];
  }
  emit(call.out, merge);
}

void extract(Call& call, const Extraction& given) {
  const Address values = call.in(Space::Ub, given.values), indices = call.in(Space::Ub, given.indices);
  const VectorOperand sorted{call.in(Space::Ub, given.sorted)};
  const DType type = given.values.type;
  if (!call.out.on_a5()) call.out.set_count_mode(false);
  emit(call.out,
       VectorCompaction{type, values, sorted,
                        size_of(type) == 2 ? VectorCompaction::FirstOfFour : VectorCompaction::Even, given.runs});
  call.out.barrier();
  emit(call.out, VectorCompaction{DType::U32, indices, sorted, VectorCompaction::Odd, given.runs});
}

}  // namespace

namespace ops {
const DefinitionOf<Sorting> sorting = define_call(CoreKind::Vector, sort_runs);
const DefinitionOf<Merging> merging = define_call(CoreKind::Vector, merge_lists);
const DefinitionOf<Extraction> extraction = define_call(CoreKind::Vector, extract);
}  // namespace ops

}  // namespace ascsim::ascendc
