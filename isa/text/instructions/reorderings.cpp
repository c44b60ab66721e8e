// Operations that put elements in another order: gathers, scatters, sorts, joins and the transposition.
#include "isa/text/instructions/table.hpp"
#include "isa/text/instructions/ub_moves.hpp"
#include "pto/instructions/gather.hpp"
#include "pto/instructions/sort.hpp"
#include "pto/instructions/transpose.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Issuer gather_by_pattern(const Use& use) {
  use.require(use.has("maskPattern"), 0, "needs a maskPattern, or indices");
  const int mask = use.choice("maskPattern", {"P0101", "P1010", "P0001", "P0010", "P0100", "P1000", "P1111"}) + 1;
  return issuer_of(use, signatures::tgather_pattern, ops::tgather_pattern, [mask](const Given& given) {
    return PatternGather{given.tile(1), given.tile(0), {static_cast<pto::MaskPattern>(mask)}};
  });
}

Issuer gather(const Use& use) {
  use.require(use.form() != "tst>tt", 1,
              "by a comparison is refused: the dialect gives a scalar where TGATHER takes a tile of thresholds");
  if (use.form() == "t>t") return gather_by_pattern(use);
  use.require(!use.has("maskPattern"), 1, "takes a maskPattern or indices, not both");
  return issuer_of(use, signatures::tgather, ops::tgather, [](const Given& given) {
    return IndexGather{given.tile(3), given.tile(0), given.tile(1), given.tile(2)};
  });
}

// For a record of the result and the two ins.
template <typename Record>
auto of_three_tiles(const Signature& signature, DefinitionOf<Record> definition) {
  return [&signature, definition](const Use& use) {
    return issuer_of(use, signature, definition, [](const Given& given) {
      return Record{given.tile(2), given.tile(0), given.tile(1)};
    });
  };
}

Issuer sort(const Use& use) {
  const auto make = [dst = use.out(), tmp = use.optional_in(2)](const Given& given) {
    TileSort call{given.tile(dst), given.tile(0), given.tile(1), given.tile(tmp)};
    if (call.indices.type == DType::I32) call.indices.type = DType::U32;  // the dialect's i32 has no sign
    return call;
  };
  return issuer_of(use, signatures::tsort32, ops::tsort32, make);
}

Issuer merge(const Use& use) {
  const int dst = use.out();
  if (use.form() == "ts>t") {
    use.require(use.type(1).is_integer(), 1, "needs an integer as the length of a run");
    return issuer_of(use, signatures::tmrgsort_runs, ops::tmrgsort_runs, [dst](const Given& given) {
      return RunMerge{given.tile(dst), given.tile(0), static_cast<uint32_t>(given.integer(1))};
    });
  }
  // No supported operation reads the vector of counts.
  return issuer_of(use, signatures::tmrgsort, ops::tmrgsort,
                   [dst, stops = use.integer("exhausted") != 0](const Given& given) {
                     TileMerge call{.dst = given.tile(dst), .tmp = given.tile(dst - 1), .until_exhausted = stops};
                     for (int list = 0; list < dst - 1; ++list) call.lists[list] = given.tile(list);
                     return call;
                   });
}

}  // namespace

void add_reorderings(Table& table) {
  table.push_back({"tgather", {"t>t", "ttt>t", "tst>tt"}, gather, {"maskPattern", "cmpMode", "offset"}});
  table.push_back({"tgatherb", {"tt>t"}, of_three_tiles(signatures::tgatherb, ops::tgatherb)});
  table.push_back({"tscatter", {"tt>t"}, of_three_tiles(signatures::tscatter, ops::tscatter)});
  table.push_back({"tsort32", {"tt>t", "ttt>t"}, sort});
  table.push_back({"tmrgsort", {"ts>t", "ttt>tv", "tttt>tv", "ttttt>tv"}, merge, {"exhausted"}});
  table.push_back({"tconcat", {"tt>t"}, concatenate});
  table.push_back({"ttrans", {"tt>t"}, of_three_tiles(signatures::ttrans, ops::ttrans)});
}

}  // namespace ascsim::isa::text::tiles
