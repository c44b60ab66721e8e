// Element-wise arithmetic, comparisons and selections.
#include "pto/instructions/elementwise.hpp"
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/select.hpp"

namespace ascsim::isa::text::tiles {
namespace {

struct Arithmetic {
  std::string_view name;
  const Definition* definition;
  std::string_view form;
  Elements elements;
  bool has_tmp = false;  // as the last of the ins
};

constexpr Set kDividedOnA5 = kReals | kInt16 | kInt32 | kInt64;
constexpr Elements kProducts{kCommon, kAll & ~kInt8}, kBits{kIntegers | kF16, kUpTo32};
constexpr Elements kQuotients{kCommon, kDividedOnA5}, kRemainders{kF32 | kOf<int32_t>, kDividedOnA5};
constexpr Elements kModuli{kF32, kDividedOnA5 & ~kInt64};
constexpr Elements kShifts{kIntegers, kIntegers | kInt64}, kScalarShifts{kInt16 | kInt32, kIntegers | kInt64};

constexpr Arithmetic kArithmetic[] = {
    {"tmul", &ops::tmul, "tt>t", kProducts},
    {"tdiv", &ops::tdiv, "tt>t", {kReals, kDividedOnA5}},
    {"tmax", &ops::tmax, "tt>t", kSummable},
    {"tmin", &ops::tmin, "tt>t", kSummable},
    {"tand", &ops::tand, "tt>t", kBits},
    {"tor", &ops::tor, "tt>t", kBits},
    {"tshl", &ops::tshl, "tt>t", kShifts},
    {"tshr", &ops::tshr, "tt>t", kShifts},
    {"tfmod", &ops::tfmod, "tt>t", kModuli},
    {"txor", &ops::txor, "ttt>t", {kIntegers}, true},
    {"trem", &ops::trem, "ttt>t", kRemainders, true},
    {"tprelu", &ops::tprelu, "ttt>t", {kReals}, true},
    {"tadds", &ops::tadds, "ts>t", kSummable},
    {"tsubs", &ops::tsubs, "ts>t", kSummable},
    {"tmuls", &ops::tmuls, "ts>t", kProducts},
    {"tmaxs", &ops::tmaxs, "ts>t", kSummable},
    {"tmins", &ops::tmins, "ts>t", kSummable},
    {"tands", &ops::tands, "ts>t", kBits},
    {"tors", &ops::tors, "ts>t", kBits},
    {"tshls", &ops::tshls, "ts>t", kScalarShifts},
    {"tshrs", &ops::tshrs, "ts>t", kScalarShifts},
    {"tlrelu", &ops::tlrelu, "ts>t", {kReals}},
    {"tfmods", &ops::tfmods, "ts>t", kModuli},
    {"txors", &ops::txors, "tst>t", {kIntegers, kUpTo32}, true},
    {"trems", &ops::trems, "tst>t", kRemainders, true},
    {"tabs", &ops::tabs, "t>t", {kReals, kCommon | kOf<int8_t>}},
    {"trelu", &ops::trelu, "t>t", {kReals | kOf<int32_t>}},
    {"tneg", &ops::tneg, "t>t", kProducts},
    {"tnot", &ops::tnot, "t>t", {kIntegers}},
    {"texp", &ops::texp, "t>t", {kReals}},
    {"tlog", &ops::tlog, "t>t", {kReals}},
    {"tsqrt", &ops::tsqrt, "t>t", {kReals}},
};

struct Sources {
  int a = 0;
  int b = kAbsent;
  int scalar = kAbsent;
  int tmp = kAbsent;
};

bool is_whole_column(const TileOperand& tile) {
  return tile.space == Space::Ub && tile.layout == Layout::Dn && tile.cols == 1 && tile.valid_cols == 1 &&
         tile.valid_rows == tile.rows;
}

// A whole single column lies in UB just as a row does, and most forms with a scalar take it as one.
void issue_columns_as_rows(const Definition& definition, Operands& operands, Site site) {
  for (TileOperand& tile : std::span(operands.tiles, 2)) {
    if (tile.layout != Layout::Dn) continue;
    tile = {.type = tile.type,
            .static_rows = true,
            .static_cols = true,
            .rows = 1,
            .cols = tile.rows,
            .valid_rows = tile.valid_cols,
            .valid_cols = tile.valid_rows,
            .address = tile.address};
  }
  issue(definition, operands, site);
}

Recipe compute(const Use& use, const Definition& definition, Elements elements, Sources from,
               bool takes_columns = false) {
  const int dst = use.out();
  Recipe recipe{&definition, {dst, from.a, from.b, from.tmp}, kAbsent, from.scalar, from.a};
  for (const int number : {dst, from.a}) {
    if (takes_columns && is_whole_column(use.tile(number))) {
      recipe.finish = [&definition](Operands& operands, Values, Site site) {
        issue_columns_as_rows(definition, operands, site);
      };
    } else {
      use.require_plain({number});
    }
  }
  use.require_plain({from.b});
  use.require_vec(from.tmp);
  use.require_elements(dst, elements);
  use.require_same_elements({dst, from.a, from.b});
  return recipe;
}

Recipe arithmetic(const Use& use, const Arithmetic& row) {
  const auto is = [&](const Definition& definition) { return row.definition == &definition; };
  Sources from{.tmp = row.has_tmp ? use.out() - 1 : kAbsent};
  if (row.form[1] == 't') from.b = 1;
  if (row.form[1] == 's') from.scalar = 1;
  if (!use.is_a5() && (is(ops::txor) || is(ops::txors))) use.require_same_elements({use.out(), from.tmp});
  if (is(ops::tprelu)) use.require_elements(from.tmp, {kInt8, kAny});
  return compute(use, *row.definition, row.elements, from, row.form == "ts>t" && !is(ops::tfmods));
}

Recipe divide_with_scalar(const Use& use) {
  const bool scalar_first = use.form()[0] == 's';
  Recipe recipe = compute(use, ops::tdivs, kQuotients, {.a = scalar_first ? 1 : 0, .scalar = scalar_first ? 0 : 1});
  recipe.fixed.settings = Settings::of(ElementwiseSettings{.scalar_first = scalar_first});
  return recipe;
}

Recipe reciprocal(const Use& use) {
  Recipe recipe = compute(use, ops::trecip, kQuotients, {});
  recipe.fixed.scalar_bits = use.holds(0, kF32) ? bits_of(1.0F) : use.holds(0, kF16) ? bits_of(half(1)) : 1;
  recipe.fixed.settings = Settings::of(ElementwiseSettings{.scalar_first = true});
  return recipe;
}

Recipe reciprocal_root(const Use& use) { return compute(use, ops::trsqrt, {kReals}, {.tmp = use.optional_in(1)}); }

Recipe add_scaled(const Use& use) {
  use.require_plain({0, 2});
  use.require_elements(2, {kReals});
  use.require_elements(0, {kF16 | set_of(use.element(2))});
  return {.definition = &ops::taxpy, .tiles = {2, 0}, .scalar = 1, .scalar_like = 0};
}

Recipe compare(const Use& use) {
  const bool with_scalar = use.form()[1] == 's';
  const int b = with_scalar ? kAbsent : 1;
  use.require_plain({0, b, 2});
  use.require_elements(0, {with_scalar ? kCommon | kInt16 : kReals | kOf<int32_t>, kAll});
  use.require_same_elements({0, b});
  const auto mode = static_cast<pto::CmpMode>(use.choice("cmpMode", {"eq", "ne", "lt", "le", "gt", "ge"}));
  return {.definition = with_scalar ? &ops::tcmps : &ops::tcmp,
          .tiles = {2, 0, b},
          .scalar = with_scalar ? 1 : kAbsent,
          .scalar_like = 0,
          .fixed = Operands{.settings = Settings::of(mode)}};
}

Recipe select_tiles(const Use& use) {
  use.require_plain({0, 1, 2, 4});
  use.require_vec(3);
  use.require_elements(4, {kUpTo32 & ~kInt8, kAny});
  use.require_same_elements({4, 1, 2});
  for (const int source : {1, 2}) {
    use.require(use.tile(source).rows == use.tile(4).rows && use.tile(source).cols == use.tile(4).cols, source,
                "needs sources of the result's shape");
  }
  return {&ops::tsel, {4, 1, 2, 3, 0}};
}

Recipe select_scalar(const Use& use) {
  use.require_plain({0, 1, 4});
  use.require_vec(2);
  use.require_elements(4, {kUpTo32 & ~kInt8, kAll & ~kBF16});
  use.require_same_elements({4, 1});
  return {.definition = &ops::tsels, .tiles = {4, 1, kAbsent, 2, 0}, .scalar = 3, .scalar_like = 1};
}

Operation of_tiles(std::string_view name, const Signature& signature, DefinitionOf<Elementwise> definition) {
  return {name, {"tt>t"}, [&signature, definition](const Use& use) {
            return issuer_of(use, signature, definition, [](const Given& given) {
              return Elementwise{.dst = given.tile(2), .a = given.tile(0), .b = given.tile(1)};
            });
          }};
}

}  // namespace

void add_elementwise(Table& table) {
  table.push_back(of_tiles("tadd", signatures::tadd, ops::tadd));
  table.push_back(of_tiles("tsub", signatures::tsub, ops::tsub));
  for (const Arithmetic& row : kArithmetic) {
    table.push_back({row.name, {row.form}, [&row](const Use& use) { return arithmetic(use, row); }});
  }
  table.push_back({"tdivs", {"ts>t", "st>t"}, divide_with_scalar});
  table.push_back({"trecip", {"t>t"}, reciprocal});
  table.push_back({"trsqrt", {"t>t", "tt>t"}, reciprocal_root});
  table.push_back({"taxpy", {"ts>t"}, add_scaled});
  table.push_back({"tcmp", {"tt>t"}, compare, {"cmpMode"}});
  table.push_back({"tcmps", {"ts>t"}, compare, {"cmpMode"}});
  table.push_back({"tsel", {"tttt>t"}, select_tiles});
  table.push_back({"tsels", {"ttts>t"}, select_scalar});
}

}  // namespace ascsim::isa::text::tiles
