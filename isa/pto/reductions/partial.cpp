// TPARTADD, TPARTMUL, TPARTMAX, TPARTMIN, TPARTARGMAX and TPARTARGMIN.
#include <fmt/format.h>

#include "ascsim/machine/registers.hpp"
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

// One source has the result's valid shape, and the other shares a corner of it.
struct Sources {
  explicit Sources(const Partial& call)
      : larger(has_valid_shape_of(call.a, call.dst) ? call.a : call.b),
        smaller(has_valid_shape_of(call.a, call.dst) ? call.b : call.a),
        corner{smaller.valid_rows, smaller.valid_cols} {}

  bool is_narrower() const { return corner.cols < larger.valid_cols; }

  TileOperand larger;
  TileOperand smaller;
  Rectangle corner;
};

// The library does nothing at all otherwise.
bool shapes_agree(Lowering& out, const Partial& call) {
  const Rectangle whole = valid_part(call.dst);
  if (whole.rows == 0 || whole.cols == 0) return false;
  const Sources sources(call);
  if (has_valid_shape_of(sources.larger, call.dst) && sources.corner.rows <= whole.rows &&
      sources.corner.cols <= whole.cols)
    return true;
  out.report(
      Problem::Kind::Harmful,
      fmt::format("does nothing at all, as on a board: its result has {} x {} valid elements, and its sources "
                  "{} x {} and {} x {}",
                  whole.rows, whole.cols, call.a.valid_rows, call.a.valid_cols, call.b.valid_rows, call.b.valid_cols),
      "give one source exactly the result's valid shape, and the other no more rows or columns");
  return false;
}

// The rows from `first` on. Tiles of one width are copied in a single burst, with the gaps between their rows.
void copy_rows(Lowering& out, const TileOperand& dst, const TileOperand& source, int64_t first) {
  const int64_t rows = dst.valid_rows - first;
  const bool is_one_burst = dst.cols == source.cols;
  const int64_t elements = is_one_burst ? rows * dst.cols : dst.valid_cols;
  begin_counting(out, elements);
  for (int64_t row = first; row < first + (is_one_burst ? 1 : rows); ++row)
    copy_blocks(out, at(dst, row), at(source, row), elements * size_of(dst.type));
  end_counting(out);
}

void combine_corner(Lowering& out, VectorOpcode opcode, const Partial& tiles, const Rectangle& corner) {
  const Pass pass(out, {opcode, tiles.dst.type}, Rows::of(tiles.dst), Rows::of(tiles.a), Rows::of(tiles.b));
  const int64_t instructions = ceil_div(corner.cols, pass.lanes()) * ceil_div(corner.rows, kMostRepeats);
  !pass.can_go_down() || corner.rows < instructions ? pass.counted(corner) : pass.by_strips(corner);
}

DefinitionOf<Partial> partial(const Signature& signature, VectorOpcode opcode) {
  return define<Partial>(signature, [opcode](Lowering& out, const Partial& call) {
    if (out.on_a5()) return emit(out, function_of(call, binary_of(opcode)));
    if (!shapes_agree(out, call)) return;
    const Sources sources(call);
    const Rectangle& corner = sources.corner;
    if (sources.is_narrower()) {
      copy_rows(out, call.dst, sources.larger, 0);
      if (corner.cols == 0) return;
      out.barrier();
      return combine_corner(out, opcode, {call.dst, sources.smaller, call.dst}, corner);
    }
    if (corner.rows > 0) combine_corner(out, opcode, {call.dst, sources.larger, sources.smaller}, corner);
    if (corner.rows < call.dst.valid_rows) copy_rows(out, call.dst, sources.larger, corner.rows);
  });
}

// The compare mask holds the outcome of one repeat, so each is compared and then selected twice.
void choose_in_corner(Lowering& out, Relation first_wins, const PartialSearch& call, const Rectangle& corner) {
  if (corner.rows == 0 || corner.cols == 0) return;
  const DType type = call.dst.type, index_type = size_of(call.dst_indices.type) == 2 ? DType::F16 : DType::F32;
  const int64_t lanes = lanes_per_repeat(type), index_lanes = lanes_per_repeat(index_type);
  if (index_lanes < std::min(lanes, corner.cols)) {
    out.report(Problem::Kind::Harmful,
               fmt::format("leaves out all but the first {} of each {} columns, as on a board: on A2/A3 a repeat of "
                           "32-bit indices is shorter than one of half",
                           index_lanes, lanes),
               "use indices of 16 bits, or split the tiles");
  }
  out.set_count_mode(false);
  out.set_mask_to_first(index_lanes < lanes ? index_lanes : lanes_per_repeat(DType::F16));
  for (int64_t col = 0; col < corner.cols; col += lanes) {
    if (corner.cols - col < lanes) out.set_mask_to_first(corner.cols - col);
    for (int64_t row = 0; row < corner.rows; ++row) {
      const auto of = [&](const TileOperand& tile) { return VectorOperand{at(tile, row, col)}; };
      const auto select = [&](DType as, const Partial& tiles) {
        emit(out, VectorSelect{VectorSelect::Mode::ByRegister, as, of(tiles.dst), of(tiles.a), of(tiles.b)});
      };
      emit(out, VectorCompare{first_wins, type, results::kCompareMask, of(call.a), of(call.b)});
      out.barrier();
      select(type, call.values());
      select(index_type, call.indices());
      out.barrier();
    }
  }
  out.set_full_mask();
}

void choose_with_indices(Lowering& out, Binary extreme, const PartialSearch& call) {
  if (out.on_a5()) return emit(out, function_of(call, extreme));
  if (!has_valid_shape_of(call.dst_indices, call.dst) || !has_valid_shape_of(call.a_indices, call.a) ||
      !has_valid_shape_of(call.b_indices, call.b)) {
    return out.report(Problem::Kind::Harmful,
                      "does nothing at all, as on a board: a tile of indices has another valid shape than its values",
                      "give each tile of indices the valid shape of its values");
  }
  if (!shapes_agree(out, call.values())) return;
  const Sources sources(call.values());
  const auto copy_from = [&](int64_t row) {
    copy_rows(out, call.dst, sources.larger, row);
    copy_rows(out, call.dst_indices, Sources(call.indices()).larger, row);
  };
  if (sources.is_narrower()) copy_from(0);
  choose_in_corner(out, extreme == Binary::Max ? Relation::GreaterOrEqual : Relation::LessOrEqual, call,
                   sources.corner);
  if (!sources.is_narrower() && sources.corner.rows < call.dst.valid_rows) copy_from(sources.corner.rows);
}

DefinitionOf<PartialSearch> partial_search(const Signature& signature, Binary extreme) {
  return define<PartialSearch>(
      signature, [extreme](Lowering& out, const PartialSearch& call) { choose_with_indices(out, extreme, call); });
}

}  // namespace
}  // namespace reductions

namespace ops {
const DefinitionOf<Partial> tpartadd = reductions::partial(signatures::tpartadd, VectorOpcode::Add);
const DefinitionOf<Partial> tpartmul = reductions::partial(signatures::tpartmul, VectorOpcode::Multiply);
const DefinitionOf<Partial> tpartmax = reductions::partial(signatures::tpartmax, VectorOpcode::Max);
const DefinitionOf<Partial> tpartmin = reductions::partial(signatures::tpartmin, VectorOpcode::Min);
const DefinitionOf<PartialSearch> tpartargmax = reductions::partial_search(signatures::tpartargmax, Binary::Max);
const DefinitionOf<PartialSearch> tpartargmin = reductions::partial_search(signatures::tpartargmin, Binary::Min);
}  // namespace ops

}  // namespace ascsim::isa
