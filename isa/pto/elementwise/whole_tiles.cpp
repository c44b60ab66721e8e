#include "isa/pto/elementwise/whole_tiles.hpp"

#include <fmt/format.h>

#include "isa/machine/rows.hpp"
#include "isa/machine/scalar/access.hpp"

namespace ascsim::isa {
namespace {

// Whether the first valid_rows * cols elements are the valid ones, and the type says so.
bool lies_as_rows(const TileOperand& tile) {
  return tile.static_cols && tile.valid_cols == tile.cols && (tile.cols == 1 || tile.valid_rows == tile.rows);
}

TileOperand as_row_major(TileOperand tile) {
  tile.layout = Layout::Nd;
  tile.fractal_rows = tile.fractal_cols = 1;
  return tile;
}

bool has_gaps(const Terms& terms) {
  const int64_t cols = terms.dst.valid_cols;
  return terms.dst.cols != cols || terms.a.cols != cols || (!terms.b.is_absent() && terms.b.cols != cols);
}

DType unsigned_like(DType real) { return real == DType::F32 ? DType::U32 : DType::U16; }

template <typename Lane>
void compute(const Terms& terms, const Formula& formula, DType from, const CoreMemory& memory) {
  constexpr int64_t kAtOnce = 1024;
  const Rectangle valid{terms.dst.valid_rows, terms.dst.valid_cols};
  const Rectangle part = has_gaps(terms) ? valid : Rectangle{1, valid.rows * valid.cols};
  const Lane scalar = read_lane<Lane>(from, &terms.scalar.bits);
  const auto place = [&](const TileOperand& tile, int64_t row, int64_t col) {
    return memory.at(Space::Ub, tile.address + (row * tile.cols + col) * size_of(tile.type));
  };
  std::array<std::array<Lane, kAtOnce>, 3> lanes;  // NOLINT(cppcoreguidelines-pro-type-member-init): written first
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t col = 0; col < part.cols; col += kAtOnce) {
      const auto count = static_cast<size_t>(std::min(kAtOnce, part.cols - col));
      const std::span<Lane> left(lanes[0].data(), count), right(lanes[1].data(), count), before(lanes[2].data(), count);
      if (terms.scalar.is_present) std::ranges::fill(terms.is_scalar_first ? left : right, scalar);
      read_lanes(from, place(terms.a, row, col), terms.is_scalar_first ? right : left);
      if (!terms.b.is_absent()) read_lanes(from, place(terms.b, row, col), right);
      if (reads_destination(formula.operation)) read_lanes(formula.type, place(terms.dst, row, col), before);
      evaluate(formula, left, right.data(), before.data());
      write_lanes(formula.type, left, place(terms.dst, row, col));
    }
  }
}

Values values_of(const Terms& terms, Arithmetic arithmetic, Architecture architecture) {
  const bool as_bits = is_bitwise(arithmetic) && is_real(terms.a.type);
  const DType from = as_bits ? unsigned_like(terms.a.type) : terms.a.type;
  // Judging by the results that PTO's tests expect, A5 rounds only the product of two half tiles before it adds.
  const bool is_fused = terms.dst.type == DType::F32 || terms.b.is_absent();
  const Formula formula{arithmetic, as_bits ? from : terms.dst.type, architecture, terms.is_precise, is_fused};
  return [=](const CoreMemory& memory) {
    with_lane_type(from, [&]<typename Lane>(Lane) { compute<Lane>(terms, formula, from, memory); });
  };
}

Footprint footprint_of(const Terms& terms, Arithmetic arithmetic) {
  const Rectangle part = valid_part(terms.dst);
  Footprint footprint{region_of_rows(terms.dst, reads_destination(arithmetic) ? Access::Update : Access::Write, part),
                      region_of_rows(terms.a, Access::Read, part)};
  if (!terms.b.is_absent()) footprint.push_back(region_of_rows(terms.b, Access::Read, part));
  return footprint;
}

}  // namespace

Region region_of_rows(const TileOperand& tile, Access access, const Rectangle& part) {
  const int64_t size = size_of(tile.type);
  return rows_at(at(tile), access, part.cols * size, {part.rows, tile.cols * size});
}

Terms::Terms(const TileAndScalar& call)
    : Composite{as_row_major(call.dst), as_row_major(call.a), {}, {}, call.scalar},
      is_scalar_first(call.is_scalar_first) {
  if (call.dst.layout == Layout::Nd && call.a.layout == Layout::Nd) return;
  const bool are_alike = call.dst.cols == 1 || (call.a.layout == call.dst.layout && call.a.rows == call.dst.rows);
  if (are_alike && call.a.cols == call.dst.cols && lies_as_rows(call.dst) && lies_as_rows(call.a)) return;
  throw OperandError(OperandError::Kind::Operand,
                     "it takes its tiles as row-major whatever their layout, so a board computes other elements",
                     "use row-major tiles, or two of one type that says all their elements are valid");
}

void emit_function(Lowering& out, const Terms& terms, Arithmetic arithmetic, const LoopBody& body) {
  const Rectangle part = valid_part(terms.dst);
  const int64_t lanes = lanes_per_repeat(terms.dst.type), strips = ceil_div(part.cols, lanes);
  // Rows with gaps between them each get a loop, unless one vector holds a row.
  const int64_t loops = has_gaps(terms) && strips > 1 ? part.rows : 1;
  const int64_t repeats = has_gaps(terms) ? part.rows * strips / loops : ceil_div(part.rows * part.cols, lanes);
  VectorFunction function{footprint_of(terms, arithmetic), {}, values_of(terms, arithmetic, Architecture::A5)};
  for (const auto [rate, count] : body)
    function.steps.push_back({rate, size_of(terms.dst.type) <= 2, count * loops, repeats});
  function.discards_values = arithmetic == Arithmetic::Multiply && terms.scalar.is_present && terms.scalar.bits == 0;
  emit(out, std::move(function));
}

void emit_scalar_loop(Lowering& out, const Terms& terms, Arithmetic arithmetic) {
  const Rectangle part = valid_part(terms.dst);
  const Footprint footprint = footprint_of(terms, arithmetic);
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit(out, ScalarLoop{footprint, part.rows * part.cols * std::ssize(footprint),
                       values_of(terms, arithmetic, out.architecture())});
  // A5's routine lacks this flag. PTO's own tests take its result to be ordered as the vector pipe's, and so do we.
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

void require_sources(Lowering& out, const Terms& terms) {
  for (const TileOperand& source : {terms.a, terms.b}) require_covers(out, source, valid_part(terms.dst));
}

bool is_skipped(Lowering& out, const Terms& terms) {
  const Rectangle part = valid_part(terms.dst);
  if (part.rows * part.cols == 0) return true;
  if (terms.a.valid_rows == part.rows && terms.a.valid_cols == part.cols) return false;
  out.report(Problem::Kind::Harmful,
             fmt::format("does nothing, as on a board, since its source's valid shape of {} x {} is not the result's "
                         "{} x {}",
                         terms.a.valid_rows, terms.a.valid_cols, part.rows, part.cols),
             "give the source and the result the same valid shape");
  return true;
}

ScalarOperand scalar_of_value(DType type, float value) {
  ScalarOperand scalar{0, true};
  with_lane_type(type, [&]<typename Lane>(Lane) {
    const auto lane = static_cast<Lane>(value);
    write_lanes(type, std::span(&lane, 1), reinterpret_cast<std::byte*>(&scalar.bits));
  });
  return scalar;
}

}  // namespace ascsim::isa
