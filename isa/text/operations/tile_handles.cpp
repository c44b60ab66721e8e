// The operations that make a tile, aim it or see it another way, and those that reach one of its elements.
#include <fmt/format.h>

#include <algorithm>

#include "ascsim/automatic.hpp"
#include "ascsim/machine/product.hpp"
#include "isa/pto/tile_geometry.hpp"
#include "isa/text/operations/operations.hpp"
#include "isa/text/scalars.hpp"
#include "pto/common/pto_tile.hpp"

namespace ascsim::isa::text {
namespace {

using Kind = Type::Kind;

int32_t valid_extent(const Machine& machine, Slot slot, int32_t capacity, std::string_view what) {
  const int64_t extent = machine.integer(slot);
  if (extent < 0 || extent > capacity) {
    machine.fail(fmt::format("the tile is given {} valid {}, but can have from 0 to {}", extent, what, capacity));
  }
  return static_cast<int32_t>(extent);
}

uint32_t address_in(const Machine& machine, Slot slot) {
  const int64_t address = machine.integer(slot);
  if (address < 0 || address > kMostTileBytes) machine.fail(fmt::format("the address {} lies in no buffer", address));
  return static_cast<uint32_t>(address);
}

void require_whole_blocks(const Parser& parser, const TileOperand& tile) {
  constexpr int64_t kBlockBytes = 32;
  if (!has_fractals(tile) && (runs_along_rows(tile) ? tile.cols : tile.rows) * size_of(tile.type) % kBlockBytes != 0) {
    parser.reject(fmt::format("needs a tile whose {} are a multiple of 32 bytes long; pad it, and keep its valid shape",
                              runs_along_rows(tile) ? "rows" : "columns"));
  }
  if (tile.cols % tile.fractal_cols != 0 ||
      (tile.rows % tile.fractal_rows != 0 && tile.rows != 1 && tile.space != Space::Ub)) {
    parser.reject(fmt::format("needs a tile of whole {}x{} fractals", tile.fractal_rows, tile.fractal_cols));
  }
}

std::optional<Use> read_keyed(Parser& parser, std::string_view key) {
  if (!parser.accept_word(key)) return std::nullopt;
  parser.expect("=");
  return parser.integer_operand();
}

// Aims a tile at an address of the text's own, which placed tiles must then keep out of.
class OwnAddress {
 public:
  OwnAddress(Parser& parser, const Use& address, const TileOperand& tile)
      : slot_(address.slot),
        is_reserved_(address.constant && *address.constant >= 0 && *address.constant <= kMostTileBytes),
        site_(parser.site()) {
    if (!is_reserved_) return;
    parser.function().reservations.push_back({"", tile.space, static_cast<uint32_t>(address.constant.value_or(0)),
                                              static_cast<uint32_t>(capacity_bytes(tile)), parser.start()});
  }

  void aim(const Machine& machine, TileOperand& tile) const {
    tile.address = address_in(machine, slot_);
    if (!is_reserved_ && machine.is_live() && machine.kernel.places_tiles &&
        has_buffer(machine.core.core_kind, tile.space)) {
      reserve_bytes(tile.space, tile.address, static_cast<uint32_t>(capacity_bytes(tile)), site_);
    }
  }

 private:
  Slot slot_;
  bool is_reserved_;  // from the start of the block
  Site site_;
};

void read_allocation(Parser& parser) {
  const std::optional<Use> address = read_keyed(parser, "addr");
  const std::optional<Use> rows = read_keyed(parser, "valid_row"), cols = read_keyed(parser, "valid_col");
  parser.skip_attributes_to(":");
  const Type type = parser.type_of_kind(parser.operation() == "pto.alloc_tile" ? Kind::Tile : Kind::Tiles);
  const TileShape shape(parser, type, rows, cols);
  // Several slots take the bytes of one tile that is so many times as tall.
  TileOperand all = type.tile;
  all.rows *= type.is_tile() ? 1 : static_cast<int32_t>(type.shape[0]);
  std::optional<OwnAddress> own;
  if (address) own.emplace(parser, *address, all);
  if (!address) parser.function().traits.places_tiles = true;
  parser.emit([shape, own, rows = all.rows, result = parser.result(type), site = parser.site()](Machine& machine) {
    machine.drop(result);
    machine[result].tile = shape.on(machine);
    machine[result].tile.rows = rows;
    if (own) return own->aim(machine, machine[result].tile);
    machine.place(result, site);
  });
}

// It has no bytes until pto.tassign aims it, unless it is used before.
void read_declaration(Parser& parser) {
  parser.skip_attributes_to("->");
  const Type type = parser.type_of_kind(Kind::Tile);
  parser.function().traits.places_tiles = true;
  parser.emit(
      [shape = TileShape(parser, type, {}, {}), result = parser.result(type), site = parser.site()](Machine& machine) {
        machine[result].tile = shape.on(machine);
        machine.place(result, site);
      });
}

// `attributes : T -> T`
Type read_new_type(Parser& parser, const Use& tile) {
  parser.skip_attributes_to(":");
  parser.confirm_type(tile);
  parser.expect("->");
  return parser.type_of_kind(Kind::Tile);
}

void read_slot(Parser& parser) {
  const Use tiles = parser.operand(Kind::Tiles);
  parser.expect("[");
  const Use index = parser.integer_operand();
  parser.expect("]");
  const Type type = read_new_type(parser, tiles);
  if (!agree(type, [one = tiles.type]() mutable { return one.kind = Kind::Tile, one; }()))
    parser.reject("gives a tile of the slots' type");
  parser.emit([source = tiles.slot, index = index.slot, count = tiles.type.shape[0], one = type.tile,
               result = parser.result(type)](Machine& machine) {
    const int64_t slot = machine.integer(index);
    if (slot < 0 || slot >= count) machine.fail(fmt::format("the tile has no slot {}; it has {}", slot, count));
    TileOperand seen = machine[source].tile;
    seen.rows = one.rows;
    seen.address += static_cast<uint32_t>(slot * capacity_bytes(one));
    machine.make_view(result, source, seen);
  });
}

void read_assignment(Parser& parser) {
  const Use tile = parser.operand(Kind::Tile);
  parser.expect(",");
  const Use address = parser.integer_operand();
  require_type(tile, read_new_type(parser, tile));
  parser.emit([source = tile.slot, own = OwnAddress(parser, address, tile.type.tile),
               result = parser.result(tile.type)](Machine& machine) {
    machine.drop(source);
    own.aim(machine, machine[source].tile);
    machine.copy(result, source);
  });
}

// pto.treshape and pto.bitcast.
void read_alias(Parser& parser) {
  const Use tile = parser.operand(Kind::Tile);
  const Type type = read_new_type(parser, tile);
  if (type.tile.space != tile.type.tile.space) parser.reject("cannot change a tile's location");
  if (capacity_bytes(type.tile) > capacity_bytes(tile.type.tile)) {
    parser.reject(fmt::format("cannot make {} bytes of {}", capacity_bytes(type.tile), capacity_bytes(tile.type.tile)));
  }
  require_whole_blocks(parser, type.tile);
  parser.emit([source = tile.slot, own = tile.type.tile, shape = type.tile,
               result = parser.result(type)](Machine& machine) {
    const TileOperand& from = machine[source].tile;
    const bool keeps_shape = own.rows == shape.rows && own.cols == shape.cols;
    const bool is_turned = from.rows == shape.cols && from.cols == shape.rows && std::min(from.rows, from.cols) == 1;
    TileOperand seen = shape;
    seen.address = from.address;
    // A window has its parent's pitch.
    if (from.rows != own.rows || from.cols != own.cols) {
      if (keeps_shape && own.layout == shape.layout && size_of(own.type) == size_of(shape.type)) {
        std::tie(seen.rows, seen.cols) = std::pair(from.rows, from.cols);
      } else if ((runs_along_rows(own) ? own.rows / own.fractal_rows : own.cols / own.fractal_cols) > 1) {
        machine.fail(
            "this window's bytes are not contiguous, so it cannot take another shape; copy it with pto.tmov first");
      }
    }
    if (seen.valid_rows == kDynamic)
      seen.valid_rows = keeps_shape ? from.valid_rows : is_turned ? from.valid_cols : seen.rows;
    if (seen.valid_cols == kDynamic)
      seen.valid_cols = keeps_shape ? from.valid_cols : is_turned ? from.valid_rows : seen.cols;
    machine.make_view(result, source, seen);
  });
}

// The parent's valid extent repeats, as in a tile that holds a ping and a pong.
int32_t valid_in_window(int32_t parent_valid, std::optional<int64_t> offset, int64_t size) {
  if (parent_valid == kDynamic || !offset || *offset < 0) return kDynamic;
  return parent_valid == 0 ? 0 : static_cast<int32_t>(std::min(size, parent_valid - *offset % parent_valid));
}

// pto.subview states its valid shape, where the older pto.subset derives it from its parent's.
void read_window(Parser& parser) {
  const Use tile = parser.operand(Kind::Tile);
  parser.expect("[");
  const Use row = parser.integer_operand();
  parser.expect(",");
  const Use col = parser.integer_operand();
  parser.expect("]");
  parser.expect_word("sizes");
  parser.expect("[");
  const int64_t rows = parser.integer();
  parser.expect(",");
  const int64_t cols = parser.integer();
  parser.expect("]");
  std::vector<Use> valid;
  if (parser.accept_word("valid")) {
    parser.expect("[");
    valid = parser.operands();
    if (valid.size() != 2 || !valid[0].type.is_integer() || !valid[1].type.is_integer())
      parser.reject("takes two integers as its valid shape");
    parser.expect("]");
  }
  parser.skip_attributes_to(":");
  parser.confirm_type(tile);
  const bool is_stated = parser.operation() == "pto.subview";

  const TileOperand& whole = tile.type.tile;
  if (rows < 1 || cols < 1 || rows > whole.rows || cols > whole.cols || rows % whole.fractal_rows != 0 ||
      cols % whole.fractal_cols != 0) {
    parser.reject("needs positive sizes that lie within the tile, in whole fractals if it has them");
  }
  Type type = tile.type;
  type.tile.rows = static_cast<int32_t>(rows);
  type.tile.cols = static_cast<int32_t>(cols);
  type.tile.valid_rows = valid_in_window(whole.valid_rows, row.constant, rows);
  type.tile.valid_cols = valid_in_window(whole.valid_cols, col.constant, cols);
  if (is_stated && parser.accept("->")) {
    const Type given = parser.type_of_kind(Kind::Tile);
    const TileOperand& part = given.tile;
    if (std::tie(part.rows, part.cols, part.type, part.space) != std::tie(rows, cols, whole.type, whole.space))
      parser.reject("gives a tile of its sizes, with its source's location and elements");
    type = given;
  } else if (is_stated) {
    type.tile.valid_rows = static_cast<int32_t>(valid.empty() ? rows : valid[0].constant.value_or(kDynamic));
    type.tile.valid_cols = static_cast<int32_t>(valid.empty() ? cols : valid[1].constant.value_or(kDynamic));
  }
  type.tile.static_rows = type.tile.valid_rows != kDynamic;
  type.tile.static_cols = type.tile.valid_cols != kDynamic;

  parser.emit([source = tile.slot, row = row.slot, col = col.slot, shape = type.tile, all_rows = whole.rows,
               all_cols = whole.cols, valid, is_stated, result = parser.result(type)](Machine& machine) {
    const TileOperand& from = machine[source].tile;
    const int64_t top = machine.integer(row), left = machine.integer(col);
    if (top < 0 || left < 0 || top > all_rows - shape.rows || left > all_cols - shape.cols ||
        top % from.fractal_rows != 0 || left % from.fractal_cols != 0) {
      machine.fail(fmt::format("a {}x{} window at [{}, {}] must lie within the {}x{} tile, and start at a fractal",
                               shape.rows, shape.cols, top, left, all_rows, all_cols));
    }
    // The window keeps its parent's pitch.
    TileOperand window = shape;
    (runs_along_rows(from) ? window.cols : window.rows) = runs_along_rows(from) ? from.cols : from.rows;
    window.address = static_cast<uint32_t>(address_of(from, top, left));
    const auto stated = [&](size_t side, int32_t in_type, int32_t size) {
      const int64_t extent = !valid.empty() ? machine.integer(valid[side].slot) : in_type == kDynamic ? size : in_type;
      return static_cast<int32_t>(std::clamp<int64_t>(extent, 0, size));
    };
    window.valid_rows =
        is_stated ? stated(0, shape.valid_rows, shape.rows) : valid_in_window(from.valid_rows, top, shape.rows);
    window.valid_cols =
        is_stated ? stated(1, shape.valid_cols, shape.cols) : valid_in_window(from.valid_cols, left, shape.cols);
    machine.make_view(result, source, window);
  });
}

void read_valid_shape(Parser& parser) {
  const Use tile = parser.operand(Kind::Tile);
  parser.expect(",");
  const Use rows = parser.integer_operand();
  parser.expect(",");
  const Use cols = parser.integer_operand();
  parser.skip_attributes_to(":");
  parser.confirm_type(tile);
  if (tile.type.tile.valid_rows != kDynamic || tile.type.tile.valid_cols != kDynamic) {
    parser.reject("needs a tile whose valid shape is ?x?");
  }
  parser.emit([slot = tile.slot, shape = tile.type.tile, rows = rows.slot, cols = cols.slot](Machine& machine) {
    const int32_t valid_rows = valid_extent(machine, rows, shape.rows, "rows");
    machine.set_valid_shape(slot, valid_rows, valid_extent(machine, cols, shape.cols, "columns"));
  });
}

void read_scale_address(Parser& parser) {
  const auto read_tile = [&](std::string_view group) {
    parser.expect_word(group);
    parser.expect("(");
    Use tile = parser.operand(Kind::Tile);
    parser.expect(":");
    parser.confirm_type(tile);
    parser.expect(")");
    return tile;
  };
  const Use operand = read_tile("ins"), scales = read_tile("outs");
  parser.dictionary();
  const Space space = operand.type.tile.space;
  if ((space != Space::L0a && space != Space::L0b) || scales.type.tile.space != scales_of({0, space}).space)
    parser.reject("takes a left or right tile, and the scaling tile of that side, with fractal=32");
  if (parser.module().scaled_operands.try_emplace(scales.slot, operand.slot).first->second != operand.slot)
    parser.reject("in ascsim gives a scaling tile to one operand only; allocate another for this one");
}

Use read_vector_tile(Parser& parser) {
  Use tile = parser.operand(Kind::Tile);
  if (tile.type.tile.space != Space::Ub || tile.type.element > DType::F32) {
    parser.reject("takes a vec tile of integers, f16, bf16 or f32");
  }
  require_core(parser, CoreKind::Vector);
  return tile;
}

// The index counts in the tile's `own` shape, though a window has its parent's pitch.
int64_t element_index(const Machine& machine, const TileOperand& tile, const TileOperand& own, Slot slot) {
  const int64_t index = machine.integer(slot), count = int64_t{own.rows} * own.cols;
  if (index < 0 || index >= count) machine.fail(fmt::format("the tile has no element {}; it has {}", index, count));
  const int64_t line = runs_along_rows(own) ? own.cols * own.fractal_rows : own.rows * own.fractal_cols;
  const int64_t pitch = runs_along_rows(own) ? tile.cols * own.fractal_rows : tile.rows * own.fractal_cols;
  return index / line * pitch + index % line;
}

ElementAccess element_of(const TileOperand& tile, int64_t index, ScalarOperand scalar = {}) {
  return {{tile.address + index * size_of(tile.type)}, size_of(tile.type), scalar};
}

void read_get_value(Parser& parser) {
  parser.expect_word("ins");
  parser.expect("(");
  const Use tile = read_vector_tile(parser);
  parser.expect(",");
  const Use index = parser.integer_operand();
  parser.expect(":");
  parser.confirm_types({tile, index});
  parser.expect(")");
  parser.expect_word("outs");
  parser.expect(":");
  const Type type{Kind::Number, tile.type.element};
  if (!agree(parser.type(), type)) parser.reject(fmt::format("gives {} from this tile", spell(type)));
  parser.dictionary();
  parser.function().traits.needs_named_core = parser.start();
  parser.emit([slot = tile.slot, own = tile.type.tile, index = index.slot, result = parser.result(type),
               site = parser.site()](Machine& machine) {
    machine[result] = {.integer = 1, .real = 1};
    if (!machine.is_live()) return machine.survey->start_guessing();
    if (!machine.issues_for(CoreKind::Vector)) machine.fail("the cube cannot read a vec tile; use pto.section.vector");
    const TileOperand& from = machine[slot].tile;
    uint64_t bits = 0;
    machine.rings.admit_other_pipe(from, site);
    machine.note_call();
    issue(ops::get_value, element_of(from, element_index(machine, from, own, index)), site, &bits);
    machine[result] = NumberFormat::of(from.type).from_bits(bits);
  });
}

void read_set_value(Parser& parser) {
  parser.expect_word("ins");
  parser.expect("(");
  const Use index = parser.integer_operand();
  parser.expect(",");
  const Use value = parser.operand();
  parser.expect(":");
  parser.confirm_types({index, value});
  parser.expect(")");
  parser.expect_word("outs");
  parser.expect("(");
  const Use tile = read_vector_tile(parser);
  parser.expect(":");
  parser.confirm_type(tile);
  parser.expect(")");
  parser.dictionary();
  require_type(value, {Kind::Number, tile.type.element});
  parser.emit([slot = tile.slot, own = tile.type.tile, index = index.slot, value = value.slot,
               site = parser.site()](Machine& machine) {
    if (!machine.issues_for(CoreKind::Vector)) return;
    const TileOperand& to = machine[slot].tile;
    machine.rings.admit_other_pipe(to, site);
    machine.note_call();
    issue(ops::set_value,
          element_of(to, element_index(machine, to, own, index),
                     {NumberFormat::of(to.type).to_bits(machine[value]), true}),
          site);
  });
}

}  // namespace

TileShape::TileShape(Parser& parser, const Type& type, const std::optional<Use>& rows, const std::optional<Use>& cols)
    : tile_(type.tile) {
  require_whole_blocks(parser, tile_);
  const auto slot_of = [](const std::optional<Use>& given, int32_t& valid, int32_t capacity) -> std::optional<Slot> {
    if (given && valid != kDynamic) {
      throw TextError(given->position, "the type fixes this valid extent; write `?` there, or drop this value");
    }
    if (valid == kDynamic) valid = capacity;
    return given ? std::optional(given->slot) : std::nullopt;
  };
  rows_ = slot_of(rows, tile_.valid_rows, tile_.rows);
  cols_ = slot_of(cols, tile_.valid_cols, tile_.cols);
}

TileOperand TileShape::on(const Machine& machine) const {
  TileOperand tile = tile_;
  if (rows_) tile.valid_rows = valid_extent(machine, *rows_, tile.rows, "rows");
  if (cols_) tile.valid_cols = valid_extent(machine, *cols_, tile.cols, "columns");
  return tile;
}

void add_tile_handles(Readers& readers) {
  readers.insert({{"pto.alloc_tile", read_allocation},
                  {"pto.declare_tile", read_declaration},
                  {"pto.tassign", read_assignment},
                  {"pto.treshape", read_alias},
                  {"pto.bitcast", read_alias},
                  {"pto.subset", read_window},
                  {"pto.subview", read_window},
                  {"pto.alloc_multi_tile", read_allocation},
                  {"pto.multi_tile_get", read_slot},
                  {"pto.set_validshape", read_valid_shape},
                  {"pto.tget_scale_addr", read_scale_address},
                  {"pto.tgetval", read_get_value},
                  {"pto.tsetval", read_set_value}});
}

}  // namespace ascsim::isa::text
