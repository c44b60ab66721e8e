// The table of tile operations, and the recipe by which a checked use becomes an Instruction.
#pragma once

#include "ascsim/call.hpp"
#include "isa/text/instructions/use.hpp"

namespace ascsim::isa::text::tiles {

using Values = std::span<const Value>;

// Which operand goes where in the record.
struct Recipe {
  const Definition* definition = nullptr;
  std::vector<int> tiles = {};  // in the wrapper's order
  int global = kAbsent;
  int scalar = kAbsent;
  int scalar_like = kAbsent;  // the tile to whose element type the scalar is converted
  int row = kAbsent;          // of a window's origin; its column is the next operand
  Operands fixed = {};        // what the types and attributes settle
  // Completes the record and issues it, where one plain issue of `definition` will not do.
  std::function<void(Operands& operands, Values values, Site site)> finish = nullptr;
};

struct Operation {
  std::string_view name;                // without "pto."
  std::vector<std::string_view> forms;  // as Use::form() spells them
  std::function<Recipe(const Use&)> check;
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
