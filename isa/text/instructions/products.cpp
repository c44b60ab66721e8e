// The cube's matrix products.
#include "ascsim/core.hpp"
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/matmul.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Recipe multiply(const Use& use, const Definition& definition, int a, int bias) {
  const int b = a + 1, c = use.out();
  use.require(use.tile(a).space == Space::L0a, a, "needs a left tile");
  use.require(use.tile(b).space == Space::L0b, b, "needs a right tile");
  use.require(use.tile(c).space == Space::L0c, c, "writes an acc tile");
  constexpr Set kOnBoth = kReals | kBF16 | kOf<int8_t>;
  use.require_elements(a, {kOnBoth, kOnBoth | kFloat8 | set_of(DType::HiF8)});
  use.require_elements(b, {use.holds(a, kFloat8) ? kFloat8 : set_of(use.element(a))});
  use.require_elements(c, {use.holds(a, kInt8) ? kOf<int32_t> : kF32});
  use.require(bias == kAbsent || (use.tile(bias).space == Space::Bias && use.tile(bias).rows == 1), bias,
              "needs a bias tile of one row");
  // The cube accumulates in place, so an accumulator among the ins only restates the result.
  const int restated = a == 0 ? kAbsent : 0;
  use.require(restated == kAbsent || use.tile(restated).space == Space::L0c, restated, "adds to an acc tile");
  use.require_same_elements({c, bias, restated});
  return {.tiles = {c, a, b, bias}, .finish = [&definition](Operands& operands, Values, Site site) {
            operands.rounding = core_registers.cube.hf32;
            issue(definition, operands, site);
          }};
}

}  // namespace

void add_products(Table& table) {
  const auto add = [&](std::string_view name, std::string_view form, const Definition& definition, int a, int bias) {
    table.push_back(
        {name, {form}, [&definition, a, bias](const Use& use) { return multiply(use, definition, a, bias); }});
  };
  add("tmatmul", "tt>t", ops::tmatmul, 0, kAbsent);
  add("tmatmul.acc", "ttt>t", ops::tmatmul_acc, 1, kAbsent);
  add("tmatmul.bias", "ttt>t", ops::tmatmul_bias, 0, 2);
  add("tgemv", "tt>t", ops::tgemv, 0, kAbsent);
  add("tgemv.acc", "ttt>t", ops::tgemv_acc, 1, kAbsent);
  add("tgemv.bias", "ttt>t", ops::tgemv_bias, 0, 2);
}

}  // namespace ascsim::isa::text::tiles
