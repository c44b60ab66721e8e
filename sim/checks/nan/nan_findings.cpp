#include "sim/checks/nan/nan_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/values/passes.hpp"
#include "sim/values/result_shape.hpp"

namespace ascsim::sim {
namespace {

std::optional<std::string> subscript_in(const ResultShape& shape, int64_t address) {
  for (int64_t row = 0; row < shape.rows(); ++row) {
    for (int64_t col = 0; col < shape.cols(); ++col) {
      if (shape.address_of(row, col) == address) return fmt::format("[{}, {}]", row, col);
    }
  }
  return std::nullopt;
}

// As --dump would show it: in a matrix, or else counted along the bytes that the instruction writes.
std::string subscript_of(const Taint& taint) {
  const NanOrigin& origin = *taint.origin;
  int64_t bytes_before = 0;
  for (const isa::Region& region : origin.footprint) {
    if (region.access == isa::Access::Read || region.role == isa::Role::Indexed) continue;
    const int64_t address = reinterpret_cast<intptr_t>(taint.element) -
                            reinterpret_cast<intptr_t>(origin.memory->of(region.owner).at(region.space, 0));
    const std::optional<ResultShape> shape = ResultShape::of(*origin.part, region);
    if (const auto subscript = shape ? subscript_in(*shape, address) : std::nullopt) return *subscript;
    std::optional<int64_t> offset;
    region.for_each_burst([&](int64_t start) {
      if (!offset && start <= address && address < start + region.burst) offset = bytes_before + address - start;
      bytes_before += region.burst;
    });
    if (offset) return std::to_string(*offset / size_of(region.type.value_or(isa::DType::F32)));
  }
  return "0";
}

std::string place_in_memory(const Taints::Element& output, const DeviceMemory& memory) {
  const auto address = reinterpret_cast<intptr_t>(output.at);
  const DeviceMemory::Allocation* allocation = memory.holding(address);
  if (allocation == nullptr) return fmt::format("address {:#x}", address);
  return fmt::format("element {} of '{}'", (address - allocation->address) / size_of(output.type), allocation->name);
}

struct Reach {
  Taints::Element first;  // the output that comes of the earliest
  int64_t outputs = 0;
};

Finding finding_for(const Reach& reach, int64_t launch, const DeviceMemory& memory, const Findings& findings) {
  constexpr std::array kNames = {"", "NaN", "infinity", "-infinity"};
  const Taint& taint = reach.first.taint;
  const NanOrigin& origin = *taint.origin;
  const models::Event &made = origin.event, &store = *reach.first.store;
  const auto operands = std::ranges::find(origin.operands, taint.element, &NanOrigin::Operands::of_result);
  const bool knows_operands = operands != origin.operands.end() && !operands->values.empty();
  return {
      FindingKind::Nan,
      fmt::format("{} on {} ({}block {}, pass {}) makes {}{} in element {} of its result, and that reaches an output",
                  made.name, made.id.core.name(), launch == 1 ? "" : fmt::format("launch {}, ", launch), made.block,
                  origin.pass, kNames[isa::index_of(taint.number)],
                  knows_operands ? fmt::format(" from {:g}", fmt::join(operands->values, " and ")) : "",
                  subscript_of(taint)),
      fmt::format("{}; {} saves this result, and the lines before it show where its sources went wrong",
                  taint.number == Number::Nan
                      ? "keep its sources within its domain, and leave no row wholly masked"
                      : "scale or clamp its sources, keep divisors and logarithms off zero, or compute in a wider type",
                  dump_options(made.site.file, made.site.line, made.block, origin.pass, launch)),
      {findings.site_of(made),
       findings.site_of(store, fmt::format("{} writes what comes of it to {}; this line spoils {} in all", store.name,
                                           place_in_memory(reach.first, memory), plural(reach.outputs, "element")))},
      {{made.id, made.begin}, {store.id, store.begin}}};
}

}  // namespace

void report_nans(const Taints& taints, int64_t launch, const DeviceMemory& memory, Findings& findings) {
  const auto age_of = [](const Reach& reach) {
    return std::pair(reach.first.taint.origin->serial, reach.first.taint.element);
  };
  std::map<SourceLine, Reach> by_line;
  taints.for_each_unread([&](const Taints::Element& first, int64_t count) {
    const isa::Site& site = first.taint.origin->event.site;
    Reach& reach = by_line.try_emplace({site.file, site.line}, Reach{first}).first->second;
    if (age_of({first}) < age_of(reach)) reach.first = first;
    reach.outputs += count;
  });
  std::vector<Reach> reaches;
  reaches.reserve(by_line.size());
  for (const auto& [line, reach] : by_line) reaches.push_back(reach);
  std::ranges::sort(reaches, {}, age_of);
  for (const Reach& reach : reaches) findings.add(finding_for(reach, launch, memory, findings));
}

}  // namespace ascsim::sim
