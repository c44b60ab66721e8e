#include "isa/machine/cube/fixpipe_walk.hpp"

#include <cstring>

#include "isa/machine/cube/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kSumBytes = kSumLineBytes / kFractalLines;

using Row = std::array<float, size_t{1} << kFixPipeColumnBits>;

// Whole lines are copied with a size that the compiler knows.
void gather_row(const std::byte* line, int64_t strip_pitch, int64_t cols, std::byte* to) {
  for (; cols >= kFractalLines; cols -= kFractalLines, line += strip_pitch, to += kSumLineBytes)
    std::memcpy(to, line, kSumLineBytes);
  if (cols > 0) std::memcpy(to, line, static_cast<size_t>(cols * kSumBytes));
}

void move_piece(const FixPipeWalk& walk, const FixPipePiece& piece, const CoreMemory& memory, int64_t matrix) {
  alignas(64) Row sum_row, result_row;  // NOLINT(*-member-init): written before they are read
  auto *const sums = reinterpret_cast<std::byte*>(sum_row.data()), *const results =
                                                                       reinterpret_cast<std::byte*>(result_row.data());
  SumConversion conversion = walk.conversion;
  conversion.table = conversion.table + piece.col * kScaleBytes;
  const int64_t cols = piece.strips * piece.width, bytes = piece.width * size_of(conversion.to);
  const bool is_direct = piece.strips == 1 && !walk.atomic.is_on;
  const std::byte* line = memory.at(walk.from + matrix * walk.from_matrix_pitch + piece.row * walk.from_row_pitch +
                                    piece.col / kFractalLines * walk.from_strip_pitch);
  std::byte* to = memory.at(piece.to + matrix * walk.to_matrix_pitch);
  for (int64_t row = 0; row < piece.rows; ++row, line += walk.from_row_pitch, to += piece.row_pitch) {
    std::byte* converted = is_direct ? to : results;
    gather_row(line, walk.from_strip_pitch, cols, conversion.changes_nothing() ? converted : sums);
    if (!conversion.changes_nothing()) conversion.convert(memory, sums, cols, converted);
    for (int64_t strip = 0; strip < piece.strips && !is_direct; ++strip)
      walk.atomic.store(results + strip * bytes, to + strip * piece.strip_pitch, bytes);
  }
}

}  // namespace

Region FixPipeWalk::written(const FixPipePiece& piece) const {
  const int64_t size = size_of(conversion.to);
  Region region = run_at(piece.to, atomic.access(), piece.width * size);
  region.repetitions = {
      {{piece.rows, piece.row_pitch}, {piece.strips, piece.strip_pitch}, {matrices, to_matrix_pitch}}};
  if (piece.to.space == Space::Gm) region.alignment = size;
  // Global memory takes each line of a strip as a burst of its own.
  if (piece.row_pitch == region.burst && (piece.to.space != Space::Gm || piece.width == 1)) {
    region.burst *= piece.rows;
    region.repetitions = {{region.repetitions[1], region.repetitions[2]}};
  }
  return region;
}

// In whole fractals, as the unit flag counts them.
Region FixPipeWalk::read(int64_t rows, int64_t cols) const {
  constexpr int64_t kSumFractalBytes = kFractalLines * kSumLineBytes;
  Region region = run_at(from, Access::Read, (rows - 1) * from_row_pitch + kSumLineBytes);
  region.repetitions = {{{ceil_div(cols, kFractalLines), from_strip_pitch}, {matrices, from_matrix_pitch}}};
  if (region.base % kSumLineBytes == 0 && from_strip_pitch % kSumFractalBytes == 0) {
    const int64_t above = region.base % kSumFractalBytes;
    region.base -= above;
    region.burst = round_up(above + region.burst, kSumFractalBytes);
  }
  return region;
}

void FixPipeWalk::run(const CoreMemory& memory) const {
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    for (const FixPipePiece& piece : pieces) move_piece(*this, piece, memory, matrix);
  }
}

}  // namespace ascsim::isa
