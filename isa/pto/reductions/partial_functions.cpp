// A5's partial operations.
#include <fmt/format.h>

#include "isa/pto/reductions/functions.hpp"
#include "isa/pto/reductions/lane_grid.hpp"

namespace ascsim::isa::reductions {
namespace {

// A source without elements is absent, even if its other extent does not fit its tile.
Rectangle part_of(const TileOperand& tile) {
  return tile.valid_rows == 0 || tile.valid_cols == 0 ? Rectangle{} : valid_part(tile);
}

// One source covers the result's valid region, and the other shares a corner of it.
struct Overlap {
  explicit Overlap(const Partial& call) : whole(part_of(call.dst)) {
    const Rectangle a = part_of(call.a), b = part_of(call.b);
    const auto covers = [&](const Rectangle& part) { return part.rows >= whole.rows && part.cols >= whole.cols; };
    if (!covers(a) && !covers(b)) {
      throw OperandError(OperandError::Kind::Operand,
                         fmt::format("neither source ({} x {} and {} x {}) covers the destination's {} x {}", a.rows,
                                     a.cols, b.rows, b.cols, whole.rows, whole.cols),
                         "give one source the destination's valid shape");
    }
    a_is_larger = covers(a);
    corner = {std::min({a.rows, b.rows, whole.rows}), std::min({a.cols, b.cols, whole.cols})};
  }

  const TileOperand& larger(const Partial& tiles) const { return a_is_larger ? tiles.a : tiles.b; }
  const TileOperand& smaller(const Partial& tiles) const { return a_is_larger ? tiles.b : tiles.a; }

  Footprint footprint(const Partial& tiles) const {
    return {region_of(tiles.dst, Access::Write, whole), region_of(larger(tiles), Access::Read, whole),
            region_of(smaller(tiles), Access::Read, corner)};
  }

  // What only the larger source has: the rows below the corner, or everything if the corner is narrower too.
  VectorStep copying(const Partial& tiles) const {
    const TileOperand& dst = tiles.dst;
    const int64_t rows = whole.rows - (corner.cols == whole.cols ? corner.rows : 0);
    return rows > 0 && dst.cols == larger(tiles).cols
               ? loops(VectorClass::Unary, dst.type, 1, strips_of(rows * dst.cols, dst.type))
               : loops(VectorClass::Unary, dst.type, rows, strips_of(whole.cols, dst.type));
  }

  Rectangle whole;
  Rectangle corner;
  bool a_is_larger = true;
};

void choose(const CoreMemory& memory, const PartialSearch& call, const Overlap& overlap, Binary extreme) {
  LaneGrid<float> values(memory, overlap.larger(call.values()), overlap.whole);
  LaneGrid<float> other_values(memory, overlap.smaller(call.values()), overlap.corner);
  LaneGrid<int64_t> indices(memory, overlap.larger(call.indices()), overlap.whole);
  LaneGrid<int64_t> other_indices(memory, overlap.smaller(call.indices()), overlap.corner);
  for (int64_t row = 0; row < overlap.corner.rows; ++row) {
    for (int64_t col = 0; col < overlap.corner.cols; ++col) {
      const float held = values.at(row, col), other = other_values.at(row, col);
      // Of equals, the first source wins.
      if (overlap.a_is_larger ? !displaces(extreme, other, held) : displaces(extreme, held, other)) continue;
      values.at(row, col) = other;
      indices.at(row, col) = other_indices.at(row, col);
    }
  }
  values.write(memory, call.dst);
  indices.write(memory, call.dst_indices);
}

}  // namespace

VectorFunction function_of(const Partial& call, Binary operation) {
  const Overlap overlap(call);
  const DType type = call.dst.type;
  return {overlap.footprint(call),
          {overlap.copying(call), loops_over(VectorClass::Binary, type, overlap.corner)},
          [=](const CoreMemory& memory) {
            with_lane_type(type, [&]<typename Lane>(Lane) {
              LaneGrid<Lane> result(memory, overlap.larger(call), overlap.whole);
              LaneGrid<Lane> other(memory, overlap.smaller(call), overlap.corner);
              for (int64_t row = 0; row < other.rows(); ++row)
                accumulate_lanes(operation, type, result.row(row).first(other.row(row).size()), other.row(row).data());
              result.write(memory, call.dst);
            });
          }};
}

VectorFunction function_of(const PartialSearch& call, Binary extreme) {
  constexpr int64_t kStepsOfRepeat = 3;  // a comparison and two selections
  const Overlap overlap(call.values());
  const DType type = call.dst.type;
  Footprint footprint = overlap.footprint(call.values());
  for (const Region& region : overlap.footprint(call.indices())) footprint.push_back(region);
  return {
      footprint,
      {overlap.copying(call.values()), overlap.copying(call.indices()),
       loops(VectorClass::Binary, type, kStepsOfRepeat, overlap.corner.rows * strips_of(overlap.corner.cols, type))},
      [=](const CoreMemory& memory) { choose(memory, call, overlap, extreme); }};
}

}  // namespace ascsim::isa::reductions
