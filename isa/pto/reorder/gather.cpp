// TGATHER by indices and by a pattern, and TGATHERB.
#include "pto/instructions/gather.hpp"

#include <algorithm>

#include "isa/machine/reorder/lookup.hpp"
#include "isa/machine/vector/reduction.hpp"
#include "isa/pto/reorder/shuffle.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kOffsetBytes = sizeof(uint32_t);

// Whether it does harm depends on the indices.
void doubt_overlap(Lowering& out, const TileOperand& dst, const TileOperand& src) {
  if (!region_of(dst, Access::Write, valid_part(dst)).overlaps(run_at(at(src), Access::Read, capacity_in_bytes(src))))
    return;
  out.report(dst.address == src.address ? Problem::Kind::Harmful : Problem::Kind::Risky,
             "gathers into bytes of its source, so an index may find what the call has written, as on a board",
             "give the result bytes of its own");
}

// Each entry of `indices` fetches `width` bytes, from so many `unit`s into the source.
void gather_on_a5(Lowering& out, const TileOperand& dst, const TileOperand& src, const TileOperand& indices,
                  int64_t width, int64_t unit, const VectorStep& step) {
  const Rectangle entries{dst.valid_rows, ceil_div(dst.valid_cols * size_of(dst.type), width)};
  const Rectangle result{entries.rows, entries.cols * width / size_of(dst.type)};
  require_covers(out, indices, entries);
  const Lookup lookup{at(src), capacity_in_bytes(src), width};
  const auto walk = [=](const CoreMemory& memory, auto visit) {
    const int64_t index_bytes = size_of(indices.type);
    for (int64_t row = 0; row < entries.rows; ++row) {
      const std::byte* index = element(memory, indices, row, 0);
      std::byte* to = element(memory, dst, row, 0);
      for (int64_t col = 0; col < entries.cols; ++col)
        visit(unsigned_at(index + col * index_bytes, index_bytes) * unit, to + col * width);
    }
  };
  Region read = run_at(at(indices), Access::Read, entries.cols * size_of(indices.type));
  read.repetitions[0] = {entries.rows, Rows::of(indices).pitch};
  emit(out, VectorFunction{.footprint = {region_of(dst, Access::Write, result), read, lookup.region()},
                           .steps = {step},
                           .values = lookup.values(walk),
                           .list_indexed = lookup.lister(walk)});
}

void gather_by_indices(Lowering& out, const IndexGather& call) {
  const TileOperand dst = as_rows(out, call.dst), indices = as_rows(out, call.indices);
  const Rectangle part = valid_part(dst);
  const int64_t size = size_of(dst.type);
  doubt_overlap(out, dst, call.src);
  if (out.on_a5()) {
    const int64_t repeats = part.rows * ceil_div(part.cols, lanes_per_repeat(indices.type));
    return gather_on_a5(out, dst, call.src, indices, size, size, {VectorClass::Gather, size <= 2, 1, repeats});
  }

  // Each row's indices first become byte offsets: in the result if they fit there, and else in tmp.
  require_covers(out, indices, part);
  const Rows offsets{size == kOffsetBytes ? at(dst) : out.scratch(call.tmp), dst.cols * kOffsetBytes};
  const Pass scale(
      out, {.opcode = VectorOpcode::Multiply, .type = DType::I32, .scalar = {static_cast<uint64_t>(size), true}},
      offsets, Rows::of(indices));
  out.set_count_mode(true);
  for (int64_t row = 0; row < part.rows; ++row) {
    out.set_mask(0, static_cast<uint64_t>(part.cols));
    scale.along(row, 0, 1);
    out.barrier();
    emit(out, VectorGather{dst.type,
                           false,
                           {at(dst, row)},
                           offsets.first + row * offsets.pitch,
                           at(call.src),
                           1,
                           capacity_in_bytes(call.src)});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

void gather_blocks(Lowering& out, const BlockGather& call) {
  const TileOperand dst = as_rows(out, call.dst), offsets = as_rows(out, call.offsets);
  const Rectangle part = valid_part(dst);
  doubt_overlap(out, dst, call.src);
  if (out.on_a5()) {
    return gather_on_a5(out, dst, call.src, offsets, kBlockBytes, 1,
                        loop_by_rows(VectorClass::Unary, dst.type, {part.rows, part.cols}));
  }

  const int64_t lanes = lanes_per_repeat(dst.type), whole = part.cols / lanes;
  require_covers(out, offsets, {part.rows, ceil_div(part.cols * size_of(dst.type), kBlockBytes)});
  const auto gather = [&](int64_t row, int64_t repeat, int64_t repeats, int64_t stride) {
    emit(out, VectorGather{size_of(dst.type) == 4 ? DType::U32 : DType::U16,
                           true,
                           {at(dst, row, repeat * lanes), 1, stride},
                           at(offsets, row) + repeat * kBlocksPerRepeat * kOffsetBytes,
                           at(call.src),
                           std::min(repeats, kMostRepeats),
                           capacity_in_bytes(call.src)});
  };
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t done = 0; done < whole; done += kMostRepeats) gather(row, done, whole - done, kBlocksPerRepeat);
  }
  if (part.cols % lanes == 0) return;

  // The rest of each row gets a whole repeat, and the instruction has no stride for its offsets.
  if (part.rows > 1 && offsets.cols != kBlocksPerRepeat) {
    out.report(Problem::Kind::Harmful,
               "takes the offsets for the last, short repeat of each row from the wrong places, as on a board",
               "make the valid rows a multiple of 256 bytes, or gather one row at a time");
  }
  for (int64_t row = 0; row < part.rows; row += kMostRepeats)
    gather(row, whole, part.rows - row, Rows::of(dst).pitch / kBlockBytes);
}

int64_t picked_among(int64_t count, Selection picks) { return ceil_div(count - picks.phase(), picks.period()); }

// Picked elements are packed without regard to the destination's rows, except 64-bit ones, whose rows lie a fixed
// share of those apart.
void pick_on_a5(Lowering& out, const PatternGather& call) {
  const auto& [dst, src, picks] = call;
  const Rectangle part = valid_part(src);
  const int64_t size = size_of(src.type), period = picks.period();
  if (picks.whole_rows) {
    const int64_t rows = picked_among(part.rows, picks);
    require_room(out, dst, {rows, part.cols});
    return emit_function(
        out, {{size, at(dst), at(src, picks.phase()), {{{part.cols, 1, 1}, {rows, dst.cols, period * src.cols}}}}},
        {loop_by_rows(VectorClass::Unary, src.type, {rows, part.cols})});
  }
  const int64_t cols = picked_among(part.cols, picks), pitch = size == 8 ? dst.cols / period : cols;
  emit_function(
      out,
      {{size,
        at(dst),
        at(src, 0, picks.phase()),
        {{{cols, 1, period}, {part.rows, pitch, src.cols}}},
        picks.phase() == 0}},
      {loop_by_rows(VectorClass::Unary, src.type, {1, part.rows * round_up(part.cols, lanes_per_repeat(src.type))})});
}

// The library copies as many rows as the source has, not as many as it picks. Those beyond come from behind it.
void pick_rows(Lowering& out, const PatternGather& call, DType type) {
  constexpr int kOffsetBits = 16;
  const auto& [dst, src, picks] = call;
  require_room(out, dst, {src.valid_rows, src.valid_cols});
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    const int64_t from = row * picks.period() + picks.phase();
    const int64_t offset = from < src.valid_rows ? out.field(from * src.cols, kOffsetBits, "row offset")
                                                 : from * src.cols % (1 << kOffsetBits);
    emit(out, VectorOperation{.opcode = VectorOpcode::Copy,
                              .type = type,
                              .dst = {at(dst, row)},
                              .a = {at(src) + offset * size_of(type)}});
  }
}

void gather_by_pattern(Lowering& out, const PatternGather& call) {
  if (out.on_a5()) return pick_on_a5(out, call);
  const Rectangle part = valid_part(call.src);
  const DType type = size_of(call.src.type) == 4 ? DType::U32 : DType::U16;
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(part.cols));
  if (call.picks.whole_rows) {
    pick_rows(out, call, type);
  } else {
    emit(out, VectorCompaction{type,
                               at(call.dst),
                               {at(call.src), 1, Rows::of(call.src).pitch / kBlockBytes},
                               static_cast<int64_t>(call.picks.pattern),
                               part.rows});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

}  // namespace

namespace ops {
const DefinitionOf<IndexGather> tgather = define<IndexGather>(signatures::tgather, gather_by_indices);
const DefinitionOf<BlockGather> tgatherb = define<BlockGather>(signatures::tgatherb, gather_blocks);
const DefinitionOf<PatternGather> tgather_pattern =
    define<PatternGather>(signatures::tgather_pattern, gather_by_pattern);
}  // namespace ops

}  // namespace ascsim::isa
