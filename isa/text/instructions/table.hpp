// The table of tile operations, and how a checked use becomes a record.
#pragma once

#include "ascsim/call.hpp"
#include "isa/text/instructions/use.hpp"

namespace ascsim::isa::text::tiles {

using Values = std::span<const Value>;

// The operands of one use: as their types give them while it is checked, and later as they are in the run.
class Given {
 public:
  Given(Values values, std::span<const Type> types) : values_(values), types_(types) {}

  // Absent, for kAbsent.
  TileOperand tile(int number) const;
  const GlobalOperand& global(int number) const { return value(number).global; }
  int64_t integer(int number) const { return value(number).integer; }
  // Converted to the element type of a tile. Use::require_scalar_like() says whether it can be.
  ScalarOperand scalar(int number, int like_tile) const;

 private:
  const Value& value(int number) const { return values_[static_cast<size_t>(number)]; }

  Values values_;
  std::span<const Type> types_;
};

// Holds the use to the instruction's signature. `make` takes a Given, and returns the instruction's record.
template <typename Record, typename Make>
Issuer issuer_of(const Use& use, const Signature& signature, DefinitionOf<Record> definition, Make make) {
  const std::vector<Type> types = use.types();
  use.require_accepted(refusal_of(signature, make(Given(use.static_values(), types)), use.architecture()));
  return [=](Values values, Site site) { issue(definition, make(Given(values, types)), site); };
}

struct Operation {
  std::string_view name;                // without "pto."
  std::vector<std::string_view> forms;  // as Use::form() spells them
  std::function<Issuer(const Use&)> check;
  std::vector<std::string_view> attributes = {};
};

using Table = std::vector<Operation>;

const Table& operations();

void add_transfers(Table& table);
void add_products(Table& table);
void add_elementwise(Table& table);
void add_reductions(Table& table);
void add_fills(Table& table);
void add_reorderings(Table& table);
void add_conversions(Table& table);

}  // namespace ascsim::isa::text::tiles
