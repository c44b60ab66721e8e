// The types of .pto text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascsim/tile_operand.hpp"

namespace ascsim::isa::text {

// An extent that is written `?`.
inline constexpr int kDynamic = -1;

// By DType and by Space.
inline constexpr std::string_view kElements[] = {"i8",     "ui8",    "i16",  "ui16",   "i32",    "ui32",
                                                 "i64",    "ui64",   "f16",  "bf16",   "f32",    "i4",
                                                 "f8E4M3", "f8E5M2", "hif8", "f8E8M0", "f4E2M1", "f4E1M2"};
inline constexpr std::string_view kLocations[] = {"gm", "vec", "mat", "left", "right", "acc", "bias", "scaling"};

struct Type {
  enum class Kind : uint8_t {
    Bool,       // i1
    Index,      // its element is I64
    Number,     // i32, ui8, f16, ...
    Pointer,    // !pto.ptr
    View,       // !pto.tensor_view
    Partition,  // !pto.partition_tensor_view
    Tile,       // !pto.tile_buf
    Vector,     // vector<4xi16>
    Tiles,      // !pto.multi_tile_buf, whose shape is the count
    Array,      // !pto.local_array
  };

  Kind kind = Kind::Index;
  DType element = DType::I64;  // of every kind
  std::vector<int64_t> shape;  // of a view, a partition or a vector
  TileOperand tile;            // all but the address; a valid extent may be kDynamic
  int fractal_bytes = 0;       // of a tile
  int pad = 0;                 // of a tile: 0 none, 1 zero, 2 max, 3 min

  bool is_scalar() const { return kind <= Kind::Number; }
  bool is_real() const { return kind == Kind::Number && element >= DType::F16 && element <= DType::F32; }
  bool is_integer() const { return is_scalar() && element <= DType::U64; }
  bool is_global() const { return kind == Kind::View || kind == Kind::Partition; }
  bool is_tile() const { return kind == Kind::Tile; }
  bool holds_tiles() const { return is_tile() || kind == Kind::Tiles; }
  bool is_for_product_scales() const { return is_tile() && tile.space > Space::Scaling; }
};

// As the text writes it, such as "f32" or "!pto.tile_buf<vec, 32x32xf32>". Equal types have equal spellings.
std::string spell(const Type& type);
std::string_view spell(DType element);

}  // namespace ascsim::isa::text
