// TFILLPAD and its two variants. In UB the padding reaches the end of each row, and the result's last valid row.
#include "isa/machine/memory/instructions.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/pto/fill/constants.hpp"
#include "isa/pto/ub_move/copies.hpp"
#include "isa/pto/vector/loops.hpp"
#include "pto/instructions/fill.hpp"

namespace ascsim::isa {
namespace {

bool is_in_place(const TilePadding& call) { return call.mode == pto::TFillPadMode::InPlace; }

// In L1 the fill works in lines of 32 bytes: those under the valid rows, then whole strips to the right. What is left
// of the last valid strip is cleared by the load that brings it.
void pad_in_l1(Lowering& out, const TileOperand& tile) {
  constexpr ScalarOperand kZero{0, true};
  const Rectangle valid = valid_part(tile);
  const int64_t strips = ceil_div(valid.cols, tile.fractal_cols), strips_right = tile.cols / tile.fractal_cols - strips;
  const int64_t lines = (tile.pad_to_fractal ? round_up(valid.rows, kFractalLines) : tile.rows) - valid.rows;
  if (lines > 0) emit(out, BufferFill{at(tile) + valid.rows * kBlockBytes, strips, lines, tile.rows - lines, kZero});
  if (strips_right > 0 && !tile.pad_to_fractal)
    emit(out, BufferFill{at(tile) + strips * tile.rows * kBlockBytes, 1, strips_right * tile.rows, 0, kZero});
}

Region padding_region(const TileOperand& dst, const Rectangle& part) {
  Region region = region_of(dst, Access::Write, part);
  if (part.col != 0) region.alignment = size_of(dst.type);
  return region;
}

// The rest of the block in which each row's valid elements end. Bytes have no mask, so the scalar unit writes them.
void pad_begun_blocks(Lowering& out, const TileOperand& dst, const Rectangle& ragged) {
  if (size_of(dst.type) == 1) {
    const Region bytes = padding_region(dst, ragged);
    out.hand_over(Pipe::Vector, Pipe::Scalar);
    if (!bytes.empty()) {
      emit(out, ScalarLoop{{bytes}, bytes.bytes().count(), [=](const CoreMemory& memory) {
                             fill_region(memory, bytes, dst.type, dst.pad_bits);
                           }});
    }
    return emit(out, Fence{});
  }
  const int64_t lanes = kBlockBytes / size_of(dst.type);
  const auto fill = [&](int64_t row, int64_t rows) {
    const Address block = at(dst, row, ragged.col + ragged.cols) + -kBlockBytes;
    if (rows > 0)
      duplicate(out, dst.type, dst.pad_bits, {block, 1, rows > 1 ? Rows::of(dst).pitch / kBlockBytes : 0}, rows);
  };
  out.set_count_mode(false);
  out.set_mask(0, ((uint64_t{1} << ragged.cols) - 1) << (lanes - ragged.cols));
  // PTO splits the rows once at most.
  const int64_t first_rows = ragged.rows > kMostRepeats ? kMostRepeats : 0;
  fill(0, first_rows);
  fill(first_rows, ragged.rows - first_rows);
  out.barrier();
}

// A source with the same pad value is trusted to be padded to whole blocks, as TLOAD leaves it.
void pad_on_a2a3(Lowering& out, const TilePadding& call) {
  const TileOperand& dst = call.dst;
  const Rectangle kept = valid_part(call.src), valid = valid_part(dst);
  if (valid.rows == 0 || valid.cols == 0) return;
  const DType unit = size_of(dst.type) == 4 ? DType::U32 : DType::U16;
  const Rows rows = Rows::of(dst), source = Rows::of(call.src);
  if (!is_in_place(call)) {
    out.set_count_mode(true);
    out.set_mask(0, static_cast<uint64_t>(source.pitch / size_of(unit)));
    copy_rows_counted(out, unit, rows, source, kept.rows);
  }
  const int64_t edge = round_up(kept.cols, kBlockBytes / size_of(dst.type));
  if (!call.has_one_pad_value) pad_begun_blocks(out, dst, {kept.rows, edge - kept.cols, 0, kept.cols});

  // The first row is padded even if nothing is left of it. The others copy one block of that again and again.
  out.set_count_mode(true);
  duplicate_counted(out, dst.type, dst.pad_bits, at(dst, 0, edge), dst.cols - edge);
  out.barrier();
  copy_rows_counted(out, unit, {at(dst, 1, edge), rows.pitch}, {at(dst, 0, edge), 0}, kept.rows - 1, 0);
  if (valid.rows > kept.rows)
    duplicate_counted(out, dst.type, dst.pad_bits, at(dst, kept.rows), (valid.rows - kept.rows) * dst.cols);
  out.set_count_mode(false);
  out.set_full_mask();
}

VectorFunction padding_on_a5(const TilePadding& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  const Rectangle kept = valid_part(src), copied = is_in_place(call) ? Rectangle{} : kept;
  const Rectangle right{kept.rows, dst.cols - kept.cols, 0, kept.cols};
  const Rectangle below{std::max<int64_t>(valid_part(dst).rows - kept.rows, 0), dst.cols, kept.rows, 0};
  const auto loop = [&](const Rectangle& part) { return loop_with_gaps(VectorClass::Unary, dst.type, part); };
  const std::array padding = {padding_region(dst, right), padding_region(dst, below)};
  return {{region_of(dst, Access::Write, copied), padding[0], padding[1], region_of(src, Access::Read, copied)},
          {loop(copied), loop(right), loop(below)},
          [=](const CoreMemory& memory) {
            for (int64_t row = 0; row < copied.rows; ++row)
              copy_bytes(element(memory, src, row, 0), element(memory, dst, row, 0), copied.cols * size_of(dst.type));
            for (const Region& region : padding) fill_region(memory, region, dst.type, dst.pad_bits);
          }};
}

void lower_padding(Lowering& out, const TilePadding& call) {
  if (call.dst.space == Space::L1) return pad_in_l1(out, call.dst);
  out.on_a5() ? emit(out, padding_on_a5(call)) : pad_on_a2a3(out, call);
}

}  // namespace

namespace ops {
const DefinitionOf<TilePadding> tfillpad = define<TilePadding>(signatures::tfillpad, lower_padding);
const DefinitionOf<TilePadding> tfillpad_expand = define<TilePadding>(signatures::tfillpad_expand, lower_padding);
const DefinitionOf<TilePadding> tfillpad_inplace = define<TilePadding>(signatures::tfillpad_inplace, lower_padding);
}  // namespace ops

}  // namespace ascsim::isa
