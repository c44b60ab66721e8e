#include "sim/values/global_stores.hpp"

#include <algorithm>

#include "isa/machine/hash.hpp"

namespace ascsim::sim {

// The next launch's texts may lie where this one's did.
void GlobalStores::on_launch_begin() {
  passes_ = {};
  kind_by_hash_.clear();
}

bool GlobalStores::looks_at(const Operation& operation) {
  if (!operation.part->reaches_global_memory || !operation.part->has_result) return false;
  const models::Event& event = operation.event;
  std::optional<int64_t> pass;
  for (isa::Region region : operation.footprint()) {
    if (region.space != isa::Space::Gm || region.access == isa::Access::Read || region.empty()) continue;
    if (!pass) pass = passes_.pass_of(operation);
    const int64_t address = std::exchange(region.base, 0);
    const uint64_t shape = region.hash_of_bytes();
    const auto [kind, is_new] =
        kind_by_hash_.try_emplace(isa::hash_of(shape, reinterpret_cast<uintptr_t>(operation.instruction->label)),
                                  static_cast<uint32_t>(kinds_.size()));
    if (is_new) kinds_.push_back({region, std::string(event.name), {event.site.file, event.site.line}});
    stores_[isa::hash_of(shape, address)] = {
        address,
        {++serial_, kind->second, static_cast<int32_t>(event.block), static_cast<int32_t>(*pass),
         static_cast<uint16_t>(lane_of(event.id.core, event.id.pipe))}};
  }
  return false;
}

std::vector<GlobalStores::Store> GlobalStores::within(isa::Region::Extent extent) const {
  std::vector<std::pair<int64_t, Entry>> entries;
  for (const auto& [hash, store] : stores_) {
    if (extent.first <= store.first && store.first < extent.end) entries.push_back(store);
  }
  std::ranges::sort(entries, {}, [](const auto& store) { return store.second.serial; });
  std::vector<Store> stores;
  stores.reserve(entries.size());
  for (const auto& [address, entry] : entries) {
    const Kind& kind = kinds_[entry.kind];
    stores.push_back({kind.region, kind.op, &kind.where, models::core_of_lane(entry.lane), entry.block, entry.pass});
    stores.back().region.base = address;
  }
  return stores;
}

}  // namespace ascsim::sim
