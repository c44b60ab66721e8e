#include "sim/explain/what_if.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/run/summary.hpp"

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

bool has_worked(isa::Pipe pipe, const Summary& run) {
  return std::ranges::any_of(run.cores, [&](const auto& kind) {
    const auto times = kind.second.pipes.find(pipe);
    return times != kind.second.pipes.end() && times->second.busy_us > 0;
  });
}

bool may_matter(std::string_view key, const Summary& run) {
  if (key.starts_with("cube.")) return has_worked(isa::Pipe::Cube, run);
  if (key.starts_with("vector.")) return has_worked(isa::Pipe::Vector, run);
  if (key.starts_with("fixpipe.")) return has_worked(isa::Pipe::Fix, run);
  for (size_t path = 0; path < isa::kPathNames.size(); ++path) {
    if (key.starts_with(fmt::format("path.{}.", isa::kPathNames[path])))
      return run.memory.path_bytes[path] > isa::Bytes(0);
  }
  return true;
}

// Throughput doubles; latencies and set-up times stay.
Settings doubled(const Resource& resource, const Summary& run) {
  constexpr double kFastest = 1e6, kShortest = 0.01;  // what every such figure accepts
  Settings settings;
  for (const auto& [key, figure] : run.chip.figures) {
    const std::string_view name = key;
    if (std::ranges::none_of(resource.keys, [&](std::string_view start) { return name.starts_with(start); })) continue;
    if (!may_matter(name, run)) continue;
    if (name.ends_with("per_cycle") || name.ends_with("in_flight") || name.ends_with("gb_per_s")) {
      settings.push_back(fmt::format("{}={}", key, std::max(figure.value, std::min(2 * figure.value, kFastest))));
    } else if (name.find("cycles_per_") != std::string_view::npos) {
      settings.push_back(fmt::format("{}={}", key, std::max(figure.value / 2, kShortest)));
    }
  }
  return settings;
}

}  // namespace

std::vector<WhatIf> ask_what_if(const Summary& own, const TimesWith& times_with) {
  std::vector<WhatIf> rows;
  std::vector<Settings> questions;
  std::vector<size_t> row_of_question;
  for (const Resource& resource : resources()) {
    if (Settings settings = doubled(resource, own); !settings.empty()) {
      questions.push_back(std::move(settings));
      row_of_question.push_back(rows.size());
    }
    rows.push_back({std::string(resource.name), own.timing.time_us});
  }
  const std::vector<double> times = times_with(questions);
  for (size_t i = 0; i < times.size(); ++i) {
    WhatIf& row = rows[row_of_question[i]];
    row.time_us = times[i];
    row.gain = 1 - times[i] / own.timing.time_us;
  }
  std::ranges::stable_sort(rows, {}, &WhatIf::time_us);
  return rows;
}

}  // namespace ascsim::sim
