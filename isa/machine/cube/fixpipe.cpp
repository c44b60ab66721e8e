// FixPipe's instruction: its rules, and what its fields and registers come to.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "isa/machine/cube/fixpipe_walk.hpp"
#include "isa/machine/cube/instructions.hpp"

namespace ascsim::isa {
namespace {

// Writing columns takes four times as long as writing rows (asc-devkit, theoretical cube performance).
constexpr int64_t kTransposingPasses = 4;

int64_t read_field(const Lowering& out, Register which, BitField field) {
  return static_cast<int64_t>(field.of(out[which]));
}

SumConversion conversion_of(const Lowering& out, const FixPipeMove& move) {
  const Scaling scaling = scaling_of(move.mode);
  const FixPipeMode fitting = fixpipe_mode(move.from_type, move.to_type, scaling, out.architecture());
  if (!fitting.exists || fitting.mode != move.mode) {
    refuse_operands(fmt::format("QuantMode_t {} does not turn {} into {} on this chip", static_cast<int>(move.mode),
                                name_of(move.from_type), name_of(move.to_type)),
                    "choose the mode that fits both pointers");
  }
  const bool is_leaky = move.relu == FixPipeRelu::Leaky;
  if (move.relu > FixPipeRelu::Leaky || (is_leaky && (scaling != Scaling::None || move.from_type != DType::F32))) {
    refuse_operands("ascsim does not support FixPipe's ReLU by column, or a leaky one on integers or with a scale",
                    "apply it on the vector cores");
  }
  if (move.uses_later_stages) {
    refuse_operands(
        "ascsim does not support FixPipe's clipping, second conversion, element-wise operand, padding or "
        "broadcast",
        "pass 0 for those arguments");
  }
  constexpr BitField kSlope{13, 19};  // a float with 10 mantissa bits
  return {move.from_type,
          move.to_type,
          move.relu,
          std::bit_cast<float>(static_cast<uint32_t>(out[Register::LeakyReluSlope] & kSlope.mask())),
          scaling,
          out[Register::QuantScalar],
          {read_field(out, Register::FixPipeTables, kScaleTable) * kScaleTableUnit, Space::Scaling}};
}

void read_matrix_loop(const Lowering& out, const FixPipeMove& move, FixPipeWalk& walk) {
  using namespace nd_parameters;
  const int64_t to_stride = read_field(out, Register::NdParameters, kToStride);
  walk.matrices = read_field(out, Register::NdParameters, kMatrices);
  if (move.layout == Layout::Dn)
    walk.from_row_pitch = read_field(out, Register::ChannelParameters, kRowStepOfDn) * kSumLineBytes;
  if (walk.matrices == 1) return;
  walk.from_matrix_pitch =
      read_field(out, Register::NdParameters, kFromStride) * kSumLineBytes * (out.on_a5() ? 1 : kFractalLines);
  walk.to_matrix_pitch = (out.on_a5() ? to_stride : static_cast<uint16_t>(to_stride)) * size_of(move.to_type);
}

// NZ keeps the 16 columns of L0C's strips, but bytes join two of them, and floats may be halved.
void add_pieces(Lowering& out, const FixPipeMove& move, FixPipePiece piece, int64_t cols, FixPipeWalk& walk) {
  const int64_t size = size_of(move.to_type), stride = out.field(move.to_stride, 32, "destination stride");
  const auto add = [&](int64_t strips, int64_t width, int64_t row_pitch, int64_t strip_pitch) {
    if (strips > 0)
      walk.pieces.push_back({piece.to, piece.row, piece.col, piece.rows, strips, width, row_pitch, strip_pitch});
  };
  if (move.layout == Layout::Nd) return add(1, cols, stride * size, 0);
  if (move.layout == Layout::Dn) return add(cols, 1, size, stride * size);

  const int64_t width = size == 1 || move.halves_strips ? kBlockBytes / size : kFractalLines;
  const int64_t strips = cols / width, rest = cols % width, pitch = stride * (out.on_a5() ? size : kBlockBytes);
  if (rest % kFractalLines != 0) {
    throw OperandError(
        OperandError::Kind::Misaligned,
        fmt::format("the {} columns are not whole NZ strips of {}", cols, std::min(width, kFractalLines)),
        "round the columns up, or move them as ND");
  }
  add(strips, width, width * size, pitch);
  piece.to = piece.to + strips * pitch;
  piece.col += strips * width;
  add(rest / kFractalLines, rest, rest * size, 0);
}

// Only a move to UB has the field. One of the vendor's samples sets it on a store, and expects no effect.
bool is_split(const FixPipeMove& move) { return move.to.space == Space::Ub && move.split != FixPipeSplit::None; }

void share_out(Lowering& out, const FixPipeMove& move, int64_t rows, int64_t cols, FixPipeWalk& walk) {
  FixPipePiece piece{.to = move.to, .rows = rows};
  if (!is_split(move)) return add_pieces(out, move, piece, cols, walk);
  if (move.split > FixPipeSplit::Columns || move.mode != NoQuant || move.layout == Layout::Dn) {
    refuse_operands("a move to both vector cores is split by rows or columns, and cannot convert or write DN",
                    "move to one vector core at a time");
  }
  const bool by_rows = move.split == FixPipeSplit::Rows;
  if (by_rows ? rows % 2 != 0 : cols % (2 * kFractalLines) != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("{} x {} elements cannot be split between the vector cores", rows, cols),
                       by_rows ? "make the rows even" : "make the columns a multiple of 32");
  }
  (by_rows ? piece.rows : cols) /= 2;
  for (const Owner receiver : {Owner::Vector0, Owner::Vector1}) {
    piece.to.owner = receiver;
    add_pieces(out, move, piece, cols, walk);
    by_rows ? piece.row = piece.rows : piece.col = cols;
  }
}

void report_overlap(Lowering& out, const FixPipePiece& piece, int64_t size) {
  const bool is_nd = piece.strips == 1;
  const int64_t pitch = is_nd ? piece.row_pitch : piece.strip_pitch;
  const int64_t length = is_nd ? piece.width * size : piece.rows * piece.row_pitch;
  if (pitch >= length || (is_nd && piece.rows == 1)) return;
  out.report(Problem::Kind::Harmful,
             fmt::format("writes {} of {} bytes only {} bytes apart, and so over each other, as on a board",
                         is_nd ? "rows" : "strips", length, pitch),
             "make the destination at least as large as what is moved");
}

}  // namespace

void emit(Lowering& out, const FixPipeMove& move) {
  const int64_t rows = out.field(move.rows, 16, "row count");
  const int64_t cols = out.field(move.cols, kFixPipeColumnBits, "column count");
  if (rows == 0 || cols == 0) return;
  if (move.halves_strips && (move.to_type != DType::F32 || move.layout != Layout::Nz))
    refuse_operands("only floats that stay NZ can be split into strips of 8", "turn the channel split off");
  const bool is_global = move.to.space == Space::Gm;
  FixPipeWalk walk{conversion_of(out, move), is_global ? atomic_mode(out) : AtomicMode{}, move.from, kSumLineBytes,
                   out.field(move.from_stride, 16, "source stride") * kSumLineBytes};
  if (move.layout != Layout::Nz) read_matrix_loop(out, move, walk);
  if (walk.matrices == 0) {
    return out.report(Problem::Kind::Harmful, "moves nothing, as on a board: its register asks for 0 matrices",
                      out.on_a5() ? "call set_loop3_para(1) first" : "call set_nd_para(1) first");
  }
  if (is_global) require_atomic_type(out, move.to_type);
  share_out(out, move, rows, cols, walk);
  report_overlap(out, walk.pieces.front(), size_of(move.to_type));

  const bool is_for_ub = move.to.space == Space::Ub;
  const int64_t elements = walk.matrices * rows * cols;
  Plan plan{Pipe::Fix,
            {},
            MoveWork{.path = is_global   ? Path::L0cToGm
                             : is_for_ub ? Path::L0cToUb
                                         : Path::L0cToL1,
                     .bytes = Bytes(elements * size_of(move.to_type)),
                     .elements = elements,
                     .destinations = is_split(move) ? 2 : 1,
                     .passes = move.layout == Layout::Dn ? kTransposingPasses : 1},
            checked(move.unit_flag)};
  for (const FixPipePiece& piece : walk.pieces) plan.footprint.emplace_back(walk.written(piece)).type = move.to_type;
  plan.footprint.emplace_back(walk.read(rows, cols)).type = move.from_type;
  if (const FixPipePiece& only = walk.pieces.front();
      move.to.space == Space::L1 && walk.pieces.size() == 1 && walk.matrices == 1 && only.width > 0)
    plan.result = {rows, cols, only.width * size_of(move.to_type), only.row_pitch, only.strip_pitch};
  if (walk.conversion.scaling == Scaling::PerColumn)
    plan.footprint.push_back(run_at(walk.conversion.table, Access::Read, cols * kScaleBytes));
  out.add(is_global   ? "copy_matrix_cc_to_gm"
          : is_for_ub ? "copy_matrix_cc_to_ub"
                      : "copy_matrix_cc_to_cbuf",
          std::move(plan), [walk](const CoreMemory& memory) { walk.run(memory); });
}

namespace ops {
const DefinitionOf<FixPipeMove> fixpipe_move = define_intrinsic<FixPipeMove>();
}  // namespace ops

}  // namespace ascsim::isa
