// TEXPANDS and TTRI.
#include "pto/instructions/fill.hpp"

#include "isa/machine/memory/instructions.hpp"
#include "isa/pto/elementwise/passes.hpp"
#include "isa/pto/fill/constants.hpp"
#include "isa/pto/vector/loops.hpp"

namespace ascsim::isa {
namespace {

// PTO goes by the outer layout alone, so fractals and columns are filled as if they were rows.
TileOperand as_plain_rows(const TileOperand& tile) {
  TileOperand rows = runs_along_rows(tile) ? tile : transposed(tile);
  rows.layout = Layout::Nd;
  rows.fractal_rows = rows.fractal_cols = 1;
  rows.static_cols = runs_along_rows(tile) ? tile.static_cols : tile.static_rows;
  return rows;
}

// A Mat tile is filled whole, and a Vec tile over its valid region.
void lower_fill(Lowering& out, const TileFill& call) {
  const DType type = call.dst.type;
  const uint64_t bits = call.scalar.bits;
  if (call.dst.space == Space::L1) {
    if (size_of(type) > 4) {
      throw OperandError(OperandError::Kind::Operand, "no instruction fills L1 with elements of 64 bits",
                         "fill a tile of 32-bit elements at the same address");
    }
    const int64_t blocks = int64_t{call.dst.rows} * call.dst.cols * size_of(type) / kBlockBytes;
    return emit(out, BufferFill{at(call.dst), blocks, 1, 0, {word_pattern(bits, size_of(type)), true}});
  }
  const TileOperand dst = as_plain_rows(call.dst);
  const Rectangle part = valid_part(dst);
  if (has_fractals(call.dst) && (part.rows != dst.rows || part.cols != dst.cols)) {
    out.report(
        Problem::Kind::Risky,
        "takes no account of a Vec tile's fractals, so it fills other elements than the valid ones, as on a board",
        "fill the whole tile");
  }
  if (!out.on_a5()) return fill_rows(out, dst, call.scalar);
  const Region filled = region_of(dst, Access::Write, part);
  const VectorStep loop = runs_along_rows(call.dst) ? loop_over_tiles(VectorClass::Unary, type, part, dst)
                                                    : loop_with_gaps(VectorClass::Unary, type, part);
  emit(out,
       VectorFunction{{filled}, {loop}, [=](const CoreMemory& memory) { fill_region(memory, filled, type, bits); }});
}

// Each row is filled with one value, and then its start with the other.
class TriangleRows {
 public:
  explicit TriangleRows(const Triangle& call) : call_(call), part_(valid_part(call.dst)) {
    uint64_t one = 0;
    with_lane_type(call.dst.type, [&]<typename Lane>(Lane) {
      const Lane lane = 1;
      write_lanes(call.dst.type, std::span(&lane, 1), reinterpret_cast<std::byte*>(&one));
    });
    (call.is_upper != 0 ? rest_bits_ : start_bits_) = one;
  }

  void emit_on_a2a3(Lowering& out) const {
    const auto fill = [&](int64_t row, uint64_t bits, int64_t elements) {
      duplicate_counted(out, call_.dst.type, bits, at(call_.dst, row), elements);
      out.barrier();
    };
    out.set_count_mode(true);
    for (int64_t row = 0; row < part_.rows; ++row) {
      fill(row, rest_bits_, part_.cols);
      if (row + call_.diagonal >= 0) fill(row, start_bits_, start_of(row));
    }
    out.set_count_mode(false);
    out.set_full_mask();
  }

  VectorFunction function() const {
    const DType type = call_.dst.type;
    VectorStep starts{VectorClass::Unary, size_of(type) <= 2};
    for (int64_t row = 0; row < part_.rows; ++row) {
      starts.instructions += start_of(row) > 0 ? 1 : 0;
      starts.repeats += ceil_div(start_of(row), lanes_per_repeat(type));
    }
    starts.repeats = ceil_div(starts.repeats, std::max<int64_t>(starts.instructions, 1));
    return {
        {region_of(call_.dst, Access::Write, part_)}, {loop_by_rows(VectorClass::Unary, type, part_), starts}, *this};
  }

  void operator()(const CoreMemory& memory) const {
    for (int64_t row = 0; row < part_.rows; ++row) {
      fill_elements(call_.dst.type, rest_bits_, element(memory, call_.dst, row, 0), part_.cols);
      fill_elements(call_.dst.type, start_bits_, element(memory, call_.dst, row, 0), start_of(row));
    }
  }

 private:
  int64_t start_of(int64_t row) const {
    return std::clamp<int64_t>(row + call_.diagonal + (call_.is_upper != 0 ? 0 : 1), 0, part_.cols);
  }

  Triangle call_;
  Rectangle part_;
  uint64_t start_bits_ = 0;
  uint64_t rest_bits_ = 0;
};

}  // namespace

namespace ops {
const DefinitionOf<TileFill> texpands = define<TileFill>(signatures::texpands, lower_fill);
const DefinitionOf<Triangle> ttri = define<Triangle>(signatures::ttri, [](Lowering& out, const Triangle& call) {
  const TriangleRows rows(call);
  out.on_a5() ? emit(out, rows.function()) : rows.emit_on_a2a3(out);
});
}  // namespace ops

}  // namespace ascsim::isa
