#include "isa/pto/ub_move/copies.hpp"

#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/ub_move/tile_rows.hpp"
#include "isa/pto/vector/loops.hpp"

namespace ascsim::isa {
namespace {

// Exactly the elements, with a region for each strip of an NZ tile.
Footprint elements_of(const TileOperand& tile, Access access, const Rectangle& part) {
  const int64_t size = size_of(tile.type), end = part.col + part.cols;
  const bool in_strips = tile.layout == Layout::Nz;
  Footprint regions;
  for (int64_t col = part.col, next = 0; col < end; col = next) {
    next = in_strips ? std::min(end, round_up(col + 1, tile.fractal_cols)) : end;
    Region& region = regions.emplace_back(run_at(at(tile, part.row, col), access, (next - col) * size));
    region.repetitions[0] = {part.rows, (in_strips ? tile.fractal_cols : tile.cols) * size};
    region.alignment = size;
  }
  return regions;
}

VectorStep loop_of(const RectangleCopy& copy) {
  const DType type = copy.to.type;
  const Rectangle& part = copy.target;
  const Rectangle as_one_row{1, part.rows * round_up(part.cols, elements_per_block(copy.to))};
  if (copy.from.layout != copy.to.layout && copy.to.layout == Layout::Zn) {
    VectorStep gathers = loop_by_rows(VectorClass::Gather, type, as_one_row);
    if (size_of(type) == 1) gathers.repeats *= 2;  // a gather has lanes of at least 16 bits
    return gathers;
  }
  const bool is_dense = copy.to.layout != Layout::Nd || (part.cols == copy.to.cols && part.cols == copy.from.cols);
  if (copy.from.layout == copy.to.layout && is_dense) return loop_by_rows(VectorClass::Unary, type, as_one_row);
  return loop_with_gaps(VectorClass::Unary, type, part);
}

}  // namespace

void copy_rows_counted(Lowering& out, DType type, Rows to, Rows from, int64_t rows, int64_t source_block_stride) {
  for (int64_t done = 0; done < rows; done += kMostRepeats) {
    const int64_t repeats = std::min(kMostRepeats, rows - done);
    const auto operand = [&](const Rows& side, int64_t block_stride) {
      return VectorOperand{side.first + done * side.pitch, block_stride, repeats > 1 ? side.pitch / kBlockBytes : 0};
    };
    emit(out, VectorOperation{.opcode = VectorOpcode::Copy,
                              .type = type,
                              .dst = operand(to, 1),
                              .a = operand(from, source_block_stride),
                              .repeats = repeats});
  }
}

void copy_by_scalar_unit(Lowering& out, const RectangleCopy& copy) {
  const Rectangle &target = copy.target, &window = copy.window;
  if (target.rows * target.cols == 0) return;
  Footprint footprint = elements_of(copy.to, Access::Write, target);
  const Footprint sources = elements_of(copy.from, Access::Read, window);
  for (const Region& written : footprint) {
    // The loop goes by rising addresses, so it may move elements down over themselves, but not up.
    const auto is_overrun = [&](const Region& read) {
      return (written.base > read.base || written.extent().end > read.extent().end) && written.overlaps(read);
    };
    if (std::ranges::any_of(sources, is_overrun)) {
      out.report(Problem::Kind::Harmful,
                 "overwrites elements of its source before it has read them, as it does on a board",
                 "give the two tiles bytes of their own");
    }
  }
  footprint.insert(footprint.end(), sources.begin(), sources.end());
  emit(out, ScalarLoop{std::move(footprint), 2 * target.rows * target.cols, [=](const CoreMemory& memory) {
                         for (int64_t row = 0; row < target.rows; ++row) {
                           for (int64_t col = 0; col < target.cols; ++col) {
                             copy_bytes(element(memory, copy.from, window.row + row, window.col + col),
                                        element(memory, copy.to, target.row + row, target.col + col),
                                        size_of(copy.to.type));
                           }
                         }
                       }});
}

void copy_between_vector_work(Lowering& out, const RectangleCopy& copy) {
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  copy_by_scalar_unit(out, copy);
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

TileOperand as_scattered(const TileOperand& tile) {
  TileOperand result = tile;
  result.rows = static_cast<int32_t>(round_up(valid_part(tile).rows, kFractalLines) + (tile.spare_row ? 1 : 0));
  return result;
}

void copy_by_function(Lowering& out, const RectangleCopy& copy) {
  require_inside(copy.from, copy.window, "window");
  require_inside(copy.to, copy.target, "result");
  emit(out,
       VectorFunction{{lines_of(copy.to, Access::Write, copy.target), lines_of(copy.from, Access::Read, copy.window)},
                      {loop_of(copy)},
                      [copy](const CoreMemory& memory) {
                        write_rows(memory, copy.to, copy.target, read_rows(memory, copy.from, copy.window).data());
                      }});
}

}  // namespace ascsim::isa
