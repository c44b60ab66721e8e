// The cube's matrix products.
#include "isa/text/instructions/scaled.hpp"
#include "pto/instructions/matmul.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Issuer multiply(const Use& use, const Signature& signature, DefinitionOf<TileProduct> definition, int a, int bias) {
  const int c = use.out();
  // The cube accumulates in place, so an accumulator among the ins only restates the result.
  const int restated = a == 0 ? kAbsent : 0;
  use.require(restated == kAbsent || use.tile(restated).space == Space::L0c, restated, "adds to an acc tile");
  use.require_same_elements({c, restated});
  return issuer_of(use, signature, definition, [=, phase = use.phase("accPhase")](const Given& given) {
    return TileProduct{given.tile(c), given.tile(a), given.tile(a + 1), given.tile(bias), phase};
  });
}

}  // namespace

void add_products(Table& table) {
  const auto add = [&](std::string_view name, std::string_view form, const Signature& signature,
                       const DefinitionOf<TileProduct>& definition, int a, int bias) {
    table.push_back(
        {name,
         {form},
         [&signature, &definition, a, bias](const Use& use) { return multiply(use, signature, definition, a, bias); },
         {"accPhase"}});
  };
  add("tmatmul", "tt>t", signatures::tmatmul, ops::tmatmul, 0, kAbsent);
  add("tmatmul.acc", "ttt>t", signatures::tmatmul_acc, ops::tmatmul_acc, 1, kAbsent);
  add("tmatmul.bias", "ttt>t", signatures::tmatmul_bias, ops::tmatmul_bias, 0, 2);
  add("tgemv", "tt>t", signatures::tgemv, ops::tgemv, 0, kAbsent);
  add("tgemv.acc", "ttt>t", signatures::tgemv_acc, ops::tgemv_acc, 1, kAbsent);
  add("tgemv.bias", "ttt>t", signatures::tgemv_bias, ops::tgemv_bias, 0, 2);
  add_scaled(table);
}

}  // namespace ascsim::isa::text::tiles
