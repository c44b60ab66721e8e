#include "isa/text/instructions/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/core.hpp"

namespace ascsim::isa::text {
namespace tiles {
namespace {

struct Unsupported {
  std::string_view name;
  std::string_view reason;
};

constexpr Unsupported kRefusals[] = {
    {"taddc", "neither A2/A3 nor A5 has it; use pto.tadd twice"},
    {"tsubc", "neither A2/A3 nor A5 has it; use pto.tsub and pto.tadd"},
    {"taddsc", "neither A2/A3 nor A5 has it; use pto.tadds and pto.tadd"},
    {"tsubsc", "neither A2/A3 nor A5 has it; use pto.tsubs and pto.tadd"},
    {"tpack", "the instruction set that ascsim follows has no TPACK"},
};

std::string full_name(std::string_view name) { return fmt::format("pto.{}", name); }

// "ts>t" is "ins(tile, scalar) outs(tile)".
std::string spell_form(std::string_view form) {
  std::string text = "ins(";
  for (const char letter : form) {
    if (letter != '>' && text.back() != '(') text += ", ";
    text += letter == '>'   ? ") outs("
            : letter == 't' ? "tile"
            : letter == 's' ? "scalar"
            : letter == 'g' ? "view"
                            : "vector";
  }
  return text.ends_with("outs(") ? text.substr(0, text.rfind(' ')) : text + ")";
}

void require_form(const Operation& operation, const Spelling& spelling, const Use& use) {
  if (std::ranges::find(operation.forms, use.form()) != operation.forms.end()) return;
  std::string forms;
  for (const std::string_view form : operation.forms) forms += (forms.empty() ? "" : " or ") + spell_form(form);
  throw TextError(spelling.position, fmt::format("{} takes {}", spelling.name, forms));
}

// An attribute with a dialect's prefix is a note for some tool, and changes no meaning.
void require_known_attributes(const Operation& operation, const Spelling& spelling) {
  for (const Attribute& attribute : spelling.attributes) {
    if (attribute.name.find('.') != std::string::npos || attribute.name == "operandSegmentSizes" ||
        std::ranges::find(operation.attributes, attribute.name) != operation.attributes.end()) {
      continue;
    }
    throw TextError(attribute.position,
                    fmt::format("ascsim supports no attribute {} on {}; remove it", attribute.name, spelling.name));
  }
}

uint64_t scalar_bits(const Value& value, bool is_given_as_real, DType type) {
  const double real = is_given_as_real ? value.real : static_cast<double>(value.integer);
  switch (type) {
    case DType::F16: return bits_of(half(real));
    case DType::BF16: return bits_of(bfloat16_t(real));
    case DType::F32: return bits_of(static_cast<float>(real));
    default: return static_cast<uint64_t>(value.integer) & (~uint64_t{0} >> (64 - 8 * size_of(type)));
  }
}

}  // namespace

TileOperand Given::tile(int number) const { return number == kAbsent ? TileOperand{} : value(number).tile; }

ScalarOperand Given::scalar(int number, int like_tile) const {
  if (number == kAbsent) return {};
  return {scalar_bits(value(number), types_[static_cast<size_t>(number)].is_real(), tile(like_tile).type), true};
}

const Table& operations() {
  static const Table table = [] {
    Table all;
    for (const auto add :
         {add_transfers, add_products, add_elementwise, add_reductions, add_fills, add_reorderings, add_conversions}) {
      add(all);
    }
    return all;
  }();
  return table;
}

}  // namespace tiles

Issuer find_tile_instruction(const Spelling& spelling) {
  using namespace tiles;
  if (!spelling.name.starts_with("pto.")) return {};
  const std::string_view name = std::string_view(spelling.name).substr(4);
  if (const auto* refusal = std::ranges::find(kRefusals, name, &Unsupported::name); refusal != std::end(kRefusals)) {
    throw TextError(spelling.position, fmt::format("{} is refused: {}", spelling.name, refusal->reason));
  }
  const auto operation = std::ranges::find(operations(), name, &Operation::name);
  if (operation == operations().end()) return {};
  const Use use(spelling);
  require_form(*operation, spelling, use);
  require_known_attributes(*operation, spelling);
  return operation->check(use);
}

std::vector<std::string> tile_instruction_names() {
  std::vector<std::string> names;
  for (const tiles::Operation& operation : tiles::operations()) names.push_back(tiles::full_name(operation.name));
  for (const tiles::Unsupported& refusal : tiles::kRefusals) names.push_back(tiles::full_name(refusal.name));
  return names;
}

}  // namespace ascsim::isa::text
