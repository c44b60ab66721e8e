// Operations that write constants, padding and sequences.
#include "isa/pto/tile_geometry.hpp"
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/fill.hpp"
#include "pto/instructions/sequence.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Recipe fill(const Use& use) {
  if (use.tile(1).space != Space::L1) use.require_unboxed({1});
  use.require_elements(1, kRepeatable);
  return {.definition = &ops::texpands, .tiles = {1}, .scalar = 0, .scalar_like = 1};
}

Recipe pad_in_l1(const Use& use) {
  use.require(use.tile(1).layout == Layout::Nz && use.type(1).pad <= 1, 1, "pads a mat tile in NZ, with zeros only");
  use.require(spell(use.type(0)) == spell(use.type(1)), 0, "needs mat tiles of one type");
  return {.tiles = {1, 0}, .finish = [](Operands& operands, Values, Site site) {
            issue_on_cube_only(ops::tfillpad, operands, Call{site});
          }};
}

Recipe pad(const Use& use, const Definition& definition) {
  const TileOperand &src = use.tile(0), &dst = use.tile(1);
  if (dst.space == Space::L1 && &definition == &ops::tfillpad) return pad_in_l1(use);
  use.require_plain({0, 1});
  use.require_elements(1, {kAny & ~kInt64});
  use.require_same_size(0, 1);
  use.require(dst.has_pad, 1, "needs a result with a pad value");
  if (&definition == &ops::tfillpad_expand) {
    use.require(dst.rows >= src.rows && dst.cols >= src.cols, 1, "needs a result at least as large as its source");
  } else {
    use.require(dst.rows == src.rows && dst.cols == src.cols, 1,
                "needs tiles of one shape, unlike pto.tfillpad_expand");
  }
  return {&definition, {1, 0}};
}

Recipe triangle(const Use& use) {
  use.require(use.type(0).is_integer(), 0, "needs an integer as its diagonal");
  use.require_plain({1});
  use.require_elements(1, {kCommon | kInt16 | kInt32, kAll});
  return {.tiles = {1},
          .fixed = Operands{.upper = use.integer("upperOrLower") != 0},
          .finish = [](Operands& operands, Values values, Site site) {
            operands.col = static_cast<int32_t>(values[0].integer);
            issue(ops::ttri, operands, site);
          }};
}

Recipe count(const Use& use) {
  use.require_plain({1});
  use.require(use.tile(1).rows == 1, 1, "writes a tile of one row");
  use.require_elements(1, {kInt16 | kInt32 | kReals, kInt16 | kInt32});
  return {.definition = &ops::tci,
          .tiles = {1},
          .scalar = 0,
          .scalar_like = 1,
          .fixed = Operands{.settings = Settings::of(Counting{use.integer("descending") != 0})}};
}

}  // namespace

void add_fills(Table& table) {
  table.push_back({"texpands", {"s>t"}, fill});
  table.push_back({"tfillpad", {"t>t"}, [](const Use& use) { return pad(use, ops::tfillpad); }});
  table.push_back({"tfillpad_expand", {"t>t"}, [](const Use& use) { return pad(use, ops::tfillpad_expand); }});
  table.push_back({"tfillpad_inplace", {"t>t"}, [](const Use& use) { return pad(use, ops::tfillpad_inplace); }});
  table.push_back({"ttri", {"s>t"}, triangle, {"upperOrLower"}});
  table.push_back({"tci", {"s>t"}, count, {"descending"}});
}

}  // namespace ascsim::isa::text::tiles
