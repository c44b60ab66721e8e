// TSCATTER by indices and by a pattern. It clears the whole destination first; A2/A3 then places single elements
// with the scalar unit.
#include <algorithm>

#include "isa/machine/reorder/lookup.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/pto/reorder/shuffle.hpp"
#include "pto/instructions/gather.hpp"

namespace ascsim::isa {
namespace {

// What the vector unit of A2/A3 moves in place of such elements.
DType carrier_of(DType type) { return size_of(type) == 4 ? DType::U32 : DType::U16; }

void clear(Lowering& out, const TileOperand& dst) {
  const int64_t elements = int64_t{dst.rows} * dst.cols;
  if (out.on_a5()) {
    return emit_function(out, {{size_of(dst.type), at(dst), std::nullopt, {{{elements, 1}}}}},
                         {loop_by_rows(VectorClass::Unary, dst.type, {1, elements})});
  }
  const DType type = carrier_of(dst.type);
  Pass(out, {.opcode = VectorOpcode::Duplicate, .type = type, .scalar = {0, true}}, Rows::of(dst))
      .counted({1, capacity_in_bytes(dst) / size_of(type)});
  out.hand_over(Pipe::Vector, Pipe::Scalar);
}

Region rows_read(const TileOperand& tile, const Rectangle& part) {
  Region region = run_at(at(tile), Access::Read, part.cols * size_of(tile.type));
  region.repetitions[0] = {part.rows, Rows::of(tile).pitch};
  return region;
}

void scatter_by_indices(Lowering& out, const IndexScatter& call) {
  const TileOperand &dst = call.dst, src = as_rows(out, call.src), indices = as_rows(out, call.indices);
  const Rectangle part = valid_part(indices);
  const int64_t size = size_of(dst.type), index_bytes = size_of(indices.type);
  require_covers(out, src, part);
  clear(out, dst);

  // The scalar unit takes the upper half of int16_t indices as negative.
  const int64_t reach = !out.on_a5() && indices.type == DType::I16 ? (INT16_MAX + 1) * size : INT64_MAX;
  const Lookup lookup{at(dst), std::min(capacity_in_bytes(dst), reach), size, Access::Write};
  const Values place = lookup.values([=](const CoreMemory& memory, auto visit) {
    for (int64_t row = 0; row < part.rows; ++row) {
      const std::byte* index = element(memory, indices, row, 0);
      std::byte* from = element(memory, src, row, 0);
      for (int64_t col = 0; col < part.cols; ++col)
        visit(unsigned_at(index + col * index_bytes, index_bytes) * size, from + col * size);
    }
  });
  const Footprint footprint = {run_at(at(dst), Access::Write, capacity_in_bytes(dst)), rows_read(src, part),
                               rows_read(indices, part)};
  if (out.on_a5()) {
    const int64_t repeats = part.rows * ceil_div(part.cols, lanes_per_repeat(indices.type));
    return emit(out, VectorFunction{footprint, {{VectorClass::Gather, size <= 2, 1, repeats}}, place});
  }
  constexpr int64_t kAccessesPerElement = 3;
  emit(out, ScalarLoop{footprint, kAccessesPerElement * part.rows * part.cols, place});
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

// With P1111 the call is a copy of what is valid in both tiles.
void copy_tile(Lowering& out, const TileOperand& dst, const TileOperand& src) {
  const int64_t size = size_of(dst.type), rows = std::min(valid_part(dst).rows, valid_part(src).rows);
  const int64_t cols = std::min(dst.valid_cols, src.valid_cols);
  if (out.on_a5()) {
    return emit_function(out, {{size, at(dst), at(src), {{{cols, 1, 1}, {rows, dst.cols, src.cols}}}}},
                         {loop_by_rows(VectorClass::Unary, dst.type, {rows, cols})});
  }
  if (rows * cols == 0) return;
  if (cols == dst.cols && cols == src.cols) return copy_blocks(out, at(dst), at(src), rows * cols * size);
  for (int64_t row = 0; row < rows; ++row) copy_blocks(out, at(dst, row), at(src, row), cols * size);
}

void spread_rows(Lowering& out, const TileOperand& dst, const TileOperand& src, Selection places) {
  constexpr int kOffsetBits = 16;
  // Of 8-bit elements it copies twice as many as are valid.
  const DType type = carrier_of(dst.type);
  require_room(out, dst,
               {int64_t{src.valid_rows} * places.period(), src.valid_cols * size_of(type) / size_of(dst.type)});
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(src.valid_cols));
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    const int64_t offset = out.field((row * places.period() + places.phase()) * dst.cols, kOffsetBits, "row offset");
    emit(out, VectorOperation{.opcode = VectorOpcode::Copy,
                              .type = type,
                              .dst = {at(dst) + offset * size_of(dst.type)},
                              .a = {at(src, row)}});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

void scatter_by_pattern(Lowering& out, const PatternScatter& call) {
  const TileOperand dst = as_rows(out, call.dst), src = as_rows(out, call.src);
  const int64_t period = call.places.period(), phase = call.places.phase();
  if (period == 1) return copy_tile(out, dst, src);

  const Rectangle part = valid_part(src);
  const int64_t down = call.places.whole_rows ? period : 1, across = period / down;
  require_room(out, dst, {part.rows * down, part.cols * across});
  clear(out, dst);
  const Shuffle spread{size_of(dst.type),
                       at(dst) + phase * (call.places.whole_rows ? dst.cols : 1) * size_of(dst.type),
                       at(src),
                       {{{part.cols, across, 1}, {part.rows, down * dst.cols, src.cols}}},
                       phase == 0};
  if (out.on_a5())
    return emit_function(out, {spread}, {loop_by_rows(VectorClass::Unary, dst.type, {part.rows, part.cols * across})});
  call.places.whole_rows ? spread_rows(out, dst, src, call.places) : emit_scalar_loop(out, spread);
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

}  // namespace

namespace ops {
const DefinitionOf<IndexScatter> tscatter = define<IndexScatter>(signatures::tscatter, scatter_by_indices);
const DefinitionOf<PatternScatter> tscatter_pattern =
    define<PatternScatter>(signatures::tscatter_pattern, scatter_by_pattern);
}  // namespace ops

}  // namespace ascsim::isa
