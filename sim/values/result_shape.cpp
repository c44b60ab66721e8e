#include "sim/values/result_shape.hpp"

#include <algorithm>

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::sim {

std::optional<ResultShape> ResultShape::of(const isa::Part& part, const isa::Region& region) {
  const auto tile = std::ranges::find_if(part.tiles, [&](const isa::TileOperand& any) {
    return any.number == region.tile && any.space == region.space && any.valid_rows > 0 && any.valid_cols > 0 &&
           any.valid_rows <= any.rows && any.valid_cols <= any.cols;
  });
  const bool has_tile = region.tile != 0 && tile != part.tiles.end();
  ResultShape shape;
  // The cube packs its result by the product's own rows, whatever the tile's capacity.
  if (part.result && region.type && (!has_tile || region.space == isa::Space::L0c)) {
    shape.striped_ = *part.result;
    shape.base_ = region.base;
    shape.type_ = *region.type;
    return shape;
  }
  if (!has_tile) return std::nullopt;
  shape.tile_ = isa::as_stored(*tile);
  shape.type_ = tile->type;
  return shape;
}

int64_t ResultShape::address_of(int64_t row, int64_t col) const {
  return tile_ ? isa::address_of(*tile_, row, col) : base_ + striped_.offset_of(row, col * size_of(type_));
}

}  // namespace ascsim::sim
