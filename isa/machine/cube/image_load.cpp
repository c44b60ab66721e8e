// Image to column. With a filter of 1 x 1 it is also how A2/A3 turns NZ into the layouts of L0.
#include <fmt/format.h>

#include <cstring>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/squares.hpp"
#include "isa/machine/cube/unfolded_map.hpp"

namespace ascsim::isa {
namespace {

// One direction of the window, in fractals. The repeats lie side by side in the result.
struct Span {
  int64_t first;   // a row, or a line of 32 bytes
  int64_t length;  // of one repeat
  int64_t unit;    // rows or lines in a fractal
  int64_t repeats = 1;
  int64_t stride = 0;

  int64_t all() const { return length * repeats; }
  int64_t source_of(int64_t index) const { return first + (index / length * stride + index % length) * unit; }
  int64_t reach() const { return ((repeats - 1) * stride + length) * unit; }
  // Whether so many fractals from `index` on follow each other in the source too.
  bool is_unbroken(int64_t index, int64_t count) const { return index % length + count <= length; }
};

struct Unfolding {
  UnfoldedMap map;
  DType type;
  bool transposes;
  Span rows;
  Span lines;
  Address to = {};
  // The bytes from a fractal of the result to the one below it, and to the one on its right.
  int64_t down_step = 0;
  int64_t across_step = 0;

  SquareShape square() const { return transposes ? square_of(type) : SquareShape{1, 1}; }
  int64_t squares_down() const { return ceil_div(rows.all(), square().down); }
  int64_t squares_across() const { return ceil_div(lines.all(), square().across); }
};

// What is missing to a whole square is zeros.
void gather_square(const Unfolding& unfolding, const CoreMemory& memory, int64_t row, int64_t line, std::byte* to) {
  const SquareShape square = unfolding.square();
  for (int64_t part = 0; part < square.fractals(); ++part, to += kFractalBytes) {
    const int64_t i = row + part % square.down, j = line + part / square.down;
    if (i < unfolding.rows.all() && j < unfolding.lines.all()) {
      unfolding.map.gather(memory, unfolding.rows.source_of(i), unfolding.lines.source_of(j), to);
    } else {
      std::memset(to, 0, kFractalBytes);
    }
  }
}

void unfold(const Unfolding& unfolding, const CoreMemory& memory) {
  const auto& [map, type, transposes, rows, lines, to, down_step, across_step] = unfolding;
  const auto [down, across] = unfolding.square();
  alignas(64) std::array<std::byte, 4 * kFractalBytes> gathered;  // NOLINT(*-member-init): written before it is read
  for (int64_t j = 0, count = unfolding.squares_down(); j < unfolding.squares_across(); ++j) {
    const int64_t line = lines.source_of(j * across);
    const std::byte* strip = rows.repeats == 1 && rows.length % down == 0 && lines.is_unbroken(j * across, across)
                                 ? map.stored(memory, rows.first, rows.reach(), line, across)
                                 : nullptr;
    for (int64_t i = 0; i < count; ++i) {
      if (strip == nullptr) gather_square(unfolding, memory, i * down, j * across, gathered.data());
      const std::byte* from = strip == nullptr ? gathered.data() : strip + i * down * kFractalBytes;
      if (transposes) {
        transpose_square(type, from, strip != nullptr && across > 1 ? map.strip_bytes() : kFractalBytes,
                         memory.at(to + j * down * down_step + i * across * across_step),
                         across > 1 ? across_step : down_step);
      } else {
        std::memcpy(memory.at(to + i * down_step + j * across_step), from, kFractalBytes);
      }
    }
  }
}

// Settles where the result's fractals go. A5 takes the distance of their strips from the repeat register.
Region place_result(Lowering& out, const Address& to, uint64_t repeat, Unfolding& unfolding) {
  const SquareShape square = unfolding.square();
  int64_t height = unfolding.squares_down(), width = unfolding.squares_across();
  if (unfolding.transposes) std::tie(height, width) = std::pair(width * square.down, height * square.across);
  const bool is_by_rows = to.space == Space::L0a && !out.on_a5();
  const int64_t length = (is_by_rows ? width : height) * kFractalBytes, count = is_by_rows ? height : width;
  const int64_t pitch =
      out.on_a5() ? static_cast<int64_t>(image_repeat::kTargetStride.of(repeat)) * kFractalBytes : length;
  const int64_t skipped = out.on_a5() ? static_cast<int64_t>(image_repeat::kTargetRow.of(repeat)) * kBlockBytes : 0;
  if (count > 1 && pitch < length) {
    out.report(Problem::Kind::Harmful, "writes the strips of its result over each other, as on a board",
               fmt::format("set the repeat register's destination stride to at least {}", height));
  }
  unfolding.to = to + skipped;
  unfolding.down_step = is_by_rows ? pitch : kFractalBytes;
  unfolding.across_step = is_by_rows ? kFractalBytes : pitch;
  Region written = run_at(unfolding.to, Access::Write, pitch == length ? count * length : length);
  if (pitch != length) written.repetitions[0] = {count, pitch};
  if (to.offset % kFractalBytes == 0) written.alignment = kBlockBytes;
  return written;
}

}  // namespace

void emit(Lowering& out, const ImageLoad& given) {
  ImageLoad load = given;
  load.stride = {out.field(given.stride.width, 6, "filter stride"), out.field(given.stride.height, 6, "filter stride")};
  const uint64_t repeat = out[image_register_set(load.uses_set_b, out.architecture()).repeat];
  const int64_t rows = out.field(load.rows, 16, "row count"), cols = out.field(load.cols, 16, "column count");
  if (rows == 0 || cols == 0) return;
  require_cube_elements(load.type);
  const bool transposes = load.transposes || load.to.space == Space::L0b;
  if (transposes && size_of(load.type) == 1 && !out.on_a5())
    refuse_operands("A2/A3 cannot transpose 8 or 4 bits from image to column", "use a load's _transpose form");
  const int64_t line = line_elements(load.type);
  if (load.col % line != 0) {
    throw OperandError(OperandError::Kind::Misaligned, fmt::format("column {} does not start a fractal", load.col),
                       fmt::format("use a multiple of {}", line));
  }

  Unfolding unfolding{UnfoldedMap(out, load),
                      load.type,
                      transposes,
                      {out.field(load.row, 16, "first row"), ceil_div(rows, kFractalLines), kFractalLines},
                      {out.field(load.col, 16, "first column") / line, ceil_div(cols, line), 1}};
  Span& repeated = image_repeat::kGoesAcross.of(repeat) != 0 ? unfolding.lines : unfolding.rows;
  repeated.repeats = static_cast<int64_t>(image_repeat::kCount.of(repeat));
  repeated.stride = static_cast<int64_t>(image_repeat::kStride.of(repeat));
  if (unfolding.map.is_empty() || load.channels * load.filter.width * load.filter.height * repeated.repeats == 0) {
    return out.report(Problem::Kind::Harmful,
                      "loads nothing, as on a board: the feature map, its channels, the filter or the repeats have no "
                      "size",
                      "set all four first; set_fmatrix, or SETFMATRIX after SetFmapH and SetFmapW, gives the map's");
  }

  const bool is_left = load.to.space == Space::L0a;
  Footprint footprint{place_result(out, load.to, repeat, unfolding)};
  const MoveWork work{is_left ? Path::L1ToL0a : Path::L1ToL0b, 1, footprint.front().bytes()};
  unfolding.map.add_reads(footprint, unfolding.rows.first, unfolding.rows.reach(), unfolding.lines.first,
                          unfolding.lines.reach());
  out.add(!is_left               ? "img2colv2_cbuf_to_cb"
          : is_nibble(load.type) ? "img2colv2_cbuf_to_ca_s4"
                                 : "img2colv2_cbuf_to_ca",
          {Pipe::Mte1, std::move(footprint), work},
          [unfolding](const CoreMemory& memory) { unfold(unfolding, memory); });
}

namespace ops {
const DefinitionOf<ImageLoad> image_load = define_intrinsic<ImageLoad>();
}  // namespace ops

}  // namespace ascsim::isa
