#include "traces/tile_sets.hpp"

#include <fmt/format.h>

#include "isa/definition.hpp"

namespace ascsim::traces {

uint32_t TileSets::number_of(const models::Event& work) {
  uint64_t hash = work.id.core.index();
  const auto mix = [&](int64_t word) { hash = (hash + static_cast<uint64_t>(word)) * 0x100000001b3U; };
  wanted_.tiles.clear();
  wanted_.uses.clear();
  for (const isa::TileOperand& tile : work.instruction->tiles) {
    if (tile.rows == 0) continue;
    wanted_.tiles.push_back({tile.space, tile.type, tile.address, tile.valid_rows, tile.valid_cols});
    for (const int64_t word : {int64_t{tile.address}, int64_t{tile.valid_rows}, int64_t{tile.valid_cols}}) mix(word);
  }
  for (const isa::Region& region : work.plan->footprint) {
    if (region.space == isa::Space::Gm || region.empty()) continue;
    const models::CoreId owner{work.id.core.ai_core,
                               region.owner == isa::Owner::Issuer ? work.id.core.part : static_cast<int>(region.owner)};
    const auto [first, end] = region.extent();
    if (region.access != isa::Access::Write) wanted_.uses.push_back({owner, region.space, false, first, end});
    if (region.access != isa::Access::Read) wanted_.uses.push_back({owner, region.space, true, first, end});
    mix(first);
    mix(end);
  }
  wanted_.number = static_cast<uint32_t>(sets_.size()) + 1;
  const auto is_wanted = [&](const Set& set) { return set.tiles == wanted_.tiles && set.uses == wanted_.uses; };
  return sets_.find_or_add(hash, is_wanted, [&] { return wanted_; }).first.number;
}

TileSet TileSets::describe(uint32_t number) const {
  const Set& set = sets_[number - 1];
  TileSet described{.uses = set.uses};
  for (const Tile& tile : set.tiles) {
    described.tiles.push_back(
        fmt::format("{} {:#x}: {}x{} {}", name_of(tile.space), tile.address, tile.rows, tile.cols, name_of(tile.type)));
  }
  return described;
}

}  // namespace ascsim::traces
