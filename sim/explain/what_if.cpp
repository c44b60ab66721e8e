#include "sim/explain/what_if.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

struct Resource {
  std::string_view name;
  std::vector<std::string_view> keys;  // how its figures' keys begin
};

const std::vector<Resource>& resources() {
  static const std::vector<Resource> kResources = {{"cube", {"cube."}},
                                                   {"vector", {"vector."}},
                                                   {"mte1", {"path.l1_to_l0", "path.l1_to_bias", "path.l1_to_ub"}},
                                                   {"mte2", {"path.gm_to_", "path.fill_l1"}},
                                                   {"mte3", {"path.ub_to_", "path.l1_to_gm"}},
                                                   {"fixpipe", {"fixpipe.", "path.l0c_to_", "path.l1_to_scaling"}},
                                                   {"l2", {"l2."}},
                                                   {"hbm", {"hbm."}}};
  return kResources;
}

// Throughput doubles; latencies and set-up times stay.
std::vector<std::string> doubled(const Resource& resource, const models::ChipSpec& chip) {
  constexpr double kFastest = 1e6, kShortest = 0.01;  // what every such figure accepts
  std::vector<std::string> settings;
  for (const auto& [key, figure] : chip.figures) {
    const std::string_view name = key;
    if (std::ranges::none_of(resource.keys, [&](std::string_view start) { return name.starts_with(start); })) continue;
    if (name.ends_with("per_cycle") || name.ends_with("in_flight") || name.ends_with("gb_per_s")) {
      settings.push_back(fmt::format("{}={}", key, std::max(figure.value, std::min(2 * figure.value, kFastest))));
    } else if (name.find("cycles_per_") != std::string_view::npos) {
      settings.push_back(fmt::format("{}={}", key, std::max(figure.value / 2, kShortest)));
    }
  }
  return settings;
}

}  // namespace

std::vector<WhatIf> ask_what_if(double own_time_us, const models::ChipSpec& chip, const TimeWith& time_with) {
  std::vector<WhatIf> rows;
  for (const Resource& resource : resources()) {
    const double time_us = time_with(doubled(resource, chip));
    rows.push_back({std::string(resource.name), time_us, 1 - time_us / own_time_us});
  }
  std::ranges::stable_sort(rows, {}, &WhatIf::time_us);
  return rows;
}

}  // namespace ascsim::sim
