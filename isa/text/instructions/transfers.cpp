// Loads, stores, moves between buffers, and printing.
#include "isa/text/instructions/copies.hpp"
#include "isa/text/instructions/cube_moves.hpp"
#include "pto/instructions/print.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Issuer store_tile(const Use& use) {
  return use.tile(0).space == Space::L0c ? store_accumulator(use) : store_plain_tile(use);
}

Issuer print(const Use& use) {
  const auto record = [is_tile = use.type(0).is_tile()](Values values, Site site) {
    return is_tile ? Print{.tile = values[0].tile, .site = site}
                   : Print{.global = values[0].global, .has_global = true, .site = site};
  };
  use.require_accepted(refusal_of(signatures::tprint, record(use.static_values(), {}), use.architecture()));
  return [record](Values values, Site site) { issue_print(record(values, site)); };
}

}  // namespace

void add_transfers(Table& table) {
  add_copies(table);
  table.push_back({"tstore", {"t>g", "ts>g"}, store_tile, {"layout", "stPhase", "atomicType", "reluPreMode"}});
  table.push_back({"tstore_fp", {"tt>g"}, store_tile, {"layout"}});
  add_moves(table);
  table.push_back({"tprint", {"t>", "g>"}, print});
}

}  // namespace ascsim::isa::text::tiles
