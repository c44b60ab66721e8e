#include "sim/checks/memory/dependence.hpp"

#include <algorithm>
#include <cstring>

#include "isa/machine/problem.hpp"

namespace ascsim::sim {
namespace {

// In every floating-point type the first makes an ordinary number, and the second a NaN.
constexpr int kOrdinary = 0x3c, kPoison = 0xff;
constexpr int64_t kLargestWindow = int64_t{1} << 29;

bool is_result(const isa::Region& region) {
  return region.access != isa::Access::Read && region.role != isa::Role::HiddenScratch;
}

}  // namespace

bool Dependence::prepare_memory(const Operation& operation) {
  for (int part = 0; issuer_ == nullptr && part < models::kCoresPerAiCore; ++part) {
    isa::CoreMemory& core = cores_[static_cast<size_t>(part)];
    core = {chip_.architecture, {}, {cores_.data(), &cores_[1], &cores_[2]}};
    for (size_t space = isa::index_of(isa::Space::Ub); space < core.buffers.size(); ++space) {
      if (!has_buffer(models::CoreId{0, part}.kind(), static_cast<isa::Space>(space))) continue;
      if (chip_.capacity[space] == isa::Bytes(0)) continue;
      core.buffers[space] = buffers_.emplace_back(models::map_memory(chip_.capacity[space])).get();
    }
  }
  isa::CoreMemory& issuer = cores_[static_cast<size_t>(operation.event.id.core.part)];
  issuer_ = &issuer;

  int64_t first = INT64_MAX, end = 0;
  for (const isa::Region& region : operation.footprint()) {
    if (region.role == isa::Role::Indexed) return false;
    if (region.space != isa::Space::Gm || region.empty()) continue;
    first = std::min(first, region.extent().first / isa::kFractalBytes * isa::kFractalBytes);
    end = std::max(end, region.extent().end);
  }
  if (end == 0) return true;
  if (end - first > kLargestWindow) return false;
  if (end - first > window_size_) window_ = models::map_memory(isa::Bytes(window_size_ = end - first));
  issuer.buffers[isa::index_of(isa::Space::Gm)] =
      reinterpret_cast<std::byte*>(reinterpret_cast<intptr_t>(window_.get()) - first);
  return true;
}

std::vector<std::byte> Dependence::run(const Operation& operation, const std::vector<RegionPart>& changed) {
  const auto footprint = operation.footprint();
  for (const isa::Region& region : footprint) {
    region.for_each_burst(
        [&](int64_t address) { std::memset(at(region, address), kOrdinary, static_cast<size_t>(region.burst)); });
  }
  for (const auto& [index, bytes] : changed) {
    std::memset(at(footprint[index], bytes.first), kPoison, static_cast<size_t>(bytes.end - bytes.first));
  }
  operation.part->compute(issuer_->for_call(operation.global, nullptr));

  std::vector<std::byte> results;
  for (const isa::Region& region : footprint) {
    if (!is_result(region)) continue;
    region.for_each_burst([&](int64_t address) {
      results.insert(results.end(), at(region, address), at(region, address) + region.burst);
    });
  }
  return results;
}

std::vector<RegionPart> Dependence::follow(const Operation& operation, const std::vector<RegionPart>& sources) {
  std::vector<std::byte> ordinary, poisoned;
  try {
    if (!prepare_memory(operation)) return {};
    ordinary = run(operation, {});
    poisoned = run(operation, sources);
  } catch (const isa::OperandError&) {
    return {};
  }

  std::vector<RegionPart> parts;
  size_t next = 0;
  for (size_t index = 0; index < operation.footprint().size(); ++index) {
    const isa::Region& region = operation.footprint()[index];
    if (!is_result(region)) continue;
    region.for_each_burst([&](int64_t start) {
      for (int64_t address = start; address < start + region.burst; ++address, ++next) {
        if (ordinary[next] == poisoned[next]) continue;
        const bool goes_on = !parts.empty() && parts.back().region == index && parts.back().bytes.end == address;
        if (!goes_on) parts.push_back({index, {address, address}});
        ++parts.back().bytes.end;
      }
    });
  }
  return parts;
}

}  // namespace ascsim::sim
