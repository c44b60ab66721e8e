#include "sim/summary.hpp"

#include <span>

#include "isa/simd/simd.hpp"
#include "sim/automatic/account.hpp"
#include "sim/explain/explanation_json.hpp"

namespace ascsim::sim {
namespace {

using isa::CoreKind;
using Launches = std::span<const LaunchRecord>;

// Within a launch, the mean over the cores of `kinds` that ran and have the pipe; over launches, the sum.
Json pipe_json(const models::ChipSpec& chip, Launches launches, std::initializer_list<CoreKind> kinds, isa::Pipe pipe) {
  double busy = 0;
  std::map<std::string_view, double> stalls, idle = {{"no_block", 0}, {"no_work", 0}};
  for (const LaunchRecord& launch : launches) {
    int64_t cores = 0;
    Cycles in_blocks;
    traces::PipeTotals totals;
    for (const CoreKind kind : kinds) {
      if (!has_pipe(kind, pipe)) continue;
      cores += launch.usage.cores_that_ran(kind);
      in_blocks += launch.usage.time_in_blocks(kind);
      totals += launch.usage.totals(kind, pipe);
    }
    const auto mean = [&](Cycles sum) {
      return chip.microseconds(sum) / static_cast<double>(std::max<int64_t>(cores, 1));
    };
    Cycles unused = in_blocks - totals.busy;
    busy += mean(totals.busy);
    for (const auto& [reason, cycles] : totals.stalls) {
      stalls[reason] += mean(cycles);
      if (reason == "unit_flag") continue;
      idle[reason] += mean(cycles);
      unused = unused - cycles;
    }
    idle["no_work"] += mean(unused);
    idle["no_block"] += chip.microseconds(launch.duration) - mean(in_blocks);
  }
  Json json = {{"busy_us", busy}, {"stalls_us", Json::object()}};
  for (const auto& [reason, microseconds] : stalls) json["stalls_us"][std::string(reason)] = microseconds;
  for (const auto& [reason, microseconds] : idle) json["idle_us"][std::string(reason)] = microseconds;
  return json;
}

void add_timing(Json& json, const models::ChipSpec& chip, Launches launches) {
  Cycles cycles;
  int64_t blocks = 0, instructions = 0;
  for (const LaunchRecord& launch : launches) {
    cycles += launch.duration;
    blocks += launch.blocks;
    instructions += launch.usage.instructions();
  }
  json["cycles"] = cycles.count();
  json["time_us"] = chip.microseconds(cycles);
  json["launch_us"] = chip.microseconds(std::ssize(launches) * chip.launch_cycles());
  json["event_us"] = chip.microseconds(cycles) + static_cast<double>(launches.size()) * chip.launch.gap_us;
  json["blocks"] = blocks;
  json["instructions"] = instructions;
}

Json pipes_json(const models::ChipSpec& chip, Launches launches) {
  Json json;
  for (const isa::Pipe pipe : isa::kPipes) {
    json[std::string(name_of(pipe))] = pipe_json(chip, launches, {CoreKind::Cube, CoreKind::Vector}, pipe);
  }
  return json;
}

// The same by kind of core, as the profiler's aic_ and aiv_ columns have it.
Json cores_json(const models::ChipSpec& chip, Launches launches) {
  Json json = Json::object();
  for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
    int64_t count = 0;
    double time_us = 0;
    for (const LaunchRecord& launch : launches) {
      const int64_t cores = launch.usage.cores_that_ran(kind);
      count = std::max(count, cores);
      if (cores > 0) time_us += chip.microseconds(launch.usage.time_in_blocks(kind)) / static_cast<double>(cores);
    }
    if (count == 0) continue;
    Json& core = json[std::string(name_of(kind))] = {{"count", count}, {"time_us", time_us}};
    for (const isa::Pipe pipe : isa::kPipes) {
      if (has_pipe(kind, pipe)) core["pipes"][std::string(name_of(pipe))] = pipe_json(chip, launches, {kind}, pipe);
    }
  }
  return json;
}

Json memory_json(const Session& session, Launches launches) {
  models::Traffic traffic;
  for (const LaunchRecord& launch : launches) traffic += launch.usage.traffic();
  Json json = {{"l2", session.l2_start() == models::L2Start::Warm ? "warm" : "cold"},
               {"l2_hit_rate", nullptr},
               {"hbm_read_bytes", traffic.from_hbm.count()},
               {"hbm_write_bytes", traffic.to_hbm.count()},
               {"path_bytes", Json::object()}};
  if (traffic.lines_read > 0)
    json["l2_hit_rate"] = 1 - static_cast<double>(traffic.lines_missed) / static_cast<double>(traffic.lines_read);
  for (size_t path = 0; path < isa::kPathNames.size(); ++path) {
    Bytes bytes;
    for (const LaunchRecord& launch : launches) bytes += launch.usage.bytes_on(static_cast<isa::Path>(path));
    if (bytes > Bytes(0)) json["path_bytes"][std::string(isa::kPathNames[path])] = bytes.count();
  }
  return json;
}

Json site_json(const FindingSite& site) {
  Json json = {{"file", site.file}, {"line", site.line}, {"source", site.text}, {"callers", Json::array()}};
  for (const SourceLine& caller : site.callers)
    json["callers"].push_back({{"file", caller.file}, {"line", caller.line}});
  return json;
}

Json finding_json(const Finding& finding) {
  Json json = {{"kind", name_of(finding.kind)}, {"severity", name_of(finding.severity)},
               {"message", finding.message()},  {"fix", finding.fix},
               {"count", finding.count},        {"sites", Json::array()}};
  for (const FindingSite& site : finding.sites) json["sites"].push_back(site_json(site));
  return json;
}

Json checks_json(const Session& session) {
  const CheckOptions& options = session.check_options();
  Json json = {{"enabled", options.enabled}, {"silenced", session.silenced_findings()}};
  if (options.jitter_seed) json["jitter"] = *options.jitter_seed;
  return json;
}

}  // namespace

Json summarise(const Session& session, const RunFacts& facts) {
  const models::ChipSpec& chip = session.chip();
  Json json = {{"format", kSummaryFormat}, {"kernel", facts.kernel}, {"chip", chip.name}, {"params", facts.params}};
  json["chip_validation"] = chip.validation;
  json["chip_overrides"] = Json::object();
  for (const auto& [key, figure] : chip.figures) {
    if (figure.origin == models::Origin::User) json["chip_overrides"][key] = figure.value;
  }

  add_timing(json, chip, session.launches());
  double product_flops = 0;
  for (const LaunchRecord& launch : session.launches()) product_flops += static_cast<double>(launch.usage.flops());
  const double time_us = chip.microseconds(session.cycles());
  json["tflops"] = time_us > 0 ? facts.flops.value_or(product_flops) / time_us / 1e6 : 0;
  json["pipes"] = pipes_json(chip, session.launches());
  json["cores"] = cores_json(chip, session.launches());
  json["memory"] = memory_json(session, session.launches());
  json["check"] = to_json(facts.check);
  json["checks"] = checks_json(session);
  json["findings"] = Json::array();
  for (const Finding& finding : session.findings()) json["findings"].push_back(finding_json(finding));
  add_automatic(json, session.automatic());
  add_explanation(json, session);

  json["launches"] = Json::array();
  for (const LaunchRecord& launch : session.launches()) {
    Json row = {{"kernel", launch.kernel}};
    add_timing(row, chip, {&launch, 1});
    row["memory"] = memory_json(session, {&launch, 1});
    json["launches"].push_back(row);
  }
  json["host"] = {{"seconds", facts.host_seconds}, {"simd", isa::simd::target_name()}};
  return json;
}

Json to_json(const CheckResult& check) {
  constexpr std::array kStatus = {"pass", "fail", "skipped"};
  Json json = {{"status", kStatus[isa::index_of(check.status)]}};
  if (check.max_abs_err) json["max_abs_err"] = *check.max_abs_err;
  json["detail"] = check.detail;
  return json;
}

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace ascsim::sim
