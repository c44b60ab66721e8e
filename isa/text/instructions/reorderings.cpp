// Operations that put elements in another order: gathers, scatters, sorts, joins and the transposition.
#include "isa/text/instructions/table.hpp"
#include "isa/text/instructions/ub_moves.hpp"
#include "pto/instructions/gather.hpp"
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
  table.push_back({"tsort32", {"tt>t", "ttt>t"}, sort});
  table.push_back({"tmrgsort", {"ts>t", "ttt>tv", "tttt>tv", "ttttt>tv"}, merge, {"exhausted"}});
  table.push_back({"tconcat", {"tt>t"}, concatenate});
  table.push_back({"ttrans", {"tt>t"}, transpose});
}

}  // namespace ascsim::isa::text::tiles
