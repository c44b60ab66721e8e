// Operations that put elements in another order: gathers, scatters, sorts, joins and the transposition.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/concat.hpp"
#include "pto/instructions/gather.hpp"
#include "pto/instructions/gather_global.hpp"
#include "pto/instructions/sort.hpp"
#include "pto/instructions/transpose.hpp"

namespace ascsim::isa::text::tiles {
namespace {

constexpr Elements kGatherable{kUpTo32 & ~kInt8, kAny};

// For the instructions that take several steps, which depend on the chip.
auto in_steps(const Use& use, void (*issue_steps)(const Operands&, Architecture, const Call&)) {
  return [issue_steps, target = use.architecture()](Operands& operands, Values, Site site) {
    issue_steps(operands, target, Call{site});
  };
}

Recipe gather_by_pattern(const Use& use) {
  use.require(use.has("maskPattern"), 0, "needs a maskPattern, or indices");
  const int mask = use.choice("maskPattern", {"P0101", "P1010", "P0001", "P0010", "P0100", "P1000", "P1111"}) + 1;
  use.require_plain({0, 1});
  use.require_elements(1, kGatherable);
  use.require_same_size(0, 1);
  return {.definition = &ops::tgather_pattern,
          .tiles = {1, 0},
          .fixed = Operands{.settings = Settings::of(pattern_of(static_cast<pto::MaskPattern>(mask), false))}};
}

Recipe gather(const Use& use) {
  use.require(use.form() != "tst>tt", 1,
              "by a comparison is refused: the dialect gives a scalar where TGATHER takes a tile of thresholds");
  if (use.form() == "t>t") return gather_by_pattern(use);
  use.require(!use.has("maskPattern"), 1, "takes a maskPattern or indices, not both");
  use.require_plain({1, 3});
  use.require_vec(0);
  use.require_vec(2);
  use.require_elements(3, kGatherable);
  use.require_same_elements({3, 0});
  use.require_elements(1, {kInt32, use.bytes(3) <= 2 ? kInt16 | kInt32 : kInt32});
  if (!use.is_a5()) use.require_same_elements({1, 2});
  return {&ops::tgather, {3, 0, 1, 2}};
}

Recipe gather_blocks(const Use& use) {
  use.require_vec(0);
  use.require_plain({1, 2});
  use.require_elements(1, {kInt32});
  use.require_elements(2, {kAny & ~kInt64});
  return {&ops::tgather_blocks, {2, 0, 1}};
}

Recipe scatter(const Use& use) {
  use.require_plain({0, 1, 2});
  use.require_elements(2, {kUpTo32, kAll});
  use.require_same_elements({2, 0});
  use.require_elements(1, {use.bytes(2) <= 2 ? kInt16 : kInt32});
  return {.tiles = {2, 0, 1},
          .finish = in_steps(use, [](const Operands& operands, Architecture target, const Call& call) {
            issue_scatter(ops::tscatter, operands, target, call);
          })};
}

// The dialect names no Coalesce mode: indices of the tile's own shape pick elements, and others pick rows.
Recipe access_table(const Use& use, int data, int table, TableAccess access,
                    void (*issue_steps)(const Operands&, Architecture, const Call&)) {
  constexpr int kIndices = 1;
  const TileOperand &values = use.tile(data), &indices = use.tile(kIndices);
  use.require_elements(data, {kUpTo32, kUpTo32 | kFloat8 | set_of(DType::HiF8)});
  use.require_same_elements({data, table});
  use.require_elements(kIndices, {kInt32});
  use.is_a5() ? use.require_unboxed({data, kIndices}) : use.require_plain({data, kIndices});
  const auto agree = [](int a, int b) { return a == kDynamic || b == kDynamic || a == b; };
  access.by_rows = indices.rows != values.rows || indices.cols != values.cols ||
                   !agree(indices.valid_rows, values.valid_rows) || !agree(indices.valid_cols, values.valid_cols);
  use.require(!access.by_rows || (agree(indices.valid_rows, 1) && agree(indices.valid_cols, values.valid_rows)) ||
                  (use.is_a5() && agree(indices.valid_cols, 1) && agree(indices.valid_rows, values.valid_rows)),
              kIndices, "needs an index for each element, or a row (on A5 also a column) with one for each row");
  return {.tiles = {data, kIndices},
          .global = table,
          .fixed = Operands{.settings = Settings::of(access)},
          .finish = [steps = in_steps(use, issue_steps), at = use.argument(table).position](Operands& operands,
                                                                                            Values given, Site site) {
            if (operands.global.layout != Layout::Nd) throw TextError(at, "a table must be a view in the nd layout");
            steps(operands, given, site);
          }};
}

Recipe gather_from_table(const Use& use) {
  const auto beyond = static_cast<pto::GatherOOB>(use.choice("gatherOob", {"undefined", "clamp", "wrap", "zero"}));
  return access_table(use, 2, 0, {.beyond = beyond_of(beyond)}, issue_table_gather);
}

Recipe scatter_to_table(const Use& use) {
  using enum pto::ScatterAtomicOp;
  const auto beyond = static_cast<pto::ScatterOOB>(use.choice("scatterOob", {"undefined", "skip", "clamp", "wrap"}));
  const auto update = static_cast<pto::ScatterAtomicOp>(use.choice("scatterAtomicOp", {"none", "add", "max", "min"}));
  if (update == Add) use.require_elements(0, {kCommon | kBF16 | kOf<int8_t>, kReals | kBF16 | kInt32});
  if (update > Add) use.require_elements(0, {0, kF32 | kInt32});
  return access_table(use, 0, 2, {.beyond = beyond_of(beyond), .update = update, .last_wins = update == None},
                      issue_table_scatter);
}

Recipe sort(const Use& use) {
  use.require_plain({0, 1, use.out()});
  use.require_vec(use.optional_in(2));
  use.require_elements(0, {kReals});
  use.require_same_elements({0, use.out()});
  use.require_elements(1, {kInt32});
  return {&ops::tsort32, {use.out(), 0, 1, use.optional_in(2)}};
}

Recipe merge(const Use& use) {
  const int dst = use.out();
  use.require_elements(dst, {kReals});
  for (int number = 0; number <= dst; ++number) {
    if (!use.type(number).is_tile()) continue;
    use.require_plain({number});
    use.require(use.tile(number).rows == 1, number, "takes tiles of one row");
    use.require_same_elements({dst, number});
  }
  if (use.form() == "ts>t") {
    use.require(use.type(1).is_integer(), 1, "needs an integer as the length of a run");
    return {.tiles = {dst, 0}, .finish = [](Operands& operands, Values values, Site site) {
              operands.settings = Settings::of(Merge{.run_elements = static_cast<uint32_t>(values[1].integer)});
              issue(ops::tmrgsort_runs, operands, site);
            }};
  }
  static pto::MrgSortExecutedNumList unread_counts;  // no supported operation reads a vector
  Recipe recipe{.tiles = {dst, dst - 1},
                .fixed = Operands{.scalar_result = &unread_counts,
                                  .settings = Settings::of(Merge{.until_exhausted = use.integer("exhausted") != 0})},
                .finish = [](Operands& operands, Values, Site site) { issue_merge(operands, Call{site}); }};
  for (int list = 0; list < dst - 1; ++list) recipe.tiles.push_back(list);
  return recipe;
}

Recipe join(const Use& use) {
  use.require_plain({0, 1, 2});
  use.require_elements(2, {kUpTo32});
  use.require_same_elements({2, 0, 1});
  return {&ops::tconcat, {2, 0, 1}};
}

Recipe transpose(const Use& use) {
  use.require_plain({0, 2});
  use.require_vec(1);
  use.require_elements(0, {kAny & ~kInt64});
  use.require_same_size(2, 0);
  return {.tiles = {2, 0, 1}, .finish = in_steps(use, issue_transpose)};
}

}  // namespace

void add_reorderings(Table& table) {
  table.push_back({"tgather", {"t>t", "ttt>t", "tst>tt"}, gather, {"maskPattern", "cmpMode", "offset"}});
  table.push_back({"tgatherb", {"tt>t"}, gather_blocks});
  table.push_back({"tscatter", {"tt>t"}, scatter});
  table.push_back({"mgather", {"gt>t"}, gather_from_table, {"gatherOob"}});
  table.push_back({"mscatter", {"tt>g"}, scatter_to_table, {"scatterAtomicOp", "scatterOob"}});
  table.push_back({"tsort32", {"tt>t", "ttt>t"}, sort});
  table.push_back({"tmrgsort", {"ts>t", "ttt>tv", "tttt>tv", "ttttt>tv"}, merge, {"exhausted"}});
  table.push_back({"tconcat", {"tt>t"}, join});
  table.push_back({"ttrans", {"tt>t"}, transpose});
}

}  // namespace ascsim::isa::text::tiles
