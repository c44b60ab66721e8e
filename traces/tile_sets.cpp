#include "traces/tile_sets.hpp"

#include <fmt/format.h>

#include "isa/machine/function/register_work.hpp"
#include "isa/machine/hash.hpp"

namespace ascsim::traces {

uint32_t TileSets::number_of(const models::Event& work) {
  wanted_.hash = work.id.core.index();
  wanted_.tiles.clear();
  wanted_.uses.clear();
  wanted_.listing = work.part->listing;
  const auto* vector = std::get_if<isa::VectorWork>(&work.part->work);
  wanted_.account = vector != nullptr && vector->registers ? std::string_view(vector->registers->account) : "";
  for (const isa::TileOperand& tile : work.part->tiles) {
    wanted_.tiles.push_back({tile.space, tile.type, tile.address, tile.valid_rows, tile.valid_cols});
    wanted_.hash = isa::hash_of(wanted_.hash, tile.address, tile.valid_rows, tile.valid_cols);
  }
  for (const isa::Region& region : work.footprint) {
    if (region.space == isa::Space::Gm || region.space == isa::Space::Results || region.empty()) continue;
    const models::CoreId owner{work.id.core.ai_core,
                               region.owner == isa::Owner::Issuer ? work.id.core.part : static_cast<int>(region.owner)};
    const auto [first, end] = region.extent();
    if (region.access != isa::Access::Write) wanted_.uses.push_back({owner, region.space, false, first, end});
    if (region.access != isa::Access::Read) wanted_.uses.push_back({owner, region.space, true, first, end});
    wanted_.hash = isa::hash_of(wanted_.hash, first, end);
  }
  if (const auto found = known_.find(&wanted_); found != known_.end()) return (*found)->number;
  wanted_.number = static_cast<uint32_t>(sets_.size()) + 1;
  known_.insert(&sets_.emplace_back(wanted_));
  return wanted_.number;
}

TileSet TileSets::describe(uint32_t number) const {
  const Set& set = sets_[number - 1];
  TileSet described{.uses = set.uses, .machine = set.account.empty() ? isa::spell(set.listing) : set.account};
  for (const Tile& tile : set.tiles) {
    described.tiles.push_back(fmt::format("{} byte {}: {}x{} {}", name_of(tile.space), tile.address, tile.rows,
                                          tile.cols, name_of(tile.type)));
  }
  return described;
}

}  // namespace ascsim::traces
