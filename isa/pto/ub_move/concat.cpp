// TCONCAT, by the sources' valid widths or by a length for each row.
#include "pto/instructions/concat.hpp"

#include <fmt/format.h>

#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/ub_move/copies.hpp"
#include "isa/pto/vector/loops.hpp"

namespace ascsim::isa {
namespace {

struct Lengths {
  int64_t left;
  int64_t right;
};

// A length as the chip takes it, which is without a sign.
int64_t elements_in(const TileOperand& lengths, uint64_t stored) {
  const auto value = static_cast<uint64_t>(read_lane<int64_t>(lengths.type, &stored));
  return static_cast<uint32_t>(value / static_cast<uint64_t>(size_of(lengths.type)));
}

Lengths cut_to(int64_t room, Lengths asked) {
  const int64_t left = std::min(asked.left, room);
  return {left, std::min(asked.right, room - left)};
}

// The lengths are data, so this is the most that they can ask of a source.
Rectangle reach_in(const TileOperand& source, const Rectangle& part) {
  return {part.rows, std::min<int64_t>(part.cols, source.cols)};
}

void join_rows_on_a5(const Concatenation& call, const CoreMemory& memory) {
  const TileOperand& dst = call.dst;
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    Lengths lengths{call.a.valid_cols, call.b.valid_cols};
    const auto length = [&](const TileOperand& column) {
      return elements_in(column,
                         static_cast<uint64_t>(read_lane<int64_t>(column.type, element(memory, column, row, 0))));
    };
    if (!call.a_lengths.is_absent()) lengths = cut_to(dst.valid_cols, {length(call.a_lengths), length(call.b_lengths)});
    const auto copy = [&](const TileOperand& source, int64_t count, int64_t col) {
      copy_bytes(element(memory, source, row, 0), element(memory, dst, row, col),
                 std::min<int64_t>(count, source.cols) * size_of(dst.type));
    };
    copy(call.a, lengths.left, 0);
    copy(call.b, lengths.right, lengths.left);
    if (call.joint_lengths.is_absent()) continue;
    const int64_t joint = (lengths.left + lengths.right) * size_of(call.joint_lengths.type);
    write_lanes(call.joint_lengths.type, std::span(&joint, 1), element(memory, call.joint_lengths, row, 0));
  }
}

// The second source is scattered to its place. The work is always that of the valid widths.
VectorFunction function_of(const Concatenation& call) {
  const Rectangle part = valid_part(call.dst), left{part.rows, valid_part(call.a).cols},
                  right{part.rows, valid_part(call.b).cols};
  const bool by_lengths = !call.a_lengths.is_absent();
  Footprint footprint = {
      region_of(call.dst, Access::Write, {part.rows, by_lengths ? part.cols : left.cols + right.cols}),
      region_of(call.a, Access::Read, by_lengths ? reach_in(call.a, part) : left),
      region_of(call.b, Access::Read, by_lengths ? reach_in(call.b, part) : right)};
  for (const TileOperand* column : {&call.a_lengths, &call.b_lengths, &call.joint_lengths}) {
    if (!column->is_absent())
      footprint.push_back(
          region_of(*column, column == &call.joint_lengths ? Access::Write : Access::Read, {part.rows, 1}));
  }
  return {
      std::move(footprint),
      {loop_by_rows(VectorClass::Unary, call.dst.type, left), loop_by_rows(VectorClass::Gather, call.dst.type, right)},
      [call](const CoreMemory& memory) { join_rows_on_a5(call, memory); }};
}

// Rows are copied in whole blocks. A second source that does not start on one is left to the scalar unit.
void join_by_widths(Lowering& out, const Concatenation& call) {
  const int64_t rows = valid_part(call.dst).rows, block = elements_per_block(call.dst);
  const int64_t left = call.a.valid_cols, right = call.b.valid_cols;
  const auto copy = [&](const TileOperand& source, int64_t col) {
    for (int64_t row = 0; row < rows; ++row)
      emit(out, UbCopy{at(call.dst, row, col), at(source, row), 1, ceil_div(source.valid_cols, block)});
  };
  copy(call.a, 0);
  if (left % block == 0) return copy(call.b, left);
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  out.hand_over(Pipe::Mte2, Pipe::Scalar);
  copy_by_scalar_unit(out, {call.dst, call.b, {rows, right, 0, left}, {rows, right}});
  // Upstream has no flag here. But PTO calls this a vector instruction, and its users have no way to tell otherwise.
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

// The mask of the last repeat is made from the whole length, so after any whole repeat it takes every lane.
void copy_length(Lowering& out, const Address& to, const Address& from, DType type, int64_t length) {
  const DType unit = size_of(type) == 4 ? DType::I32 : DType::I16;
  const int64_t bytes = length * size_of(type), before_last = ceil_div(bytes, kRepeatBytes) - 1;
  if (length == 0) {
    out.report(
        Problem::Kind::Harmful,
        "has a row with nothing to take from one source, for which a board copies 255 repeats, and so does this run",
        "keep both lengths above 0, and the first below the result's valid width");
  }
  const Pass pass(out, {VectorOpcode::Copy, unit}, {to}, {from});
  pass.along(0, 0, length == 0 ? kMostRepeats : before_last);
  out.set_mask_to_first(ceil_div(bytes, size_of(unit)));
  pass.along(0, before_last * pass.lanes(), 1);
  out.set_full_mask();
}

// The sum is formed in the lengths' own type.
void write_joint_length(Lowering& out, const Concatenation& call, int64_t row, Lengths asked) {
  const DType type = call.joint_lengths.type;
  const auto narrowed = [&](int64_t value) { return read_lane<int64_t>(type, &value); };
  const int64_t joint = std::min(narrowed(asked.left + asked.right), narrowed(call.dst.valid_cols));
  emit(out,
       ElementAccess{at(call.joint_lengths, row), size_of(type), {static_cast<uint64_t>(joint * size_of(type)), true}});
}

void join_by_lengths(Lowering& out, const Concatenation& call) {
  const TileOperand& dst = call.dst;
  const Rectangle part = valid_part(dst);
  for (const Pipe pipe : {Pipe::Vector, Pipe::Scalar}) {
    out.may_touch(pipe, region_of(dst, Access::Write, {part.rows, dst.cols}));
    for (const TileOperand& source : {call.a, call.b})
      out.may_touch(pipe, region_of(source, Access::Read, {part.rows, source.cols}));
  }
  // A run without values takes the valid widths, as far as they leave each source an element.
  const int64_t usual_left = std::max<int64_t>(std::min<int64_t>(call.a.valid_cols, part.cols - 1), 1);
  for (int64_t row = 0; row < part.rows; ++row) {
    const auto length = [&](const TileOperand& column, int64_t usual) {
      const int64_t size = size_of(column.type);
      return elements_in(column, out.read(at(column, row), size, static_cast<uint64_t>(usual * size)));
    };
    out.hand_over(Pipe::Mte2, Pipe::Scalar);
    const Lengths asked{length(call.a_lengths, usual_left), length(call.b_lengths, std::max(call.b.valid_cols, 1))};
    if (!call.joint_lengths.is_absent()) write_joint_length(out, call, row, asked);
    const auto [left, right] = cut_to(part.cols, asked);
    out.hand_over(Pipe::Scalar, Pipe::Vector);
    copy_length(out, at(dst, row), at(call.a, row), dst.type, left);
    if (left % elements_per_block(dst) == 0) {
      copy_length(out, at(dst, row, left), at(call.b, row), dst.type, right);
    } else {
      copy_between_vector_work(out, {dst, call.b, {1, right, row, left}, {1, right, row}});
      out.hand_over(Pipe::Scalar, Pipe::Mte3);
    }
  }
}

void lower_concatenation(Lowering& out, const Concatenation& call) {
  const int64_t rows = valid_part(call.dst).rows, joint = valid_part(call.a).cols + valid_part(call.b).cols;
  for (const TileOperand& source : {call.a, call.b, call.a_lengths, call.b_lengths})
    require_covers(out, source, {rows, std::min(source.valid_cols, 1)});
  const bool by_lengths = !call.a_lengths.is_absent();
  if (!by_lengths && joint > call.dst.cols && rows > 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("joins {} columns in a tile of {}; a board goes on into the next row", joint, call.dst.cols),
               fmt::format("give the result at least {} columns", joint));
  }
  if (out.on_a5()) return emit(out, function_of(call));
  by_lengths ? join_by_lengths(out, call) : join_by_widths(out, call);
}

}  // namespace

namespace ops {
const DefinitionOf<Concatenation> tconcat = define<Concatenation>(signatures::tconcat, lower_concatenation);
}  // namespace ops

}  // namespace ascsim::isa
