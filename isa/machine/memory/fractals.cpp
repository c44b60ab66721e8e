// The loads that cut matrices into strips of 32 bytes. What is left of a row's last 32 bytes becomes zero.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/machine/definition.hpp"
#include "isa/machine/memory/bursts.hpp"
#include "isa/machine/memory/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int kFieldBits = 16;

// The steps are in bytes.
struct Strips {
  Address dst;
  Address source;
  int64_t element_bytes;
  bool is_by_columns = false;
  int64_t matrices = 0;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t source_step = 0;  // from row to row, or from column to column
  int64_t source_matrix_step = 0;
  int64_t row_step = 0;
  int64_t strip_step = 0;
  int64_t matrix_step = 0;

  int64_t count() const { return ceil_div(cols * element_bytes, kBlockBytes); }
};

// A few rows at a time, so that each strip gets whole lines of the host's cache.
void cut_rows(const Strips& strips, const std::byte* source, std::byte* dst) {
  constexpr int64_t kRowsAtOnce = 4, kRowsAhead = 8;
  const int64_t rows = strips.rows, pitch = strips.source_step, row_step = strips.row_step;
  const int64_t strip_step = strips.strip_step, row_bytes = strips.cols * strips.element_bytes;
  const int64_t whole = row_bytes / kBlockBytes * kBlockBytes;
  for (int64_t first = 0; first < rows; first += kRowsAtOnce) {
    const int64_t count = std::min(kRowsAtOnce, rows - first);
    const std::byte* from = source + first * pitch;
    std::byte* lines = dst + first * row_step;
    const int64_t ahead = first + kRowsAhead + kRowsAtOnce <= rows ? kRowsAhead * pitch : 0;
    for (int64_t done = 0; done < whole; done += kBlockBytes, lines += strip_step) {
      for (int64_t row = 0; row < count; ++row) {
        __builtin_prefetch(from + row * pitch + done + ahead);
        std::memcpy(lines + row * row_step, from + row * pitch + done, kBlockBytes);
      }
    }
    for (int64_t row = 0; row < count && whole < row_bytes; ++row) {
      std::memset(lines + row * row_step, 0, kBlockBytes);
      std::memcpy(lines + row * row_step, from + row * pitch + whole, static_cast<size_t>(row_bytes - whole));
    }
  }
}

void gather_columns(const Strips& strips, const std::byte* source, std::byte* dst) {
  const int64_t size = strips.element_bytes, width = kBlockBytes / size;
  for (int64_t first = 0; first < strips.cols; first += width, dst += strips.strip_step) {
    for (int64_t row = 0; row < strips.rows; ++row) {
      std::byte* line = dst + row * strips.row_step;
      std::memset(line, 0, kBlockBytes);
      for (int64_t col = first; col < std::min(first + width, strips.cols); ++col, line += size)
        std::memcpy(line, source + col * strips.source_step + row * size, static_cast<size_t>(size));
    }
  }
}

void add_strips(Lowering& out, std::string_view name, const Strips& strips) {
  require_finite({strips.matrices, strips.rows, strips.cols, strips.element_bytes});
  const auto [lines, length] =
      strips.is_by_columns ? std::pair(strips.cols, strips.rows) : std::pair(strips.rows, strips.cols);
  Region read = run_at(strips.source, Access::Read, length * strips.element_bytes);
  read.alignment = strips.element_bytes;
  read.repetitions = {{{lines, strips.source_step}, {strips.matrices, strips.source_matrix_step}}};

  const Repetition across{strips.count(), strips.strip_step}, matrices{strips.matrices, strips.matrix_step};
  Region written = run_at(strips.dst, Access::Write, kBlockBytes);
  if (strips.row_step == kBlockBytes) {
    written.burst *= strips.rows;
    written.repetitions = {across, matrices};
  } else {
    written.repetitions = {Repetition{strips.rows, strips.row_step}, across, matrices};
  }

  const MoveWork work{.path = Path::GmToL1, .bytes = read.bytes(), .makes_fractals = true};
  Plan plan{Pipe::Mte2, {written, read}, work};
  if (strips.matrices == 1) plan.result = {strips.rows, strips.cols, kBlockBytes, strips.row_step, strips.strip_step};
  out.add(
      name, std::move(plan), read.empty() ? Values() : [strips](const CoreMemory& memory) {
        for (int64_t matrix = 0; matrix < strips.matrices; ++matrix) {
          (strips.is_by_columns ? gather_columns : cut_rows)(
              strips, memory.at(strips.source + matrix * strips.source_matrix_step),
              memory.at(strips.dst + matrix * strips.matrix_step));
        }
      });
}

}  // namespace

void emit(Lowering& out, const NdToNz& load) {
  constexpr int kMatrixCountBits = 12;
  const int64_t size = load.element_bytes;
  const auto step = [&](int64_t count, int64_t value, std::string_view name) {
    return count > 1 ? out.field(value, kFieldBits, name) : 0;
  };
  Strips strips{load.dst, load.source, size};
  strips.matrices = out.field(load.matrices, kMatrixCountBits, "matrix count");
  strips.rows = out.field(load.rows, kFieldBits, "row count");
  strips.cols = out.field(load.cols, kFieldBits, "column count");
  strips.source_step = step(strips.rows, load.source_pitch, "row pitch in global memory") * size;
  strips.source_matrix_step = step(strips.matrices, load.source_matrix_pitch, "matrix pitch in global memory") * size;
  strips.row_step = step(strips.rows, load.row_pitch, "row pitch in L1") * kBlockBytes;
  strips.strip_step = step(strips.count(), load.strip_pitch, "strip pitch in L1") * kBlockBytes;
  strips.matrix_step = step(strips.matrices, load.matrix_pitch, "matrix pitch in L1") * size;
  if (strips.matrix_step % kBlockBytes != 0) {
    throw OperandError(
        OperandError::Kind::Misaligned,
        fmt::format("puts its matrices {} bytes apart in L1, which is not a multiple of 32", strips.matrix_step),
        "round the matrix pitch up; it counts elements");
  }
  add_strips(out, lasting(fmt::format("copy_gm_to_cbuf_multi_nd2nz_b{}{}", 8 * size, size == 4 ? "s" : "")), strips);
}

void emit(Lowering& out, const FractalLoad& load) {
  using namespace nz_parameters;
  constexpr int kColumnBits = 21, kPitchBits = 40, kPackedChannels = 4;
  // With more channels, the hardware ignores the request.
  if (load.packs_channels && load.cols <= kPackedChannels) {
    throw OperandError(OperandError::Kind::Operand, "asks for groups of four channels, which ascsim does not support",
                       "turn the small C0 mode off");
  }
  const auto parameter = [&](const BitField& field) {
    return static_cast<int64_t>(field.of(out[Register::NzParameters]));
  };
  Strips strips{load.dst, load.source, load.element_bytes, load.is_by_columns, parameter(kMatrices)};
  if (out[Register::NzParameters] == 0) {
    out.report(Problem::Kind::Harmful, "finds no parameters for its fractals, and so moves nothing",
               "call set_mte2_nz_para before it");
  }
  strips.rows = out.field(load.rows, kFieldBits, "row count");
  strips.cols = out.field(load.cols, kColumnBits, "column count");
  if ((load.is_by_columns ? strips.cols : strips.rows) > 1)
    strips.source_step = out.field(load.source_pitch, kPitchBits, "pitch in global memory");
  if (strips.matrices > 1)
    strips.source_matrix_step = out.field(load.source_matrix_pitch, kPitchBits, "matrix pitch in global memory");
  strips.row_step = parameter(kRowPitch) * kBlockBytes;
  strips.strip_step = parameter(kStripPitch) * kBlockBytes;
  strips.matrix_step = parameter(kMatrixPitch) * kBlockBytes;
  add_strips(out, load.is_by_columns ? "copy_gm_to_cbuf_multi_dn2nz" : "copy_gm_to_cbuf_multi_nd2nz", strips);
}

namespace ops {
const DefinitionOf<NdToNz> nd_to_nz = define_intrinsic<NdToNz>();
const DefinitionOf<FractalLoad> fractal_load = define_intrinsic<FractalLoad>();
}  // namespace ops

}  // namespace ascsim::isa
