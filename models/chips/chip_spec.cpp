#include "models/chips/chip_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"

namespace ascsim::models {
namespace {

using isa::index_of;

struct Range {
  double least;
  double most;
  bool whole;
  bool power_of_two = false;
};

constexpr Range kDelay{0, 1e6, true};
// Whatever one unit does takes at least a cycle to reach another, so no result depends on which is simulated first.
constexpr Range kLatency{1, 1e6, true};
constexpr Range kAmount{0, 1e6, false};
constexpr Range kRate{0.01, 1e6, false};

struct Rule {
  std::string key;
  Range range;
  std::function<void(ChipSpec&, double)> store;
  std::optional<isa::Architecture> only_on;

  bool holds_on(isa::Architecture architecture) const { return only_on.value_or(architecture) == architecture; }
};

void assign(Cycles& field, double value) { field = Cycles(static_cast<int64_t>(value)); }

template <typename Number>
void assign(Number& field, double value) {
  field = static_cast<Number>(value);
}

// `field` picks a member of the spec.
template <typename Field>
Rule rule(std::string key, Range range, Field field) {
  return {std::move(key), range, [field](ChipSpec& spec, double value) { assign(field(spec), value); }};
}

#define FIELD(member) [=](ChipSpec& spec) -> auto& { return spec.member; }  // NOLINT(bugprone-macro-parentheses)

Rule only_on(isa::Architecture architecture, Rule general) {
  general.only_on = architecture;
  return general;
}

Rule capacity_rule(std::string key, isa::Space space, double most, int64_t unit) {
  return {std::move(key), {1, most, true}, [=](ChipSpec& spec, double value) {
            spec.capacity[index_of(space)] = Bytes(static_cast<int64_t>(value) * unit);
          }};
}

template <typename Field>
Rule reserve_rule(std::string key, Field field) {
  const auto store = [field](ChipSpec& spec, double kib) { field(spec) = Bytes(static_cast<int64_t>(kib) * 1024); };
  return {std::move(key), {0, 16384, true}, store, isa::Architecture::A5};
}

std::vector<Rule> make_rules() {
  std::vector<Rule> rules = {
      rule("cores", {1, kMaxAiCores, true}, FIELD(cores)),
      rule("clock_mhz", {1, 1e5, false}, FIELD(clock_mhz)),
      rule("system_counter_mhz", {1, 1e5, false}, FIELD(system_counter_mhz)),
      capacity_rule("hbm.gib", isa::Space::Gm, 4096, int64_t{1} << 30),
      rule("hbm.gb_per_s", {1, 1e7, false}, FIELD(hbm.gb_per_s)),
      rule("hbm.latency_cycles", kDelay, FIELD(hbm.latency)),
      rule("hbm.queue_cycles", kAmount, FIELD(hbm.queue_cycles)),
      rule("hbm.write_cost", {0.01, 100, false}, FIELD(hbm.write_cost)),
      rule("hbm.page_kib", {1, 2048, true, true}, FIELD(hbm.page_kib)),
      {"l2.mib",
       {1, 4096, true},
       [](ChipSpec& spec, double value) { spec.l2.capacity = Bytes(static_cast<int64_t>(value) << 20); }},
      rule("l2.line_bytes", {32, 4096, true, true}, FIELD(l2.line_bytes)),
      rule("l2.request_bytes", {32, 4096, true, true}, FIELD(l2.request_bytes)),
      rule("l2.sector_bytes", {1, 4096, true, true}, FIELD(l2.sector_bytes)),
      rule("l2.gb_per_s", {1, 1e7, false}, FIELD(l2.gb_per_s)),
      rule("l2.latency_cycles", kDelay, FIELD(l2.latency)),
      rule("l2.write_latency_cycles", kDelay, FIELD(l2.write_latency)),
      rule("l2.split_bytes", kAmount, FIELD(l2.split_bytes)),
      rule("l2.queue_cycles", kAmount, FIELD(l2.queue_cycles)),
      rule("l2.write_cost", {0.01, 100, false}, FIELD(l2.write_cost)),
      rule("l2.fill_cycles", kDelay, FIELD(l2.fill)),
      rule("l2.turn_cycles", kAmount, FIELD(l2.turn_cycles)),
      rule("l2.vector_cores_per_turn", {1, 2, true}, FIELD(l2.vector_cores_per_turn)),
      rule("l1.conflict_share", {0, 10, false}, FIELD(l1_conflict_share)),
      rule("launch.fixed_us", {0, 1e4, false}, FIELD(launch.fixed_us)),
      rule("launch.gap_us", {0, 1e4, false}, FIELD(launch.gap_us)),
      rule("launch.block_dispatch_cycles", kLatency, FIELD(launch.block_dispatch)),
      rule("launch.core_interval_cycles", kDelay, FIELD(launch.core_interval)),
      rule("launch.cold_fetch_cycles", kDelay, FIELD(launch.cold_fetch)),
      rule("scalar.issue_cycles", kLatency, FIELD(scalar.issue)),
      rule("scalar.inner_issue_cycles", kDelay, FIELD(scalar.inner_issue)),
      rule("scalar.memory_access_cycles", kLatency, FIELD(scalar.memory_access)),
      rule("scalar.operation_cycles", kAmount, FIELD(scalar.operation_cycles)),
      {"scalar.cache_kib",
       {0, 1024, true},
       [](ChipSpec& spec, double value) { spec.scalar.cache = Bytes(static_cast<int64_t>(value) << 10); }},
      rule("sync.flag_cycles", kLatency, FIELD(sync.flag)),
      rule("sync.cross_core_cycles", kLatency, FIELD(sync.cross_core)),
      rule("sync.ffts_interval_cycles", kDelay, FIELD(sync.ffts_interval)),
      only_on(isa::Architecture::A5, rule("sync.intra_block_cycles", kLatency, FIELD(sync.intra_block))),
      rule("cube.issue_cycles", kDelay, FIELD(cube.issue)),
      rule("cube.drain_cycles", kDelay, FIELD(cube.drain)),
      rule("cube.cycles_per_fractal_8bit", kRate, FIELD(cube.cycles_per_fractal[0])),
      rule("cube.cycles_per_fractal_16bit", kRate, FIELD(cube.cycles_per_fractal[1])),
      rule("cube.cycles_per_fractal_32bit", kRate, FIELD(cube.cycles_per_fractal[2])),
      rule("cube.safe_fractals", kDelay, FIELD(cube.safe_fractals)),
      rule("fixpipe.elements_per_cycle", kRate, FIELD(fixpipe_elements_per_cycle)),
      rule("vector.startup_cycles", kDelay, FIELD(vector.startup)),
      rule("vector.restart_cycles", kDelay, FIELD(vector.restart)),
      rule("vector.merge_start_cycles", kDelay, FIELD(vector.merge_start)),
      rule("vector.drain_cycles", kDelay, FIELD(vector.drain)),
      rule("vector.issue_cycles", kLatency, FIELD(vector.issue)),
      only_on(isa::Architecture::A2A3, rule("vector.safe_repeats", kDelay, FIELD(vector.safe_repeats))),
      only_on(isa::Architecture::A2A3, rule("vector.remask_cycles", kDelay, FIELD(vector.remask))),
      only_on(isa::Architecture::A2A3, rule("vector.write_delay_cycles", {0, 63, true}, FIELD(vector.write_delay))),
      only_on(isa::Architecture::A5,
              rule("vector.strided_cycles_per_repeat", kAmount, FIELD(vector.strided_cycles_per_repeat))),
      rule("path.gm_to_l1.fractalising_bytes_per_cycle", kRate, FIELD(fractalising_bytes_per_cycle)),
      rule("path.gm_to_l1.fractalising_request_bytes", {32, 4096, true}, FIELD(fractalising_request_bytes)),
  };

  for (size_t i = 0; i < isa::kVectorClassNames.size(); ++i) {
    const std::string_view name = isa::kVectorClassNames[i];
    for (const size_t narrow : {0, 1}) {
      rules.push_back(rule(fmt::format("vector.{}.cycles_per_repeat_{}bit", name, narrow != 0 ? 16 : 32), kRate,
                           FIELD(vector.classes[i].cycles_per_repeat[narrow])));
    }
    if (i == index_of(isa::VectorClass::Binary)) continue;
    rules.push_back(
        rule(fmt::format("vector.{}.deeper_by_cycles", name), {-1000, 1000, true}, FIELD(vector.classes[i].deeper_by)));
  }

  std::vector<Rule> of_registers = {rule("vector.register_ticks_per_cycle", kRate, FIELD(registers.ticks_per_cycle)),
                                    rule("register.dispatch_width", {1, 64, true}, FIELD(registers.dispatch_width)),
                                    rule("register.window", {1, 4096, true}, FIELD(registers.window)),
                                    rule("register.bypass_cycles", kDelay, FIELD(registers.bypass)),
                                    rule("register.store_bypass_cycles", kDelay, FIELD(registers.store_bypass)),
                                    rule("register.drain_cycles", kDelay, FIELD(registers.drain))};
  for (size_t i = 0; i < isa::kRegisterClassNames.size(); ++i) {
    const auto key = [&](std::string_view figure) {
      return fmt::format("register.{}.{}", isa::kRegisterClassNames[i], figure);
    };
    of_registers.push_back(rule(key("latency_cycles"), {1, 1000, true}, FIELD(registers.classes[i].latency)));
    of_registers.push_back(rule(key("busy_cycles"), {1, 1000, true}, FIELD(registers.classes[i].occupancy)));
  }
  for (Rule& of_950 : of_registers) rules.push_back(only_on(isa::Architecture::A5, std::move(of_950)));

  for (size_t i = 0; i < isa::kPathNames.size(); ++i) {
    const auto key = [&](std::string_view figure) { return fmt::format("path.{}.{}", isa::kPathNames[i], figure); };
    std::vector<Rule> of_path = {rule(key("bytes_per_cycle"), kRate, FIELD(paths[i].bytes_per_cycle)),
                                 rule(key("setup_cycles"), kDelay, FIELD(paths[i].setup))};
    if (crosses_global_memory(static_cast<isa::Path>(i))) {
      of_path.push_back(rule(key("requests_in_flight"), {1, 1e6, false}, FIELD(paths[i].requests_in_flight)));
    }
    for (Rule& path_rule : of_path) {
      if (i == index_of(isa::Path::L1ToGm)) path_rule.only_on = isa::Architecture::A2A3;
      if (i >= index_of(isa::Path::L0cToUb)) path_rule.only_on = isa::Architecture::A5;
      rules.push_back(path_rule);
    }
  }

  for (const isa::Space space : {isa::Space::Ub, isa::Space::L1, isa::Space::L0a, isa::Space::L0b, isa::Space::L0c}) {
    rules.push_back(capacity_rule(fmt::format("buffer.{}_kib", lower_case(name_of(space))), space, 16384, 1024));
  }
  rules.push_back(reserve_rule("buffer.ub_spill_kib", FIELD(reserved_ub.spill_area)));
  rules.push_back(reserve_rule("buffer.ub_library_kib", FIELD(reserved_ub.library_area)));
  rules.push_back(capacity_rule("buffer.bias_kib", isa::Space::Bias, 16384, 1024));
  rules.push_back(capacity_rule("buffer.scaling_kib", isa::Space::Scaling, 16384, 1024));
  rules.push_back(
      only_on(isa::Architecture::A5, capacity_rule("buffer.l0a_scales_kib", isa::Space::LeftScales, 1024, 1024)));
  rules.push_back(
      only_on(isa::Architecture::A5, capacity_rule("buffer.l0b_scales_kib", isa::Space::RightScales, 1024, 1024)));
  for (const isa::Pipe pipe : isa::kPipes) {
    if (pipe == isa::Pipe::Scalar) continue;
    rules.push_back(rule(fmt::format("queue.{}", name_of(pipe)), {1, 4096, true}, FIELD(queue_depth[index_of(pipe)])));
  }
  return rules;
}

#undef FIELD

const std::vector<Rule>& rules() {
  static const std::vector<Rule> kRules = make_rules();
  return kRules;
}

}  // namespace

bool is_whole_figure(std::string_view key) { return std::ranges::find(rules(), key, &Rule::key)->range.whole; }

std::optional<std::string_view> successor_of(std::string_view key) {
  static const std::map<std::string_view, std::string_view> kSuccessors = {
      {"hbm.turnaround_bytes", "hbm.write_cost"},
      {"hbm.fractalising_cost", "path.gm_to_l1.fractalising_request_bytes"},
      {"vector.rewrite_cycles", "vector.remask_cycles"},
      {"l2.crowding_cycles", "l2.queue_cycles"}};
  const auto found = kSuccessors.find(key);
  return found == kSuccessors.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> figure_keys(isa::Architecture architecture) {
  std::vector<std::string> keys;
  for (const Rule& candidate : rules()) {
    if (candidate.holds_on(architecture)) keys.push_back(candidate.key);
  }
  return keys;
}

Bytes ChipSpec::ub_of_kernel(isa::FreedUb freed) const {
  Bytes size = capacity[index_of(isa::Space::Ub)];
  if (!freed.spill_area) size = size - reserved_ub.spill_area;
  if (!freed.library_area) size = size - reserved_ub.library_area;
  return std::max(size, Bytes(0));
}

void ChipSpec::set(std::string_view key, const Figure& figure) {
  if (successor_of(lower_case(key))) {
    figures[lower_case(key)] = figure;
    return;
  }
  const auto found = std::ranges::find(rules(), lower_case(key), &Rule::key);
  if (found == rules().end() || !found->holds_on(architecture)) {
    throw RequestError(fmt::format("this chip has no figure '{}'; the nearest is '{}' (`ascsim chips NAME` lists them)",
                                   key, nearest_name(key, figure_keys(architecture))));
  }
  const auto [least, most, whole, power_of_two] = found->range;
  double allowed =
      std::isnan(figure.value) ? least : std::clamp(whole ? std::round(figure.value) : figure.value, least, most);
  if (power_of_two) allowed = std::exp2(std::round(std::log2(allowed)));
  if (allowed != figure.value) {
    throw RequestError(fmt::format("{} is {}, but must be a {} from {} to {}; the nearest valid value is {}",
                                   found->key, figure.value,
                                   power_of_two ? "power of two"
                                   : whole      ? "whole number"
                                                : "number",
                                   least, most, allowed));
  }
  found->store(*this, figure.value);
  figures[found->key] = figure;
}

}  // namespace ascsim::models
