#include "isa/text/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "ascsim/machine/cube_loads.hpp"
#include "ascsim/machine/product.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/limits.hpp"
#include "isa/text/scalars.hpp"

namespace ascsim::isa::text {
namespace {

using Kind = Type::Kind;

// The fields of a tile type, as either spelling gives them.
struct TileFields {
  std::optional<Space> space;
  std::optional<DType> element;
  int64_t rows = 0;
  int64_t cols = 0;
  std::optional<int64_t> valid_rows;
  std::optional<int64_t> valid_cols;
  int64_t outer = 0;  // row_major, col_major
  int64_t inner = 0;  // none_box, row_major, col_major
  int64_t fractal = 512;
  int64_t pad = 0;
  int64_t compact = 0;
};

std::optional<DType> element_named(std::string_view name) {
  if (name == "f8E4M3FN") return DType::F8E4M3;
  if (name == "f8E8M0FNU") return DType::F8E8M0;
  if (name.starts_with("f4") && name.ends_with("x2")) name.remove_suffix(2);
  const auto* found = std::ranges::find(kElements, name.starts_with("si") ? name.substr(1) : name);
  if (found == std::end(kElements)) return std::nullopt;
  return static_cast<DType>(found - std::begin(kElements));
}

uint32_t pad_bits(DType element, int64_t pad) {
  constexpr int64_t kMax = 2;
  if (pad < kMax) return 0;
  const NumberFormat format = NumberFormat::of(element);
  const double infinity = std::numeric_limits<double>::infinity();
  const auto highest = static_cast<int64_t>(format.as_unsigned(-1) >> (is_signed(element) ? 1 : 0));
  return static_cast<uint32_t>(
      format.to_bits({.integer = pad == kMax ? highest : ~highest, .real = pad == kMax ? infinity : -infinity}));
}

// The text counts 4-bit reals in pairs along a tile's lines, and the machine counts them singly.
void count_singly(TileFields& fields) {
  std::optional<int64_t>& valid = fields.outer == 0 ? fields.valid_cols : fields.valid_rows;
  (fields.outer == 0 ? fields.cols : fields.rows) *= 2;
  if (valid && *valid != kDynamic) *valid *= 2;
}

Type tile_type(TileFields fields, Position position) {
  const auto require = [&](bool holds, const std::string& rule) {
    if (!holds) throw TextError(position, rule);
  };
  require(fields.space && fields.element && fields.rows > 0 && fields.cols > 0,
          "a tile type needs a location, an element type, and a static, positive number of rows and columns");
  const DType element = *fields.element;
  require(fields.rows <= kMostTileBytes / size_of(element) / fields.cols,
          fmt::format("a tile may have at most {} MiB", kMostTileBytes >> 20));
  if (element >= DType::F4E2M1) count_singly(fields);
  const int64_t valid_rows = fields.valid_rows.value_or(fields.rows),
                valid_cols = fields.valid_cols.value_or(fields.cols);
  require(valid_rows <= fields.rows && valid_cols <= fields.cols, "a tile's valid shape must lie within its shape");
  const bool has_scales = fields.fractal == kScaleFractalBytes;
  require(fields.fractal == 512 || fields.fractal == 1024 || has_scales, "a fractal has 32, 512 or 1024 bytes");
  if (has_scales && fields.space == Space::Scaling)
    fields.space = fields.outer == 0 ? Space::LeftScales : Space::RightScales;

  constexpr Layout kLayouts[2][3] = {{Layout::Nd, Layout::Zz, Layout::Zn}, {Layout::Dn, Layout::Nz, Layout::Nn}};
  constexpr int32_t kLines = 16;
  const auto line = static_cast<int32_t>(has_scales ? 2 : fields.fractal == 1024 ? kLines : 32 / size_of(element));
  return {.kind = Kind::Tile,
          .element = element,
          .tile = {.space = *fields.space,
                   .type = element,
                   .layout = kLayouts[fields.outer][fields.inner],
                   .compact = fields.compact == 1,
                   .spare_row = fields.compact == 2,
                   .static_rows = valid_rows != kDynamic,
                   .static_cols = valid_cols != kDynamic,
                   .has_pad = fields.pad != 0,
                   .pad_bits = pad_bits(element, fields.pad),
                   .rows = static_cast<int32_t>(fields.rows),
                   .cols = static_cast<int32_t>(fields.cols),
                   .fractal_rows = std::array{1, kLines, line}[static_cast<size_t>(fields.inner)],
                   .fractal_cols = std::array{1, line, kLines}[static_cast<size_t>(fields.inner)],
                   .valid_rows = static_cast<int32_t>(valid_rows),
                   .valid_cols = static_cast<int32_t>(valid_cols)},
          .fractal_bytes = static_cast<int>(fields.fractal),
          .pad = static_cast<int>(fields.pad)};
}

// One of the words, or its number.
int64_t read_choice(Scanner& scanner, std::initializer_list<std::string_view> words) {
  std::string listed;
  int64_t number = 0;
  for (const std::string_view word : words) {
    if (scanner.accept_word(word) || scanner.accept(std::to_string(number))) return number;
    listed += fmt::format("{} ({}), ", word, number++);
  }
  scanner.fail_expecting("one of " + listed.substr(0, listed.size() - 2));
}

}  // namespace

Space space_named(std::string_view name, Position position) {
  const auto* found = std::ranges::find(kLocations, name);
  if (found == std::begin(kLocations) || found == std::end(kLocations)) {
    throw TextError(position,
                    fmt::format("'{}' is no location; write vec, mat, left, right, acc, bias or scaling", name));
  }
  return static_cast<Space>(found - std::begin(kLocations));
}

int64_t capacity_bytes(const TileOperand& tile) {
  return (int64_t{tile.rows} + (tile.spare_row ? 1 : 0)) * tile.cols * size_of(tile.type);
}

DType Notation::element() {
  accept("!pto.");
  const std::optional<DType> found = element_named(next_word());
  if (!found) fail_expecting("an element type that ascsim supports, such as f32, f16, bf16 or i32");
  word("");
  return *found;
}

int64_t Notation::extent() { return accept("?") ? kDynamic : decimal(); }

Type Notation::shaped(Kind kind) {
  Type type{.kind = kind};
  while (next_word().empty() && !at("!")) {
    if (type.shape.size() == kMostDimensions) fail(fmt::format("a shape has at most {} dimensions", kMostDimensions));
    type.shape.push_back(extent());
    expect("x");
  }
  type.element = element();
  expect(">");
  return type;
}

Type Notation::pointer() {
  const DType pointee = element();
  if (accept(",")) {
    const Attribute space = attribute();
    if (space.text != "gm") throw TextError(space.position, "ascsim supports pointers into global memory only");
  }
  expect(">");
  return {.kind = Kind::Pointer, .element = pointee};
}

Type Notation::tiles() {
  Type type = at("!") ? this->type() : tile(true);
  if (!type.is_tile()) fail("a !pto.multi_tile_buf holds tiles");
  accept(",");
  expect_word("count");
  expect("=");
  type.kind = Kind::Tiles;
  type.shape = {decimal()};
  if (type.shape[0] < 1 || type.shape[0] > kMostSlots) fail(fmt::format("count must be from 1 to {}", kMostSlots));
  expect(">");
  return type;
}

Type Notation::tile(bool has_count) {
  const Position start = position();
  TileFields fields;
  do {
    if (has_count && next_word() == "count") return tile_type(fields, start);
    const Position at_key = position();
    const std::string_view key = word("a location, as in <vec, 32x32xf32>, or a field, as in <loc=vec, ...>");
    if (!fields.space && !at("=")) {
      fields.space = space_named(key, at_key);
      expect(",");
      fields.rows = extent();
      expect("x");
      fields.cols = extent();
      expect("x");
      fields.element = element();
      continue;
    }
    expect("=");
    if (key == "loc") {
      const Position at_value = position();
      fields.space = space_named(word("a location"), at_value);
    } else if (key == "dtype") {
      fields.element = element();
    } else if (key == "rows" || key == "cols") {
      (key == "rows" ? fields.rows : fields.cols) = extent();
    } else if (key == "v_row" || key == "v_col") {
      (key == "v_row" ? fields.valid_rows : fields.valid_cols) = accept("-1") ? kDynamic : extent();
    } else if (key == "valid") {
      fields.valid_rows = extent();
      expect("x");
      fields.valid_cols = extent();
    } else if (key == "blayout") {
      fields.outer = read_choice(*this, {"row_major", "col_major"});
    } else if (key == "slayout") {
      fields.inner = read_choice(*this, {"none_box", "row_major", "col_major"});
    } else if (key == "fractal") {
      fields.fractal = decimal();
    } else if (key == "pad") {
      fields.pad = read_choice(*this, {"null", "zero", "max", "min"});
    } else if (key == "compact") {
      fields.compact = read_choice(*this, {"null", "normal", "row_plus_one"});
    } else {
      throw TextError(at_key, fmt::format("a tile type has no field '{}'; it has loc, dtype, rows, cols, v_row, v_col, "
                                          "valid, blayout, slayout, fractal, pad and compact",
                                          key));
    }
  } while (accept(","));
  expect(">");
  return tile_type(fields, start);
}

// Where only one kind of type can stand, the assembler prints `<f32>` for `!pto.ptr<f32>`.
Type Notation::without_prefix() {
  if (at("!")) return pointer();
  if (next_word().empty()) return shaped(Kind::Partition);
  return element_named(next_word()) ? pointer() : tile();
}

// The cube reads a left tile's fractals in its own order, so the assembler overrides the text's, and so does this.
Type Notation::type() {
  Type read = type_as_written();
  TileOperand& shape = read.tile;
  if (shape.space == Space::L0a && (shape.layout == Layout::Zz || shape.layout == Layout::Nz)) {
    shape.layout = architecture_ == Architecture::A5 ? Layout::Nz : Layout::Zz;
  }
  return read;
}

Type Notation::type_as_written() {
  const Position start = position();
  if (accept("<")) return without_prefix();
  if (accept_word("index")) return {};
  if (accept_word("i1")) return {.kind = Kind::Bool, .element = DType::U8};
  if (const auto number = element_named(next_word()); number && *number <= DType::F32) {
    return {.kind = Kind::Number, .element = element()};
  }
  if (accept_word("vector")) {
    expect("<");
    return shaped(Kind::Vector);
  }
  if (next_word() == "memref" || next_word() == "tensor") {
    fail(fmt::format("ascsim does not support {} types; use !pto.ptr, its views and !pto.tile_buf", next_word()));
  }
  const std::string_view name = name_after("!", "a type that ascsim supports");
  if (const auto alias = type_aliases_.find(name); alias != type_aliases_.end()) return alias->second;
  if (accept("<")) {
    if (name == "pto.ptr") return pointer();
    if (name == "pto.tensor_view") return shaped(Kind::View);
    if (name == "pto.partition_tensor_view") return shaped(Kind::Partition);
    if (name == "pto.tile_buf") return tile();
    if (name == "pto.multi_tile_buf" && !at("!pto.multi")) return tiles();
    if (name == "pto.local_array") return shaped(Kind::Array);
  }
  throw TextError(start, fmt::format("!{} is neither an alias nor a type that ascsim supports: !pto.ptr<..>, "
                                     "!pto.tensor_view<..>, !pto.partition_tensor_view<..> or !pto.tile_buf<..>",
                                     name));
}

std::vector<Type> Notation::type_tuple() {
  if (!accept("(")) return {type()};
  std::vector<Type> types;
  while (!accept(")")) {
    if (!types.empty()) expect(",");
    types.push_back(type());
    dictionary();
  }
  return types;
}

void Notation::count_attributes(const Attribute& attribute, int depth) {
  if (depth > kDeepestNesting) fail(fmt::format("attributes nest more than {} deep", kDeepestNesting));
  // A long string that is copied through an alias weighs as much as the attributes that its bytes could hold.
  attributes_ += 1 + (attribute.name.size() + attribute.text.size()) / sizeof(Attribute);
  if (attributes_ > kMostAttributes) fail(fmt::format("the file has more than {} attributes", kMostAttributes));
  for (const Attribute& item : attribute.items) count_attributes(item, depth + 1);
}

Attribute Notation::number_attribute() {
  const Position start = position();
  const std::string_view digits = number();
  const bool has_fraction = digits.find('x') == std::string_view::npos && digits.find_first_of(".eE") != digits.npos;
  const NumberFormat format =
      accept(":") ? NumberFormat::of(type()) : NumberFormat::of(has_fraction ? DType::F32 : DType::I64);
  const std::optional<Value> value = parse_scalar(digits, format);
  if (!value) throw TextError(start, "this number does not fit its type");
  return {.kind = format.is_real() ? Attribute::Kind::Real : Attribute::Kind::Integer,
          .integer = value->integer,
          .real = format.is_real() ? value->real : static_cast<double>(value->integer)};
}

Attribute Notation::named_attribute() {
  const Position start = position();
  const std::string_view name = name_after("#", "an attribute");
  if (at("<")) return {.kind = Attribute::Kind::Word, .text = std::string(skip_brackets())};
  const auto alias = attribute_aliases_.find(name);
  if (alias == attribute_aliases_.end()) {
    throw TextError(start, fmt::format("#{0} is not defined; write `#{0} = ...` before the module", name));
  }
  count_attributes(alias->second, 0);
  return alias->second;
}

Attributes Notation::list(std::string_view closing, int depth) {
  Attributes items;
  while (!accept(closing)) {
    if (!items.empty()) expect(",");
    items.push_back(attribute(depth + 1));
  }
  return items;
}

Attribute Notation::attribute(int depth) {
  using enum Attribute::Kind;
  Attribute result;
  count_attributes(result, depth);
  const Position start = position();
  if (at_number()) {
    result = number_attribute();
  } else if (at("#")) {
    result = named_attribute();
  } else if (at("\"")) {
    result = {.kind = String, .text = string()};
  } else if (at("@")) {
    result = {.kind = Symbol, .text = symbol("a symbol")};
  } else if (at("<")) {
    result = {.kind = Word, .text = std::string(skip_brackets())};
  } else if (at("!")) {
    result = {.kind = Word, .text = std::string(name_after("!", "a type"))};
    if (at("<")) skip_brackets();
  } else if (at("{")) {
    result = {.kind = List, .items = dictionary(depth + 1)};
  } else if (accept("[")) {
    result = {.kind = List, .items = list("]", depth)};
  } else if (accept("array<")) {
    word("an element type");
    accept(":");
    result = {.kind = List, .items = list(">", depth)};
  } else if (accept("dense<")) {
    result = {.kind = List, .items = list(">", depth)};
    if (accept(":") && !word("a type").empty() && at("<")) skip_brackets();
  } else if (next_word() == "loc") {
    skip_location();
  } else if (next_word() == "true" || next_word() == "false") {
    result = {.kind = Integer, .integer = word("") == "true" ? 1 : 0};
  } else {
    result = {.kind = Word, .text = std::string(word("an attribute"))};
    if (at("<")) skip_brackets();
  }
  result.position = start;
  return result;
}

Attributes Notation::dictionary(int depth) {
  Attributes entries;
  if (!accept("{")) return entries;
  while (!accept("}")) {
    if (!entries.empty() && !accept(",")) fail_expecting("',' or '}'");
    Attribute entry{.position = position()};
    count_attributes(entry, depth);
    std::string name = at("\"") ? string() : std::string(word("an attribute's name"));
    if (accept("=")) entry = attribute(depth);
    entry.name = std::move(name);
    entries.push_back(std::move(entry));
  }
  return entries;
}

void Notation::skip_location() {
  if (!accept_word("loc")) return;
  if (!at("(")) fail_expecting("'('");
  skip_brackets();
}

bool Notation::accept_alias() {
  const Position start = position();
  const bool is_type = at("!");
  if (!is_type && !at("#")) return false;
  const std::string_view name = name_after(is_type ? "!" : "#", "an alias's name");
  expect("=");
  if (is_type) accept_word("type");
  const bool is_new =
      is_type ? type_aliases_.emplace(name, type()).second : attribute_aliases_.emplace(name, attribute()).second;
  if (!is_new) throw TextError(start, fmt::format("the alias '{}' is defined twice; rename one", name));
  return true;
}

}  // namespace ascsim::isa::text
