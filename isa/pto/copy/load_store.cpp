// TLOAD of a Tile, and TSTORE from Vec and Mat.
#include <fmt/format.h>

#include "isa/machine/memory/atomic.hpp"
#include "isa/pto/copy/lines.hpp"

namespace ascsim::isa {
namespace {

using namespace copies;

// ND to NZ; DN to ZN is the same transfer, transposed. It moves the view's shape, on A5 with the tile's valid width.
void load_fractals(Lowering& out, const Load& call) {
  const bool is_mirrored = call.tile.layout == Layout::Zn || call.tile.layout == Layout::Dn;
  const TileOperand tile = is_mirrored ? transposed(call.tile) : call.tile;
  const GlobalOperand view = is_mirrored ? mirrored(call.global) : call.global;
  require_sane(call.global.shape);
  if (view.shape[0] * view.shape[1] * view.shape[2] != 1) {
    throw OperandError(OperandError::Kind::Operand, "a load into fractals takes a two-dimensional view",
                       "make the first three extents 1");
  }
  const int64_t rows = view.shape[3], cols = out.on_a5() ? valid_part(tile).cols : view.shape[4];
  if (rows > tile.rows && bytes_of(tile.type, cols) > kBlockBytes) {
    out.report(Problem::Kind::Harmful,
               fmt::format("loads {} lines into strips of {}, so each strip runs into the next, as on a board", rows,
                           tile.rows),
               "give the view the tile's valid shape, and keep its strides");
  }
  if (out.on_a5()) set_fractal_layout(out, {.strip_pitch = tile.rows});
  if (call.tile.layout == Layout::Nz && view.layout == Layout::Dn) {
    return emit(
        out,
        FractalLoad{
            {}, at(tile), kGlobalStart, size_of(tile.type), true, rows, cols, bytes_of(tile.type, view.stride[4])});
  }
  load_strips(out, tile, 0, kGlobalStart, rows, cols, view.stride[3]);
}

void load_on_a5(Lowering& out, const TileOperand& tile, const Lines& lines) {
  const Loops loops = has_fractals(tile) ? Loops::SetAndReset : Loops::SetIfNeeded;
  if (tile.space == Space::Ub) {
    if (tile.has_pad) out.write(Register::PadToUb, tile.pad_bits);
    return copy_pitched(out, lines, Direction::Load, loops, tile.has_pad);
  }
  // L1 is always padded from its register, which the library keeps at zero.
  const bool has_own_pad = tile.pad_bits != 0 && !has_fractals(tile);
  if (has_own_pad) out.write(Register::PadToL1, tile.pad_bits);
  copy_pitched(out, lines, Direction::Load, loops, true);
  if (has_own_pad) out.write(Register::PadToL1, 0);
}

void lower_load(Lowering& out, const Load& call) {
  const TileOperand& tile = call.tile;
  // A2/A3 has no other way to bring part of a block into L1.
  const bool is_one_line = !has_fractals(tile) && (tile.layout == Layout::Nd ? tile.rows : tile.cols) == 1;
  if (makes_fractals(call) || (is_one_line && tile.space == Space::L1 && !out.on_a5())) return load_fractals(out, call);

  const Lines lines = lines_of(out, tile, call.global, Direction::Load);
  if (out.on_a5()) return load_on_a5(out, tile, lines);
  if (tile.space == Space::L1) return copy_blocks_of(out, lines, Direction::Load);
  const bool pads = tile.has_pad && !has_fractals(tile);
  if (pads) out.write(Register::PadToUb, tile.pad_bits);
  const int64_t rest_of_block = round_up(lines.bytes, kBlockBytes) - lines.bytes;
  copy_bytes_of(out, lines, Direction::Load, pads ? rest_of_block / size_of(tile.type) : 0);
}

void lower_store(Lowering& out, const Store& call) {
  const Lines lines = lines_of(out, call.tile, call.global, Direction::Store);
  if (call.adds) begin_atomic_add(out, call.global.type);
  require_atomic_type(out, call.global.type);
  if (out.on_a5()) {
    copy_pitched(out, lines, Direction::Store, has_fractals(call.tile) ? Loops::SetIfNeeded : Loops::SetAndReset);
  } else if (call.tile.space == Space::L1) {
    copy_blocks_of(out, lines, Direction::Store);
  } else {
    copy_bytes_of(out, lines, Direction::Store);
  }
  if (call.adds) end_atomic_mode(out);
}

}  // namespace

namespace ops {
const DefinitionOf<Load> tload = define<Load>(signatures::tload, lower_load);
const DefinitionOf<Store> tstore_plain = define<Store>(signatures::tstore_plain, lower_store);
}  // namespace ops

}  // namespace ascsim::isa
