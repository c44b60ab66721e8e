// DataCopy and DataCopyPad. A2/A3's instructions count gaps, and the 950's the distance from start to start.
#include <fmt/format.h>

#include "ascendc/copy.hpp"
#include "ascendc/lanewise.hpp"
#include "ascendc/pipe_state.hpp"
#include "ascendc/sync.hpp"
#include "isa/ascendc/call.hpp"
#include "isa/ascendc/copy_ends.hpp"
#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/memory/atomic.hpp"
#include "isa/machine/memory/instructions.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::ascendc {
namespace {

using Unit = BurstCopy::Unit;

constexpr int kBurstCountBits = 12, kBlockCountBits = 16;

// Wider elements move as pairs of 32 bits.
int64_t moved_bytes(DType type) { return std::min<int64_t>(size_of(type), 4); }

int64_t blocks_of_count(Lowering& out, DType type, int64_t count) {
  const int64_t per_block = kBlockBytes * (has_4_bits(type) ? 2 : 1) / size_of(type);
  if (count % per_block != 0) {
    out.report(
        Problem::Kind::Harmful,
        fmt::format(
            "is given {} elements, but copies only whole blocks of 32 bytes: as on a board, the last {} are left out",
            count, count % per_block),
        fmt::format("use DataCopyPad, which counts bytes, or round the count up to {}", round_up(count, per_block)));
  }
  return count / per_block;
}

void load_table(Lowering& out, const BurstCopy& copy, const Ends& ends, int64_t blocks) {
  const Space table = ends.dst.space;
  const DType from = copy.ends.source.type;
  const int64_t unit = table_load_unit(table, out.architecture());
  // The FixPipe buffer's length counts 128 bytes on both generations.
  const int64_t scale = table == Space::Scaling ? table_load_unit(table, Architecture::A2A3) / unit : 1;
  const int64_t length = copy.unit == Unit::Elements ? ceil_div(blocks * kBlockBytes, unit) : blocks * scale;
  const bool widens = table == Space::Bias && size_of(from) == 2 && size_of(copy.ends.dst.type) == 4;
  emit(out, TableLoad{ends.dst, ends.source, copy.bursts, length, copy.source_gap, copy.dst_gap * scale,
                      widens ? from : DType::F32});
}

void copy_blocks(Lowering& out, const BurstCopy& copy, const Ends& ends) {
  const int64_t blocks =
      copy.unit == Unit::Elements ? blocks_of_count(out, copy.ends.source.type, copy.length) : copy.length;
  if (ends.is(Space::L1, Space::Bias) || ends.is(Space::L1, Space::Scaling)) return load_table(out, copy, ends, blocks);
  if (ends.is(Space::Ub, Space::Ub))
    return emit(out, UbCopy{ends.dst, ends.source, copy.bursts, blocks, copy.source_gap, copy.dst_gap});
  const auto is_plain = [](const Address& end) { return end.space <= Space::L1; };
  if (!is_plain(ends.dst) || !is_plain(ends.source) || ends.dst.space == ends.source.space) ends.refuse_path();
  const bool is_global = ends.source.space == Space::Gm || ends.is(Space::Ub, Space::Gm);
  if (!out.on_a5() || !is_global)
    return emit(out, BlockCopy{{}, ends.dst, ends.source, copy.bursts, blocks, copy.source_gap, copy.dst_gap});

  const int64_t length = out.field(blocks, kBlockCountBits, "burst length");
  const auto pitch = [&](int64_t gap) {
    return (length + (copy.bursts > 1 ? out.field(gap, kBlockCountBits, "gap") : 0)) * kBlockBytes;
  };
  const bool stores = ends.dst.space == Space::Gm;
  emit(out, PitchedCopy{.dst = ends.dst,
                        .source = ends.source,
                        .bursts = out.field(copy.bursts, kBlockCountBits, "burst count"),
                        .bytes = length * kBlockBytes,
                        .global_pitch = pitch(stores ? copy.dst_gap : copy.source_gap),
                        .local_pitch = pitch(stores ? copy.source_gap : copy.dst_gap)});
}

void copy_bytes_of(Lowering& out, const BurstCopy& copy, const Ends& ends) {
  const bool stores = ends.is(Space::Ub, Space::Gm);
  if (!stores && !ends.is(Space::Gm, Space::Ub) && !(out.on_a5() && ends.is(Space::Gm, Space::L1))) ends.refuse_path();
  const DType type = copy.ends.source.type;
  const int64_t size = moved_bytes(type), words = copy.is_compact ? 0 : size_of(type) / size;
  const int64_t left = copy.left_padding * words, right = copy.right_padding * words;
  const int64_t global_gap = stores ? copy.dst_gap : copy.source_gap,
                local_gap = stores ? copy.source_gap : copy.dst_gap;
  if (copy.scalar.is_present)
    out.write(ends.dst.space == Space::L1 ? Register::PadToL1 : Register::PadToUb, copy.scalar.bits);
  if (!out.on_a5())
    return emit(
        out, ByteCopy{{}, ends.dst, ends.source, size, copy.bursts, copy.length, left, right, global_gap, local_gap});

  const int64_t local_pitch =
      copy.is_compact ? copy.length
                      : round_up(copy.length + (left + right) * size, kBlockBytes) + local_gap * kBlockBytes;
  emit(out, PitchedCopy{{},
                        ends.dst,
                        ends.source,
                        size,
                        copy.bursts,
                        copy.length,
                        left,
                        right,
                        copy.scalar.is_present || left + right > 0,
                        copy.length + global_gap,
                        local_pitch});
}

void copy_bursts(Call& call, const BurstCopy& copy) {
  const Ends ends(call, copy.ends);
  if (ends.dst.space == Space::Gm) require_atomic_type(call.out, copy.ends.source.type);
  copy.unit == Unit::Bytes ? copy_bytes_of(call.out, copy, ends) : copy_blocks(call.out, copy, ends);
}

// The vector core has no instruction for it, so each strip is a copy of its own.
void copy_strips(Lowering& out, const CopyToFractals& copy, const Ends& ends) {
  const AscendC::Nd2NzParams& shape = copy.shape;
  const int64_t size = size_of(copy.ends.source.type), line = shape.dValue * size, pitch = shape.srcDValue * size;
  for (int64_t matrix = 0; matrix < out.field(shape.ndNum, kBurstCountBits, "matrix count"); ++matrix) {
    for (int64_t done = 0; done < out.field(line, kBlockCountBits + 2, "row length"); done += kBlockBytes) {
      Ends strip = ends;
      strip.dst = ends.dst + matrix * shape.dstNzMatrixStride * size + done * shape.dstNzC0Stride;
      strip.source = ends.source + matrix * shape.srcNdMatrixStride * size + done;
      const int64_t bytes = std::min(kBlockBytes, line - done);
      if (ends.source.space == Space::Gm) {
        copy_bytes_of(out,
                      {"",
                       {},
                       copy.ends,
                       Unit::Bytes,
                       shape.nValue,
                       bytes,
                       pitch - bytes,
                       shape.dstNzNStride - 1,
                       false,
                       0,
                       (kBlockBytes - bytes) / size,
                       {0, true}},
                      strip);
      } else {
        copy_blocks(out,
                    {"", {}, copy.ends, Unit::Blocks, shape.nValue, 1, pitch / kBlockBytes - 1, shape.dstNzNStride - 1},
                    strip);
      }
    }
  }
}

void to_fractals(Call& call, const CopyToFractals& copy) {
  Lowering& out = call.out;
  const Ends ends(call, copy.ends);
  if (ends.is(Space::Gm, Space::Ub) || ends.is(Space::Ub, Space::L1)) return copy_strips(out, copy, ends);
  if (!ends.is(Space::Gm, Space::L1)) ends.refuse_path();
  const AscendC::Nd2NzParams& shape = copy.shape;
  const int64_t size = size_of(copy.ends.source.type);
  if (size > 4) refuse("a load into fractals takes elements of up to 32 bits", "copy them as pairs of 32 bits");
  if (!out.on_a5()) {
    return emit(out, NdToNz{{},
                            ends.dst,
                            ends.source,
                            size,
                            shape.ndNum,
                            shape.nValue,
                            shape.dValue,
                            shape.srcNdMatrixStride,
                            shape.srcDValue,
                            shape.dstNzC0Stride,
                            shape.dstNzNStride,
                            shape.dstNzMatrixStride});
  }
  using namespace nz_parameters;
  const auto holding = [&](const BitField& field, int64_t value, std::string_view name) {
    return field.holding(static_cast<uint64_t>(out.field(value, field.width, name)));
  };
  out.write(
      Register::NzParameters,
      holding(kMatrices, shape.ndNum, "matrix count") | holding(kRowPitch, shape.dstNzNStride, "dstNzNStride") |
          holding(kStripPitch, shape.dstNzC0Stride, "dstNzC0Stride") |
          holding(kMatrixPitch, shape.ndNum > 1 ? shape.dstNzMatrixStride * size / kBlockBytes : 0, "matrix stride"));
  emit(out, FractalLoad{{},
                        ends.dst,
                        ends.source,
                        size,
                        copy.is_by_columns,
                        shape.nValue,
                        shape.dValue,
                        shape.srcDValue * size,
                        shape.srcNdMatrixStride * size,
                        copy.packs_channels});
}

// The strips are 16 elements wide, whatever their type.
void from_fractals(Call& call, const CopyFromFractals& copy) {
  const Ends ends(call, copy.ends);
  const AscendC::Nz2NdParamsFull& shape = copy.shape;
  const int64_t size = size_of(copy.ends.source.type), line = kFractalLines * size;
  for (int64_t matrix = 0; matrix < call.out.field(shape.ndNum, kBurstCountBits, "matrix count"); ++matrix) {
    for (int64_t col = 0; col < call.out.field(shape.dValue, kBlockCountBits, "row length"); col += kFractalLines) {
      Ends strip = ends;
      strip.dst = ends.dst + (matrix * shape.dstNdMatrixStride + col) * size;
      strip.source = ends.source +
                     (matrix * shape.srcNdMatrixStride * kFractalLines + col / kFractalLines * shape.srcNStride) * line;
      const int64_t bytes = std::min(kFractalLines, shape.dValue - col) * size;
      copy_bytes_of(call.out,
                    {"",
                     {},
                     copy.ends,
                     Unit::Bytes,
                     shape.nValue,
                     bytes,
                     (line - bytes) / kBlockBytes,
                     shape.dstDStride * size - bytes},
                    strip);
    }
  }
}

void copy_elements(Call& call, const CopyOfElements& copy) {
  constexpr BitField kDstStride{0, 20}, kSourceStride{20, 40};
  const Ends ends(call, copy.ends);
  if (!ends.is(Space::Gm, Space::Ub)) ends.refuse_path();
  const auto& loops = copy.loops;
  TensorLoad load{
      {}, ends.dst, size_of(copy.ends.dst.type), {}, loops.loopLpSize[0], loops.loopRpSize[0], !copy.pads_with_nearest};
  uint64_t paddings = 0;
  for (int dim = kTensorDimensions - 1; dim >= 0; --dim) {
    load.counts[dim] = loops.loopSize[dim];
    call.out.write(tensor_strides(dim),
                   kDstStride.holding(loops.loopDstStride[dim]) | kSourceStride.holding(loops.loopSrcStride[dim]));
    if (dim > 0) paddings = paddings << 16 | uint64_t{loops.loopRpSize[dim]} << 8 | loops.loopLpSize[dim];
  }
  call.out.write(Register::TensorPadding, paddings);
  call.out.write(Register::TensorPadValue, copy.scalar.bits);
  emit(call.out, load);
}

// Where each row of a slice starts, in elements. Its outer dimensions take every (stride + 1)th index.
std::vector<int64_t> row_starts(const Slices& slices, uint32_t dimensions) {
  const auto extent = [&](uint32_t dim) {
    return slices.dimensions[0].shapeValue != 0 ? slices.dimensions[dim].shapeValue : int64_t{slices.shape.shape[dim]};
  };
  std::vector<int64_t> starts = {slices.dimensions[0].startIndex};
  int64_t step = 1;
  for (uint32_t dim = 1; dim < dimensions; ++dim) {
    step *= extent(dim - 1);
    const AscendC::SliceInfo& slice = slices.dimensions[dim];
    const std::vector<int64_t> inner = std::exchange(starts, {});
    for (int64_t index = slice.startIndex; index <= slice.endIndex && std::ssize(starts) < kUbBytesOnA5;
         index += std::max<int64_t>(slice.stride, 0) + 1) {
      for (const int64_t start : inner) starts.push_back(start + index * step);
    }
  }
  return starts;
}

}  // namespace

void copy_slices(BurstCopy copy, const Slices& dst, const Slices& source, uint32_t dimensions, Site site) {
  if (dimensions < 1 || dimensions > AscendC::K_MAX_DIM)
    return complain("DataCopy", Problem::Kind::Harmful, fmt::format("is given {} dimensions", dimensions),
                    "pass from 1 to 8", site);
  const std::vector<int64_t> to = row_starts(dst, dimensions), from = row_starts(source, dimensions);
  if (to.size() != from.size()) {
    complain("DataCopy", Problem::Kind::Harmful,
             fmt::format("copies a slice of {} rows into one of {}", from.size(), to.size()),
             "give both slices the same number of rows", site);
  }
  const AscendC::SliceInfo &written = dst.dimensions[0], &read = source.dimensions[0];
  const bool stores = copy.ends.dst.space == Space::Gm;
  const int64_t size = size_of(copy.ends.dst.type);
  copy.length = read.burstLen * kBlockBytes;
  copy.bursts =
      (read.endIndex - read.startIndex + 1 + read.stride) / std::max<int64_t>(copy.length / size + read.stride, 1);
  copy.source_gap = read.stride * size / (stores ? kBlockBytes : 1);
  copy.dst_gap = written.stride * size / (stores ? 1 : kBlockBytes);
  for (size_t row = 0; row < std::min(to.size(), from.size()); ++row) {
    BurstCopy one = copy;
    one.global.data = static_cast<const char*>(copy.global.data) + (stores ? to : from)[row] * size;
    (stores ? one.ends.source : one.ends.dst).address += static_cast<uint32_t>((stores ? from : to)[row] * size);
    issue(ops::burst_copy, one, site);
  }
}

void fill_global(GlobalPointer global, DType type, uint64_t count, ScalarOperand value, Site site) {
  if (core_registers.core_kind == CoreKind::Cube) return;
  PipeState& pipe = current_pipe("InitOutput", site);
  const Tensor pattern{Space::Ub, type, pipe.arena.next(Space::Ub)};
  const int64_t size = size_of(type), all = static_cast<int64_t>(count) * size,
                piece = std::min(all, kMostRepeats * kBlockBytes);
  issue(ops::lanewise, {"InitOutput", VectorOpcode::Duplicate, counted(piece / size), {pattern}, {}, {}, value}, site);
  const int id = pipe.events.peek(event_between(PIPE_V, PIPE_MTE3));
  synchronise({SyncKind::SetFlag, PIPE_V, PIPE_MTE3, id, 0, site});
  synchronise({SyncKind::WaitFlag, PIPE_MTE3, PIPE_V, id, 0, site});
  for (int64_t done = 0; done < all; done += piece) {
    issue(ops::burst_copy,
          {"InitOutput",
           {static_cast<const char*>(global.data) + done},
           {{.type = type}, pattern},
           Unit::Bytes,
           1,
           std::min(piece, all - done)},
          site);
  }
}

namespace ops {
const DefinitionOf<BurstCopy> burst_copy = define_call(std::nullopt, copy_bursts);
const DefinitionOf<CopyToFractals> copy_to_fractals = define_call(std::nullopt, to_fractals);
const DefinitionOf<CopyFromFractals> copy_from_fractals = define_call(std::nullopt, from_fractals);
const DefinitionOf<CopyOfElements> copy_of_elements = define_call(std::nullopt, copy_elements);
}  // namespace ops

}  // namespace ascsim::ascendc
