#include "isa/text/type.hpp"

#include <fmt/format.h>

#include "isa/machine/names.hpp"

namespace ascsim::isa::text {
namespace {

std::string spell_extent(int64_t extent) { return extent == kDynamic ? "?" : std::to_string(extent); }

std::string spell_shaped(std::string_view name, const Type& type) {
  std::string extents;
  for (const int64_t extent : type.shape) extents += spell_extent(extent) + "x";
  return fmt::format("{}<{}{}>", name, extents, spell(type.element));
}

std::string spell_tile(const Type& type) {
  const TileOperand& tile = type.tile;
  std::string text =
      fmt::format("!pto.tile_buf<{}, {}x{}x{}", kLocations[index_of(std::min(tile.space, Space::Scaling))], tile.rows,
                  tile.cols, spell(tile.type));
  if (tile.valid_rows != tile.rows || tile.valid_cols != tile.cols) {
    text += fmt::format(", valid={}x{}", spell_extent(tile.valid_rows), spell_extent(tile.valid_cols));
  }
  const Layout layout = tile.layout;
  if (layout == Layout::Dn || layout == Layout::Nz || layout == Layout::Nn) text += ", blayout=col_major";
  if (layout == Layout::Nz || layout == Layout::Zz) text += ", slayout=row_major";
  if (layout == Layout::Zn || layout == Layout::Nn) text += ", slayout=col_major";
  if (type.fractal_bytes != 512) text += fmt::format(", fractal={}", type.fractal_bytes);
  if (type.pad != 0) text += fmt::format(", pad={}", type.pad);
  if (tile.compact || tile.spare_row) text += tile.compact ? ", compact=1" : ", compact=2";
  return text + ">";
}

}  // namespace

std::string_view spell(DType element) { return kElements[index_of(element)]; }

std::string spell(const Type& type) {
  switch (type.kind) {
    case Type::Kind::Bool: return "i1";
    case Type::Kind::Index: return "index";
    case Type::Kind::Number: return std::string(spell(type.element));
    case Type::Kind::Pointer: return fmt::format("!pto.ptr<{}>", spell(type.element));
    case Type::Kind::View: return spell_shaped("!pto.tensor_view", type);
    case Type::Kind::Partition: return spell_shaped("!pto.partition_tensor_view", type);
    case Type::Kind::Vector: return spell_shaped("vector", type);
    case Type::Kind::Array: return spell_shaped("!pto.local_array", type);
    case Type::Kind::Tiles: return fmt::format("!pto.multi_tile_buf<{}, count={}>", spell_tile(type), type.shape[0]);
    case Type::Kind::Tile: break;
  }
  return spell_tile(type);
}

}  // namespace ascsim::isa::text
