#include "isa/text/lowering/form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ascsim/core.hpp"
#include "isa/names.hpp"
#include "isa/text/scalars.hpp"

namespace ascsim::isa::text::lowering {
namespace {

const Lowerings& lowerings() {
  static const Lowerings all = [] {
    Lowerings table;
    for (const auto add : {add_vector_arithmetic, add_vector_rearrangements, add_transfers}) add(table);
    return table;
  }();
  return all;
}

char letter_of(const Type& type) {
  return type.is_tile()                    ? 't'
         : type.is_scalar()                ? 's'
         : type.is_global()                ? 'g'
         : type.kind == Type::Kind::Vector ? 'v'
                                           : 'p';
}

std::string describe_shape(std::string_view shape) {
  std::string text = "ins(";
  for (const char letter : shape) {
    if (letter != '>' && !text.ends_with('(')) text += ", ";
    text += letter == '>'   ? ") outs("
            : letter == 't' ? "tile"
            : letter == 's' ? "scalar"
            : letter == 'g' ? "view"
            : letter == 'v' ? "vector"
                            : "pointer";
  }
  return text + ")";
}

}  // namespace

Form::Form(const Signature& signature) : signature_(signature) {
  for (const Argument& in : signature.ins) shape_ += letter_of(in.type);
  shape_ += '>';
  for (const Argument& out : signature.outs) shape_ += letter_of(out.type);
}

const Argument& Form::argument(size_t operand) const {
  return operand < ins() ? signature_.ins.at(operand) : signature_.outs.at(operand - ins());
}

void Form::require_shape(std::initializer_list<std::string_view> shapes) const {
  std::string listed;
  for (const std::string_view shape : shapes) {
    if (has_shape(shape)) return;
    listed += (listed.empty() ? "" : " or ") + describe_shape(shape);
  }
  require(false, fmt::format("takes {}, not {}", listed, describe_shape(shape_)));
}

void Form::require(bool holds, std::string_view rule) const {
  if (!holds) throw TextError(position(), fmt::format("{} {}", name(), rule));
}

void Form::require_of(size_t operand, bool holds, std::string_view rule) const {
  if (holds) return;
  throw TextError(argument(operand).position, fmt::format("{} {}, but this is {}", name(), rule, spell(type(operand))));
}

void Form::require_plain(size_t operand) const {
  require_of(operand, tile(operand).space == Space::Ub && tile(operand).layout == Layout::Nd,
             "needs a row-major vec tile without fractals here");
}

void Form::require_same_elements(size_t operand, size_t model) const {
  require_of(operand, type(operand).element == type(model).element,
             fmt::format("needs {} here, as in its other operands", spell(type(model).element)));
}

void Form::require_elements(size_t operand, uint32_t on_a2a3, uint32_t on_a5) const {
  const uint32_t allowed = is_a5() ? on_a5 : on_a2a3;
  std::string listed;
  for (size_t element = 0; element < std::size(kElements); ++element) {
    if ((allowed >> element & 1) != 0) listed += fmt::format("{}{}", listed.empty() ? "" : ", ", kElements[element]);
  }
  require_of(operand, (allowed >> index_of(type(operand).element) & 1) != 0,
             fmt::format("on {} takes {} here", is_a5() ? "A5" : "A2/A3", listed.empty() ? "no element type" : listed));
}

const Attribute* Form::read(std::string_view name) { return read_.emplace_back(find(signature_.attributes, name)); }

int Form::choice(std::string_view name, std::initializer_list<std::string_view> words, int usual) {
  const Attribute* attribute = read(name);
  if (attribute == nullptr) return usual;
  const auto* found = std::ranges::find(words, attribute->text);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  std::string listed;
  for (const std::string_view word : words) listed += fmt::format("{}{}", listed.empty() ? "" : ", ", word);
  throw TextError(attribute->position, fmt::format("{} must be one of {}", name, listed));
}

int64_t Form::number(std::string_view name, int64_t usual) {
  const Attribute* attribute = read(name);
  if (attribute == nullptr) return usual;
  if (attribute->kind <= Attribute::Kind::Integer) return attribute->integer;
  throw TextError(attribute->position, fmt::format("{} must be a whole number, true or false", name));
}

// A name with a dot is a tool's note, which MLIR lets any pass drop.
void Form::reject_unread_attributes() const {
  for (const Attribute& attribute : signature_.attributes) {
    if (attribute.name.find('.') != std::string::npos || std::ranges::count(read_, &attribute) != 0) continue;
    throw TextError(attribute.position,
                    fmt::format("ascsim does not support the attribute '{}' on this {}", attribute.name, name()));
  }
}

void Recipe::take_scalar(const Form& form, size_t operand, size_t tile) {
  scalar = operand;
  scalar_is_real = form.type(operand).is_real();
  scalar_type = form.type(tile).element;
  form.require_of(tile, scalar_type <= DType::F32, "takes a scalar only with integers, f16, bf16 or f32");
  form.require_of(operand, is_real(scalar_type) || !scalar_is_real, "needs an integer for a tile of integers");
}

Operands Recipe::fill(std::span<const Value> values) const {
  Operands operands = fixed;
  for (size_t index = 0; index < tiles.size(); ++index) {
    if (const Operand tile = tiles[index]) operands.tiles[index] = values[*tile].tile;
  }
  // Far enough to lie outside every tile, and near enough that no address overflows.
  const auto offset = [&](size_t operand) {
    return std::clamp<int64_t>(values[operand].integer, INT32_MIN, INT32_MAX);
  };
  if (global) operands.global = values[*global].global;
  if (row) operands.row = offset(*row);
  if (col) operands.col = offset(*col);
  if (scalar) {
    const Value& given = values[*scalar];
    operands.scalar_bits = NumberFormat::of(scalar_type)
                               .to_bits({.integer = given.integer,
                                         .real = scalar_is_real ? given.real : static_cast<double>(given.integer)});
  }
  return operands;
}

Issuer Recipe::issuer() const {
  return [recipe = *this](std::span<const Value> values, Site site) {
    issue(*recipe.definition, recipe.fill(values), site);
  };
}

}  // namespace ascsim::isa::text::lowering

namespace ascsim::isa::text {

// Weak, so that a lookup in isa/text/instructions takes their place.
[[gnu::weak]] Issuer find_tile_instruction(const Signature& signature) {
  const auto found = lowering::lowerings().find(signature.name);
  if (found == lowering::lowerings().end()) return {};
  lowering::Form form(signature);
  Issuer issuer = found->second(form);
  form.reject_unread_attributes();
  return issuer;
}

[[gnu::weak]] std::vector<std::string> tile_instruction_names() {
  std::vector<std::string> names;
  for (const auto& entry : lowering::lowerings()) names.push_back(entry.first);
  return names;
}

}  // namespace ascsim::isa::text
