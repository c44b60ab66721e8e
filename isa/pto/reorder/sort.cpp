// TSORT32 and TMRGSORT. Both generations have the same machine instructions for them.
#include "pto/instructions/sort.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/reorder/shuffle.hpp"

namespace ascsim::isa {
namespace {

// Fills the run at `run` from its element `first` on with a negative NaN, which sorts last.
void pad_run(Lowering& out, DType type, const Address& run, int64_t first) {
  const uint64_t nan = type == DType::F16 ? 0xfe00 : 0xffc00000;
  if (out.on_a5()) {
    const Address gap = run + first * size_of(type);
    Region padding = run_at(gap, Access::Write, (kSortedRun - first) * size_of(type));
    padding.alignment = size_of(type);
    return emit(
        out, VectorFunction{
                 {padding}, {loop_by_rows(VectorClass::Unary, type, {1, kSortedRun})}, [=](const CoreMemory& memory) {
                   fill_elements(type, nan, memory.at(gap), kSortedRun - first);
                 }});
  }
  out.set_count_mode(false);
  out.set_mask(0, ~uint32_t{0} << first);
  emit(out, VectorOperation{.opcode = VectorOpcode::Duplicate, .type = type, .dst = {run}, .scalar = {nan, true}});
  out.barrier();
}

void sort_row(Lowering& out, const TileSort& call, int64_t row, int64_t values) {
  const DType type = call.dst.type;
  const int64_t size = size_of(type), whole = values / kSortedRun, rest = values % kSortedRun;
  const Address indices = at(call.indices, call.indices.valid_rows == 1 ? 0 : row);
  const auto sort = [&](const Address& from, int64_t first_run, int64_t runs) {
    emit(out, RunSort{type, at(call.dst, row) + first_run * kSortedRun * kPairBytes, from,
                      indices + first_run * kSortedRun * size_of(DType::U32), runs});
    out.barrier();
  };

  // A short last run is padded in tmp. The whole row goes there with it, unless it is long.
  const bool is_long = values * (out.on_a5() ? size : 1) > kMostRepeats * kSortedRun;
  const int64_t in_place = rest == 0 || is_long ? whole : 0;
  const int64_t instructions = rest == 0 ? std::max<int64_t>(ceil_div(whole, kMostRepeats), 1)
                               : is_long ? whole / kMostRepeats + 1
                                         : 0;
  for (int64_t first = 0; first < instructions * kMostRepeats; first += kMostRepeats)
    sort(at(call.src, row) + first * kSortedRun * size, first, std::min(kMostRepeats, in_place - first));
  if (rest == 0) return;

  const Address tmp = out.scratch(call.tmp);
  copy_blocks(out, tmp, at(call.src, row) + in_place * kSortedRun * size, (values - in_place * kSortedRun) * size);
  out.barrier();
  pad_run(out, type, tmp + (whole - in_place) * kSortedRun * size, rest);
  sort(tmp, in_place, whole - in_place + 1);
  if (!out.on_a5()) out.set_full_mask();
}

void sort_runs(Lowering& out, const TileSort& call) {
  const int64_t rows = valid_part(call.dst).rows, cols = valid_part(call.src).cols;
  const int64_t left_out = call.tmp.is_absent() ? cols % kSortedRun : 0, values = cols - left_out;
  if (left_out > 0 && rows > 0) {
    out.report(
        Problem::Kind::Harmful,
        fmt::format("leaves out the last {} values of each row, which are no whole run of 32, as on a board", left_out),
        "give the call a tmp tile");
  }
  require_covers(out, call.src, {rows, values});
  require_covers(out, call.indices, {call.indices.valid_rows == 1 ? 1 : rows, values});
  require_room(out, call.dst, {rows, values * kPairBytes / size_of(call.dst.type)});
  if (!call.tmp.is_absent()) out.scratch(call.tmp);
  for (int64_t row = 0; row < rows; ++row) sort_row(out, call, row, values);
}

void merge_runs(Lowering& out, const RunMerge& call) {
  const DType type = call.src.type;
  const int64_t cols = valid_part(call.src).cols, group = int64_t{call.run_elements} * kMergedLists;
  const int64_t run_bytes = call.run_elements * size_of(type);
  if (group == 0) {
    throw OperandError(OperandError::Kind::Operand, "the block length is 0", "use a multiple of 64");
  }
  if (cols % group != 0 || run_bytes % kPairBytes != 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("leaves out what does not fill four runs of whole pairs, as on a board: it has {} valid "
                           "columns and runs of {}",
                           cols, call.run_elements),
               "make the block length a multiple of 64, and the valid columns a multiple of four times that");
  }
  ListMerge merge{.type = type, .dst = at(call.dst), .repeats = cols / group};
  for (int list = 0; list < kMergedLists; ++list) {
    merge.pairs[list] = run_bytes / kPairBytes;
    merge.lists[list] = at(call.src) + list * merge.pairs[list] * kPairBytes;
  }
  emit(out, merge);
}

void merge_lists(Lowering& out, const TileMerge& call) {
  const int64_t size = size_of(call.dst.type);
  ListMerge merge{
      .type = call.dst.type, .dst = out.scratch(call.tmp), .list_bits = 0, .until_exhausted = call.until_exhausted};
  for (int list = 0; list < kMergedLists && !call.lists[list].is_absent(); ++list) {
    merge.lists[list] = at(call.lists[list]);
    merge.pairs[list] = valid_part(call.lists[list]).cols * size / kPairBytes;
    merge.list_bits |= int64_t{1} << list;
  }
  emit(out, merge);
  if (call.until_exhausted) out.hand_over(Pipe::Vector, Pipe::Scalar);
  out.barrier();
  copy_blocks(out, at(call.dst), merge.dst, valid_part(call.dst).cols * size);
  // A board reads the counts before the copy. Only a call's last step can give the kernel a value.
  if (call.until_exhausted) emit(out, ElementAccess{results::kMergedCounts, sizeof(pto::MrgSortExecutedNumList)});
}

}  // namespace

namespace ops {
const DefinitionOf<TileSort> tsort32 = define<TileSort>(signatures::tsort32, sort_runs);
const DefinitionOf<RunMerge> tmrgsort_runs = define<RunMerge>(signatures::tmrgsort_runs, merge_runs);
const DefinitionOf<TileMerge> tmrgsort = define<TileMerge>(signatures::tmrgsort, merge_lists);
}  // namespace ops

}  // namespace ascsim::isa
