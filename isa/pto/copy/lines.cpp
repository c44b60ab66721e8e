#include "isa/pto/copy/lines.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::isa::copies {
namespace {

// The widest element that a copy knows; wider ones move as pairs.
int64_t moved_bytes(DType type) { return std::min<int64_t>(size_of(type), sizeof(uint32_t)); }

template <typename Copy>
void emit_each(Lowering& out, Copy copy, const Lines& lines, std::span<const Steps> loops, Direction direction) {
  for_each_start(lines.start, loops, [&](const Address& local, const Address& global) {
    copy.dst = direction == Direction::Load ? local : global;
    copy.source = direction == Direction::Load ? global : local;
    emit(out, copy);
  });
}

void report_shapes(Lowering& out, const TileOperand& tile, const Rectangle& view, const Lines& lines,
                   Direction direction) {
  const auto report = [&](Problem::Kind kind, std::string_view harm) {
    out.report(kind,
               fmt::format("has a view of {} x {} and a tile with {} x {} valid elements; {}, and so does this run",
                           view.rows, view.cols, tile.valid_rows, tile.valid_cols, harm),
               "give the view the tile's valid shape, and keep its strides");
  };
  if (lines.bytes == 0 || view.rows == 0 || view.cols == 0) return;
  const bool has_more_lines = tile.layout == Layout::Nd ? view.rows > tile.valid_rows : view.cols > tile.valid_cols;
  const bool stores_more = direction == Direction::Store && has_more_lines;
  if (!out.on_a5() && lines.steps.count > 1 && lines.bytes != lines.view_bytes) {
    // Kernels that pass on boards use a view without gaps to pack their rows.
    lines.steps.global == lines.view_bytes && !stores_more
        ? report(Problem::Kind::Risky,
                 "a board takes the tile's lines to follow each other there, whatever the view's pitch")
        : report(Problem::Kind::Harmful, "a board steps through global memory by the wrong pitch");
  } else if (lines.bytes > lines.view_bytes) {
    report(Problem::Kind::Risky, "a board goes past the edge of the view");
  } else if (stores_more) {
    report(Problem::Kind::Risky, "a board stores what lies beyond the valid part too");
  }
}

void set_loops(Lowering& out, const LoopRegisters& registers, const Steps& inner, const Steps& outer) {
  using namespace copy_loops;
  const auto packed = [&](const BitField& field, int64_t value, std::string_view name) {
    return field.holding(static_cast<uint64_t>(out.field(value, field.width, name)));
  };
  for (const auto& [which, loop] : {std::pair(registers.inner, inner), std::pair(registers.outer, outer)}) {
    if (loop.count > 1) {
      out.write(which, packed(kGlobalStep, loop.global, "loop stride in global memory") |
                           packed(kLocalStep, loop.local, "loop stride in the buffer"));
    }
  }
  out.write(registers.counts,
            packed(kInnerCount, inner.count, "loop count") | packed(kOuterCount, outer.count, "loop count"));
}

}  // namespace

int64_t bytes_of(DType type, int64_t elements) {
  constexpr int64_t kFar = int64_t{1} << 41;
  elements = std::clamp(elements, -kFar, kFar);
  return is_float4(type) ? elements - elements / 2 : elements * size_of(type);
}

void require_sane(std::span<const int64_t> shape, int64_t most) {
  int64_t elements = 1;
  for (const int64_t extent : shape) {
    if (extent < 0 || extent > most / elements) {
      throw OperandError(OperandError::Kind::OutOfBounds,
                         fmt::format("the shape [{}] is negative, or larger than any buffer", fmt::join(shape, ", ")),
                         "give it the shape of the data that one call moves");
    }
    elements *= std::max<int64_t>(extent, 1);  // a zero must not hide the extents after it
  }
}

GlobalOperand mirrored(const GlobalOperand& view) {
  GlobalOperand result = view;
  std::swap(result.shape[3], result.shape[4]);
  std::swap(result.stride[3], result.stride[4]);
  return result;
}

void for_each_start(const Address& start, std::span<const Steps> loops,
                    const std::function<void(const Address&, const Address&)>& visit) {
  constexpr int64_t kMostInstructions = 1 << 18;
  int64_t turns = 1;
  for (const Steps& loop : loops) turns = std::min(turns * std::min(loop.count, kMostInstructions), kMostInstructions);
  if (turns == kMostInstructions) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("becomes {} instructions or more, which ascsim does not follow", kMostInstructions),
                       "check the view's shape, or split the call");
  }
  for (int64_t turn = 0; turn < turns; ++turn) {
    int64_t local = 0, global = 0, rest = turn;
    for (const Steps& loop : loops) {
      local += rest % loop.count * loop.local;
      global += rest % loop.count * loop.global;
      rest /= loop.count;
    }
    visit(start + local, kGlobalStart + global);
  }
}

Lines lines_of(Lowering& out, const TileOperand& tile, const GlobalOperand& view, Direction direction) {
  require_sane(view.shape);
  const Rectangle valid = valid_part(tile);
  const bool by_columns = tile.layout == Layout::Dn;
  const GlobalOperand seen = by_columns ? mirrored(view) : view;
  const auto &shape = seen.shape, &stride = seen.stride;
  const auto bytes = [&](int64_t elements) { return bytes_of(tile.type, elements); };

  Lines lines{at(tile), tile.type};
  Rectangle held;
  if (has_fractals(tile)) {
    held = {shape[2] * shape[3], shape[0] * shape[1] * shape[4]};
    lines.bytes = valid.rows * kBlockBytes;
    // Into UB, A2/A3 takes its gap from the tile, and so may load the top of a taller view.
    const bool may_be_taller = tile.space == Space::Ub && direction == Direction::Load && held.rows > valid.rows;
    lines.view_bytes = may_be_taller ? lines.bytes : bytes(held.rows * shape[4]);
    lines.steps = {shape[1], tile.rows * kBlockBytes, bytes(stride[1])};
    lines.outer[2] = {shape[0], bytes(tile.rows * shape[1] * shape[4]), bytes(stride[0])};
    if (bytes(shape[4]) != kBlockBytes) {
      out.report(Problem::Kind::Harmful, "moves 32 bytes of each row of a strip, but the view's strips are wider",
                 "give the view fractals of 16 rows by 32 bytes");
    }
  } else {
    const int64_t count = shape[0] * shape[1] * shape[2] * shape[3], length = by_columns ? valid.rows : valid.cols;
    held = by_columns ? Rectangle{shape[4], count} : Rectangle{count, shape[4]};
    lines.bytes = bytes(length);
    lines.view_bytes = bytes(shape[4]);
    lines.steps = {shape[3], bytes(by_columns ? tile.rows : tile.cols), bytes(stride[3])};
    Steps inner = lines.steps;
    for (size_t level = 0; level < lines.outer.size(); ++level)
      inner = lines.outer[level] = {shape[2 - level], inner.count * inner.local, bytes(stride[2 - level])};
    if (length > 1 && shape[4] > 1 && stride[4] > 1) {
      out.report(Problem::Kind::Risky,
                 fmt::format("has a view whose elements lie {} apart along the tile's {}; a board takes them as "
                             "adjacent, and so does this run",
                             stride[4], by_columns ? "columns" : "rows"),
                 "give that dimension the stride 1, or use a tile and a view of the other layout");
    }
  }
  report_shapes(out, tile, held, lines, direction);
  return lines;
}

void copy_bytes_of(Lowering& out, const Lines& lines, Direction direction, int64_t padding) {
  const int64_t size = moved_bytes(lines.type);
  emit_each(out,
            ByteCopy{.element_bytes = size,
                     .bursts = lines.steps.count,
                     .bytes = lines.bytes,
                     .right_padding = padding * size_of(lines.type) / size,
                     .global_gap = lines.steps.global - lines.view_bytes,
                     .local_gap = (lines.steps.local - lines.bytes) / kBlockBytes},
            lines, lines.outer, direction);
}

void copy_blocks_of(Lowering& out, const Lines& lines, Direction direction) {
  const int64_t gap = lines.steps.global - lines.view_bytes;
  if (lines.bytes % kBlockBytes != 0 || (lines.steps.count > 1 && lines.bytes > 0 && gap % kBlockBytes != 0)) {
    out.report(Problem::Kind::Harmful,
               fmt::format("has lines of {} bytes, {} apart, but A2/A3 copies to and from L1 in blocks of 32; a board "
                           "rounds the length and the gap down, and so does this run",
                           lines.bytes, lines.steps.global),
               "make both multiples of 32 bytes, or load ND into an NZ tile");
  }
  BlockCopy copy{.bursts = lines.steps.count,
                 .length = lines.bytes / kBlockBytes,
                 .source_gap = gap / kBlockBytes,
                 .dst_gap = (lines.steps.local - lines.bytes) / kBlockBytes};
  if (direction == Direction::Store) std::swap(copy.source_gap, copy.dst_gap);
  emit_each(out, copy, lines, lines.outer, direction);
}

// A write that would leave the loops as they are is left out, so that a kernel's calls keep few forms.
void copy_pitched(Lowering& out, const Lines& lines, Direction direction, Loops loops, bool pads_with_constant) {
  const LoopRegisters registers = loop_registers(direction == Direction::Load ? lines.start.space : Space::Gm);
  const bool needs_loops = lines.outer[0].count != 1 || lines.outer[1].count != 1;
  const bool finds_loops = out[registers.counts] != copy_loops::kOnce;
  if (needs_loops || (finds_loops && loops != Loops::SetIfNeeded)) {
    set_loops(out, registers, lines.outer[0], lines.outer[1]);
  } else if (finds_loops) {
    out.report(Problem::Kind::Harmful,
               "finds the loops of its copy left set, so it runs in them and moves other bytes too, as on a board",
               "set the loop sizes back to 1 before it, with set_loop_size_outtoub, _outtol1 or _ubtoout(1 << 21 | 1)");
  }
  emit_each(out,
            PitchedCopy{.element_bytes = moved_bytes(lines.type),
                        .bursts = lines.steps.count,
                        .bytes = lines.bytes,
                        .pads_with_constant = pads_with_constant,
                        .global_pitch = lines.steps.global,
                        .local_pitch = lines.steps.local},
            lines, std::span(lines.outer).last(1), direction);
  if (needs_loops && loops != Loops::SetAndLeft) out.write(registers.counts, copy_loops::kOnce);
}

void set_fractal_layout(Lowering& out, const Matrices& matrices) {
  using namespace nz_parameters;
  const auto packed = [&](const BitField& field, int64_t value, std::string_view name) {
    return field.holding(static_cast<uint64_t>(out.field(value, field.width, name)));
  };
  out.write(Register::NzParameters, packed(kMatrices, matrices.count, "matrix count") |
                                        packed(kRowPitch, matrices.row_pitch, "row pitch in L1") |
                                        packed(kStripPitch, matrices.strip_pitch, "strip pitch in L1") |
                                        packed(kMatrixPitch, matrices.matrix_pitch, "matrix pitch in L1"));
}

void load_strips(Lowering& out, const TileOperand& tile, int64_t first_row, const Address& source, int64_t rows,
                 int64_t cols, int64_t pitch) {
  const Address dst = at(tile) + first_row * kBlockBytes;
  const int64_t size = moved_bytes(tile.type), width = bytes_of(tile.type, cols) / size;
  const int64_t step = bytes_of(tile.type, pitch);
  if (out.on_a5()) return emit(out, FractalLoad{{}, dst, source, size, false, rows, width, step});
  emit(out, NdToNz{.dst = dst,
                   .source = source,
                   .element_bytes = size,
                   .rows = rows,
                   .cols = width,
                   .source_pitch = step / size,
                   .strip_pitch = tile.rows});
}

}  // namespace ascsim::isa::copies
