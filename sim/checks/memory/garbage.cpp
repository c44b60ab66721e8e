#include "sim/checks/memory/garbage.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <utility>

namespace ascsim::sim {
namespace {

using isa::Region;
using isa::Space;
using models::Event;

bool is_source(const Region& region) {
  return region.access != isa::Access::Write && region.role == isa::Role::Operand && !region.empty();
}

bool is_result(const Region& region) {
  return region.access != isa::Access::Read && region.role != isa::Role::HiddenScratch && !region.empty();
}

Region run_in(Space space, Region::Extent bytes) {
  return {.space = space, .base = bytes.first, .burst = bytes.end - bytes.first};
}

void move_global_parts(std::vector<RegionPart>& parts, const Operation& operation, int64_t distance) {
  for (auto& [index, bytes] : parts) {
    if (operation.footprint()[index].space == Space::Gm) bytes = {bytes.first + distance, bytes.end + distance};
  }
}

}  // namespace

Garbage::Garbage(const models::ChipSpec& chip, DeviceMemory& memory)
    : chip_(chip),
      memory_(memory),
      buffers_(static_cast<size_t>(chip.cores) * models::kCoresPerAiCore * isa::kSpaceCount),
      sources_(1),
      dependence_(chip) {}

// What the block before left in a buffer is garbage to the next.
Garbage::Buffer& Garbage::buffer_of(const Event& event, const Region& region) {
  const models::CoreId owner{event.id.core.ai_core,
                             region.owner == isa::Owner::Issuer ? event.id.core.part : static_cast<int>(region.owner)};
  std::unique_ptr<Buffer>& buffer = buffers_[owner.index() * isa::kSpaceCount + isa::index_of(region.space)];
  if (!buffer) buffer = std::make_unique<Buffer>(Buffer{WrittenBytes(chip_.capacity[isa::index_of(region.space)])});
  if (std::exchange(buffer->block, event.block) != event.block) {
    buffer->written.clear();
    buffer->sources.clear();
    buffer->sound = {};
  }
  return *buffer;
}

Garbage::Bits Garbage::bits_of(const Event& event, const Region& region) {
  if (region.space != Space::Gm) return {&buffer_of(event, region).written};
  DeviceMemory::Allocation* allocation = memory_.holding(region.extent().first);
  if (allocation == nullptr || !allocation->written || allocation->written->is_complete()) return {};
  return {&*allocation->written, allocation->address};
}

void Garbage::on_work(const Operation& operation) {
  const Event& event = operation.event;
  const auto footprint = operation.footprint();
  SourceId source = 0;
  for (const Region& region : footprint) {
    if (region.role == isa::Role::HiddenScratch && !region.empty()) overwrite_with_scratch(event, region);
  }
  for (const Region& region : footprint) {
    if (!is_source(region)) continue;
    if (const auto gap = first_gap(event, region); gap && !sources_[source].is_scratch) {
      const SourceId found = source_of(event, region, *gap);
      if (source == 0 || sources_[found].is_scratch) source = found;
    } else if (region.space == Space::Gm && region.access == isa::Access::Read && !outputs_.empty()) {
      outputs_.note_load(region);
    }
  }

  static const std::vector<RegionPart> kNone;
  const bool spreads = source != 0 && !operation.part->discards_values && std::ranges::any_of(footprint, is_result);
  const std::vector<RegionPart>& spoilt = spreads ? spoilt_results(operation) : kNone;
  for (const Region& region : footprint) {
    if (is_result(region)) mark_written(event, region);
  }
  for (size_t i = 0; i < spoilt.size(); ++i) {
    const auto& [index, bytes] = spoilt[i];
    const Region& region = footprint[index];
    mark_spoilt(event, region, bytes, source);
    if (i > 0 && spoilt[i - 1].region == index) continue;
    if (region.space == Space::Gm) {
      outputs_.add(event, region, bytes, sources_[source]);
    } else {
      buffer_of(event, region).sound = {};
    }
  }
}

std::optional<Region::Extent> Garbage::first_gap(const Event& event, const Region& region) {
  const Bits bits = bits_of(event, region);
  if (bits.written == nullptr || bits.written->is_complete()) return std::nullopt;
  Region* sound = region.space == Space::Gm ? nullptr : &buffer_of(event, region).slot(region);
  if (sound != nullptr && sound->has_bytes_of(region)) return std::nullopt;
  std::optional<Region::Extent> gap;
  region.for_each_burst([&](int64_t address) {
    if (!gap) gap = bits.written->first_gap({address - bits.base, address - bits.base + region.burst});
  });
  if (gap) return {{gap->first + bits.base, gap->end + bits.base}};
  if (sound != nullptr) *sound = region;
  return std::nullopt;
}

template <typename Visit>
void Garbage::for_each_gap(const Event& event, const Region& region, Visit visit) {
  const Bits bits = bits_of(event, region);
  if (bits.written == nullptr) return;
  region.for_each_burst([&](int64_t address) {
    Region::Extent rest{address - bits.base, address - bits.base + region.burst};
    while (const auto gap = bits.written->first_gap(rest)) {
      visit(Region::Extent{gap->first + bits.base, gap->end + bits.base});
      rest.first = gap->end;
    }
  });
}

std::vector<RegionPart> Garbage::all_gaps(const Operation& operation) {
  std::vector<RegionPart> gaps;
  for (size_t index = 0; index < operation.footprint().size(); ++index) {
    const Region& region = operation.footprint()[index];
    if (is_source(region)) for_each_gap(operation.event, region, [&](auto gap) { gaps.push_back({index, gap}); });
  }
  return gaps;
}

// A loop over ragged tiles, or over an input that was never filled, asks the same question on every pass. The answers
// are kept with addresses in global memory counted from the call's pointer.
const std::vector<RegionPart>& Garbage::spoilt_results(const Operation& operation) {
  size_t key = operation.part->serial;
  for (const Region& region : operation.footprint()) {
    boost::hash_combine(key, region.role);
    if (is_source(region)) boost::hash_combine(key, hash_of_gaps(operation.event, region));
  }
  constexpr size_t kMostKept = 4096;
  if (known_results_.size() > kMostKept) known_results_.clear();
  const auto [known, is_new] = known_results_.try_emplace(key);
  if (is_new) {
    known->second = dependence_.follow(operation, all_gaps(operation));
    move_global_parts(known->second, operation, -operation.global);
  }
  if (!operation.part->reaches_global_memory) return known->second;
  last_results_ = known->second;
  move_global_parts(last_results_, operation, operation.global);
  return last_results_;
}

size_t Garbage::hash_of_gaps(const Event& event, const Region& region) {
  if (region.space != Space::Gm) return buffer_of(event, region).written.hash(region.extent());
  size_t hash = 0;
  for_each_gap(event, region, [&](Region::Extent gap) {
    boost::hash_combine(hash, gap.first - region.base);
    boost::hash_combine(hash, gap.end - region.base);
  });
  return hash;
}

Garbage::SourceId Garbage::source_of(const Event& event, const Region& region, Region::Extent gap) {
  if (region.space != Space::Gm) {
    const std::vector<SourceId>& sources = buffer_of(event, region).sources;
    if (const SourceId id = sources.empty() ? 0 : sources[static_cast<size_t>(gap.first / isa::kBlockBytes)]) return id;
  } else if (const GarbageSource* stored = outputs_.note_load(region)) {
    return add_source(*stored);
  }
  return add_source({event, run_in(region.space, gap)});
}

Garbage::SourceId Garbage::add_source(const GarbageSource& source) {
  const auto [known, is_new] = source_ids_.try_emplace({source.event.place, source.bytes.space, source.is_scratch},
                                                       static_cast<SourceId>(sources_.size()));
  if (is_new) sources_.push_back(source);
  return known->second;
}

void Garbage::mark_written(const Event& event, const Region& region) {
  if (region.space == Space::Gm) {
    if (!outputs_.empty()) outputs_.note_clean_store(region);
  } else if (Region& sound = buffer_of(event, region).slot(region); sound.has_bytes_of(region)) {
    return;
  } else {
    sound = region;
  }
  const Bits bits = bits_of(event, region);
  if (bits.written == nullptr) return;
  region.for_each_burst([&](int64_t address) {
    bits.written->mark({address - bits.base, address - bits.base + region.burst}, true);
  });
}

void Garbage::mark_spoilt(const Event& event, const Region& region, Region::Extent bytes, SourceId source) {
  if (region.space == Space::Gm) return memory_.mark_written(bytes, false);
  Buffer& buffer = buffer_of(event, region);
  buffer.written.mark(bytes, false);
  buffer.sources.resize(static_cast<size_t>(chip_.capacity[isa::index_of(region.space)].count() / isa::kBlockBytes));
  std::fill(buffer.sources.begin() + bytes.first / isa::kBlockBytes,
            buffer.sources.begin() + isa::ceil_div(bytes.end, isa::kBlockBytes), source);
}

// Only bytes that held something are put down to the scratch.
void Garbage::overwrite_with_scratch(const Event& event, const Region& scratch) {
  Buffer& buffer = buffer_of(event, scratch);
  const Region::Extent all = scratch.extent();
  for (int64_t first = all.first; first < all.end;) {
    const Region::Extent gap = buffer.written.first_gap({first, all.end}).value_or(Region::Extent{all.end, all.end});
    if (gap.first > first) {
      mark_spoilt(event, scratch, {first, gap.first}, add_source({event, scratch, true}));
      buffer.sound = {};
    }
    first = gap.end;
  }
}

}  // namespace ascsim::sim
