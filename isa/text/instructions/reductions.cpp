// Reductions and expansions of rows and columns, and the partial operations.
#include "isa/machine/definition.hpp"
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/histogram.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// Each record has the result, and then the ins in their order.
template <typename Record>
Operation in_order(std::string_view name, const Signature& signature, DefinitionOf<Record> definition,
                   std::vector<std::string_view> forms) {
  return {name, std::move(forms), [&signature, definition](const Use& use) {
            const int out = use.out(), second = use.optional_in(1), third = use.optional_in(2);
            return issuer_of(use, signature, definition, [out, second, third](const Given& given) {
              const TileOperand tiles[] = {given.tile(out), given.tile(0), given.tile(second), given.tile(third)};
              return [&]<size_t... Place>(std::index_sequence<Place...>) {
                return Record{tiles[Place]...};
              }(std::make_index_sequence<count_leading_tiles<Record>()>());
            });
          }};
}

Issuer sum_columns(const Use& use) {
  const int out = use.out(), tmp = use.optional_in(1);
  const bool as_tree = use.integer("isBinary") != 0 && tmp != kAbsent;
  return issuer_of(use, signatures::tcolsum, ops::tcolsum, [=](const Given& given) {
    return ColumnReduction{given.tile(out), given.tile(0), given.tile(tmp), as_tree};
  });
}

// Older text names the upper of two bytes by isMSB.
Issuer count_bytes(const Use& use) {
  const int64_t place = use.has("byte") ? use.integer("byte") : use.has("isMSB") ? use.integer("isMSB") : 1;
  use.require(place >= 0 && place < use.bytes(0), 0, "needs a `byte` that its elements have");
  return issuer_of(use, signatures::thistogram, ops::thistogram, [place](const Given& given) {
    return ByteCount{given.tile(2), given.tile(0), given.tile(1), place};
  });
}

}  // namespace

void add_reductions(Table& table) {
#define ADD(id, ...) table.push_back(in_order(#id, signatures::id, ops::id, {__VA_ARGS__}))
  ADD(trowsum, "tt>t");
  ADD(trowmax, "tt>t");
  ADD(trowmin, "tt>t");
  ADD(trowprod, "tt>t");
  ADD(trowargmax, "tt>t");
  ADD(trowargmin, "tt>t");
  ADD(trowexpand, "t>t");
  ADD(trowexpandadd, "tt>t", "ttt>t");
  ADD(trowexpandsub, "tt>t", "ttt>t");
  ADD(trowexpandmul, "tt>t", "ttt>t");
  ADD(trowexpanddiv, "tt>t", "ttt>t");
  ADD(trowexpandmax, "tt>t", "ttt>t");
  ADD(trowexpandmin, "tt>t", "ttt>t");
  ADD(trowexpandexpdif, "tt>t", "ttt>t");
  ADD(tcolmax, "t>t");
  ADD(tcolmin, "t>t");
  ADD(tcolprod, "t>t");
  ADD(tcolexpand, "t>t");
  ADD(tcolargmax, "tt>t");
  ADD(tcolargmin, "tt>t");
  ADD(tcolexpandadd, "tt>t");
  ADD(tcolexpandsub, "tt>t");
  ADD(tcolexpandmul, "tt>t");
  ADD(tcolexpanddiv, "tt>t");
  ADD(tcolexpandmax, "tt>t");
  ADD(tcolexpandmin, "tt>t");
  ADD(tcolexpandexpdif, "tt>t");
  ADD(tpartadd, "tt>t");
  ADD(tpartmul, "tt>t");
  ADD(tpartmax, "tt>t");
  ADD(tpartmin, "tt>t");
#undef ADD
  table.push_back({"thistogram", {"tt>t"}, count_bytes, {"byte", "isMSB"}});
  table.push_back({"tcolsum", {"t>t", "tt>t"}, sum_columns, {"isBinary"}});
}

}  // namespace ascsim::isa::text::tiles
