#include "isa/text/instructions/use.hpp"

#include <fmt/format.h>

#include <cctype>

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa::text::tiles {
namespace {

char letter_of(const Type& type) {
  if (type.is_tile()) return 't';
  if (type.is_scalar()) return 's';
  if (type.is_global()) return 'g';
  return type.kind == Type::Kind::Vector ? 'v' : 'p';
}

std::string folded(std::string_view word) {
  std::string result;
  for (const char letter : word) {
    if (letter != '_') result += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return result;
}

}  // namespace

Use::Use(const Spelling& spelling) : spelling_(spelling) {
  for (const Argument& in : spelling.ins) form_ += letter_of(in.type);
  form_ += '>';
  for (const Argument& out : spelling.outs) form_ += letter_of(out.type);
  for (int number = 0; number < count(); ++number) {
    if (type(number).is_tile()) require_well_formed(number);
  }
}

// What pto::Tile asserts of itself.
void Use::require_well_formed(int number) const {
  const TileOperand& given = tile(number);
  require(given.space != Space::Gm, number, "takes no tile in global memory");
  require(!given.spare_row || given.space == Space::Ub, number, "takes compact=row_plus_one on vec tiles only");
  if (has_fractals(given)) {
    // Stricter than pto::Tile: the rows of a partial fractal must lie within the tile's bytes.
    const bool may_be_partial =
        given.space == Space::Ub ? given.layout == Layout::Nz : given.rows == 1 && rows_are_contiguous(given);
    require(given.cols % given.fractal_cols == 0 && (given.rows % given.fractal_rows == 0 || may_be_partial), number,
            fmt::format("needs a tile of whole {}x{} fractals", given.fractal_rows, given.fractal_cols));
  } else {
    require((given.layout == Layout::Nd ? given.cols : given.rows) * bytes(number) % 32 == 0, number,
            "needs a tile whose rows (columns, if col_major) are a multiple of 32 bytes");
  }
}

const Argument& Use::argument(int number) const {
  return number < out() ? spelling_.ins.at(static_cast<size_t>(number))
                        : spelling_.outs.at(static_cast<size_t>(number - out()));
}

void Use::require(bool is_met, int number, std::string_view rule) const {
  if (is_met) return;
  throw TextError(argument(number).position,
                  fmt::format("{} {}; this operand is {}", spelling_.name, rule, spell(type(number))));
}

void Use::require_accepted(const Refusal& refusal) const {
  if (refusal.rule == nullptr) return;
  // Elements that no tile is blamed for are those of the view that is written.
  if (refusal.tile == 0 && refusal.lists_elements) require_elements(count() - 1, {refusal.elements});
  if (refusal.tile == 0) throw TextError(spelling_.position, fmt::format("{} {}", spelling_.name, refusal.rule));
  if (refusal.lists_elements) require_elements(refusal.tile - 1, {refusal.elements});
  require(false, refusal.tile - 1, refusal.rule);
}

void Use::require_scalar_like(int number, int tile) const {
  if (number == kAbsent) return;
  require_elements(tile, {kAll});
  require(!type(number).is_real() || is_real(element(tile)), number, "needs an integer for a tile of integers");
}

std::vector<Type> Use::types() const {
  std::vector<Type> all;
  all.reserve(static_cast<size_t>(count()));
  for (int number = 0; number < count(); ++number) all.push_back(type(number));
  return all;
}

std::vector<Value> Use::static_values() const {
  std::vector<Value> values;
  for (const Type& given : types()) {
    constexpr int64_t kUnknown = -1;
    Value& value = values.emplace_back(
        Value{.tile = given.is_tile() ? given.tile : TileOperand{}, .global = {.type = given.element}});
    value.tile.number = static_cast<uint8_t>(values.size());
    std::ranges::fill(value.global.shape, kUnknown);
    std::ranges::fill(value.global.stride, kUnknown);
  }
  return values;
}

void Use::require_elements(int number, Elements elements) const {
  const Set allowed = is_a5() ? elements.on_a5 : elements.on_a2a3;
  if (number == kAbsent || holds(number, allowed)) return;
  std::string names;
  for (size_t index = 0; index < std::size(kElements); ++index) {
    if ((allowed >> index & 1) != 0) names += fmt::format("{}{}", names.empty() ? "" : ", ", kElements[index]);
  }
  require(false, number,
          fmt::format("on {} takes {} here", is_a5() ? "A5" : "A2/A3", names.empty() ? "no element type" : names));
}

void Use::require_same_elements(Numbers numbers) const {
  const DType wanted = element(*numbers.begin());
  for (const int number : numbers) {
    if (number == kAbsent || element(number) == wanted) continue;
    require(false, number, fmt::format("needs one element type, here {}", spell(wanted)));
  }
}

int64_t Use::integer(std::string_view attribute) const {
  const Attribute* given = find(spelling_.attributes, attribute);
  if (given == nullptr) return 0;
  if (given->kind > Attribute::Kind::Integer) {
    throw TextError(given->position, fmt::format("{} must be an integer, true or false", attribute));
  }
  return given->integer;
}

int Use::choice(std::string_view attribute, std::initializer_list<std::string_view> words, int if_absent) const {
  const Attribute* given = find(spelling_.attributes, attribute);
  if (given == nullptr) return if_absent;
  std::string listed;
  int place = 0;
  for (const std::string_view word : words) {
    if (folded(word) == folded(given->text)) return place;
    listed += fmt::format("{}{}", place++ == 0 ? "" : ", ", word);
  }
  throw TextError(given->position, fmt::format("{} must be one of {}", attribute, listed));
}

UnitFlag Use::phase(std::string_view attribute) const {
  constexpr std::array kPhases = {UnitFlag::Off, UnitFlag::Keep, UnitFlag::Flip};
  return kPhases[static_cast<size_t>(choice(attribute, {"unspecified", "partial", "final"}))];
}

}  // namespace ascsim::isa::text::tiles
