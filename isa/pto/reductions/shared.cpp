#include "isa/pto/reductions/shared.hpp"

#include <fmt/format.h>

namespace ascsim::isa::reductions {

Rows rows_of(const TileOperand& tile) {
  return tile.layout == Layout::Dn ? Rows{at(tile), size_of(tile.type)} : Rows::of(tile);
}

Region elements_of(const Rows& rows, Access access, int64_t count, int64_t bytes, DType type) {
  Region region = run_at(rows.first, access, rows.pitch == bytes ? count * bytes : bytes);
  if (rows.pitch != bytes) region.repetitions[0] = {count, rows.pitch};
  region.alignment = size_of(type);
  return region;
}

void begin_counting(Lowering& out, int64_t elements) {
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(elements));
}

void end_counting(Lowering& out) {
  out.set_count_mode(false);
  out.set_full_mask();
}

void copy_blocks(Lowering& out, const Address& dst, const Address& source, int64_t bytes) {
  emit(out, UbCopy{dst, source, 1, ceil_div(bytes, kBlockBytes)});
}

void reduce_short_rows(Lowering& out, VectorReduction whole, int64_t cols, int64_t result_pitch) {
  // A tile that is too wide for the field has only one row.
  if (whole.dst_stride > UINT16_MAX) whole.dst_stride = 0;
  if (cols == lanes_per_repeat(whole.type)) {
    begin_counting(out, whole.repeats * cols);
    emit(out, whole);
    return out.barrier();
  }
  out.set_mask_to_first(cols);
  for_each_group_of_rows(whole.repeats, [&](int64_t first, int64_t count) {
    VectorReduction group = whole;
    group.dst = whole.dst + first * result_pitch;
    group.source.address = whole.source.address + first * whole.source.repeat_stride * kBlockBytes;
    group.repeats = count;
    emit(out, group);
    out.barrier();
  });
}

void require_filled(Lowering& out, int64_t valid, int64_t written, std::string_view lines) {
  if (valid <= written) return;
  out.report(Problem::Kind::Risky,
             fmt::format("computes {} of its result's {} valid {}, as it goes by the source's valid shape; the others "
                         "keep what they held",
                         written, valid, lines),
             fmt::format("give the result as many valid {} as the source, and skip the call if that is empty", lines));
}

void require_scratch_rows(Lowering& out, const Rows& tmp, int64_t rows, int64_t bytes, DType type) {
  if (rows <= 1 || tmp.pitch >= bytes) return;
  out.report(
      Problem::Kind::Harmful,
      fmt::format("keeps {} bytes for each row in its tmp tile, whose rows have {}; so one row's partial results "
                  "overwrite another's, as on a board",
                  bytes, tmp.pitch),
      fmt::format("give the tmp tile at least {} x {} elements, row-major", rows,
                  round_up(bytes, kBlockBytes) / size_of(type)));
}

void report_mistaken_matrix(Lowering& out, const TileOperand& dst, const TileOperand& matrix) {
  out.report(Problem::Kind::Harmful,
             fmt::format("takes its {}source of {} x {} valid elements for the matrix, and the other for the values to "
                         "spread over it, as on a board: it tells them apart by the result's {} x {}",
                         matrix.layout == Layout::Dn ? "column-major " : "", matrix.valid_rows, matrix.valid_cols,
                         dst.valid_rows, dst.valid_cols),
             "give the matrix exactly the result's layout and valid shape");
}

}  // namespace ascsim::isa::reductions
