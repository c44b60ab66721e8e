#include "sim/checks/memory/garbage_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/checks/memory/byte_ranges.hpp"

namespace ascsim::sim {
namespace {

std::string fix_for(const GarbageSource& source) {
  if (source.is_scratch) {
    return fmt::format(
        "keep tiles out of bytes {} to {} of UB, or give the instruction a tmp tile that is large enough",
        source.bytes.base, source.bytes.extent().end);
  }
  switch (source.bytes.space) {
    case isa::Space::Gm: return "fill the allocation first, with aclrtMemset, aclrtMemcpy or a store";
    case isa::Space::Ub: return "write the bytes first (TEXPANDS, TFILLPAD), or leave them out of the valid shape";
    case isa::Space::L0c:
      return "start the sum with TMATMUL and not TMATMUL_ACC, and store only what the product wrote";
    default:
      return "clear the padding first (TFILLPAD, TEXPANDS), or leave it out of the valid shape: garbage times zero can "
             "be NaN";
  }
}

}  // namespace

void GarbageOutputs::add(const models::Event& store, const isa::Region& region, isa::Region::Extent first_run,
                         const GarbageSource& source) {
  const auto [first, end] = region.extent();
  longest_ = std::max(longest_, end - first);
  stores_.insert_or_assign(first, Store{store, region, first_run, source});
}

void GarbageOutputs::note_clean_store(const isa::Region& region) {
  const auto found = stores_.find(region.extent().first);
  if (found != stores_.end() && found->second.region.has_bytes_of(region)) stores_.erase(found);
}

const GarbageSource* GarbageOutputs::note_load(const isa::Region& region) {
  const auto [first, end] = region.extent();
  const GarbageSource* source = nullptr;
  for (auto at = stores_.upper_bound(first - longest_); at != stores_.end() && at->first < end; ++at) {
    if (!at->second.region.overlaps(region)) continue;
    at->second.was_read = true;
    source = &at->second.source;
  }
  return source;
}

void GarbageOutputs::report(const DeviceMemory& memory, Findings& findings) const {
  for (const auto& [first, store] : stores_) {
    if (store.was_read) continue;
    isa::Region run{.base = store.first_run.first, .burst = store.first_run.end - store.first_run.first};
    if (const DeviceMemory::Allocation* allocation = memory.holding(run.base); allocation != nullptr) {
      // Later stores may have covered it.
      bool remains = false;
      store.region.for_each_burst([&, &region = store.region](int64_t address) {
        const int64_t offset = address - allocation->address;
        remains = remains || (allocation->written && allocation->written->first_gap({offset, offset + region.burst}));
      });
      if (!remains) continue;
    }
    const GarbageSource& source = store.source;
    const std::string bytes = describe_bytes(source.bytes, memory),
                      pipe = describe_pipe(source.event.id, source.event.block);
    findings.add({source.is_scratch ? FindingKind::OutOfBounds : FindingKind::Uninitialized,
                  source.is_scratch
                      ? fmt::format("{} on {} overwrites a live tile with its hidden scratch, {}", source.event.name,
                                    pipe, bytes)
                      : fmt::format("{} on {} reads {}, which nothing has written, and they reach an output",
                                    source.event.name, pipe, bytes),
                  fix_for(source),
                  {findings.site_of(source.event),
                   findings.site_of(store.event, fmt::format("{} writes what comes of them to {}", store.event.name,
                                                             describe_bytes(run, memory)))},
                  {{source.event.id, source.event.begin}, {store.event.id, store.event.begin}},
                  source.is_scratch ? Severity::Error : Severity::Warning});
  }
}

}  // namespace ascsim::sim
