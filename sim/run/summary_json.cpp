#include "sim/run/summary_json.hpp"

#include "models/memory/l2_cache.hpp"
#include "sim/automatic/account.hpp"
#include "sim/files/json.hpp"
#include "sim/run/result_files.hpp"

namespace ascsim::sim {
namespace {

Json params_json(const Params& params) {
  Json json = Json::object();
  for (const Param& param : params) std::visit([&](const auto& value) { json[param.name] = value; }, param.value);
  return json;
}

void add_timing(Json& json, const Timing& timing) {
  json.update(Json{{"cycles", timing.cycles.count()},
                   {"time_us", timing.time_us},
                   {"launch_us", timing.launch_us},
                   {"event_us", timing.event_us},
                   {"blocks", timing.blocks},
                   {"instructions", timing.instructions}});
}

Json pipes_json(const std::map<isa::Pipe, PipeTimes>& pipes) {
  Json json;
  for (const isa::Pipe pipe : isa::kPipes) {
    if (!pipes.contains(pipe)) continue;
    const PipeTimes& times = pipes.at(pipe);
    json[std::string(name_of(pipe))] = {
        {"busy_us", times.busy_us}, {"stalls_us", times.stalls_us}, {"idle_us", times.idle_us}};
  }
  return json;
}

Json cores_json(const std::map<isa::CoreKind, CoreKindTimes>& cores) {
  Json json = Json::object();
  for (const auto& [kind, times] : cores) {
    json[std::string(name_of(kind))] = {
        {"count", times.count}, {"time_us", times.time_us}, {"pipes", pipes_json(times.pipes)}};
  }
  return json;
}

Json memory_json(const MemoryUse& use, models::L2Start l2) {
  Json json = {{"l2", l2 == models::L2Start::Warm ? "warm" : "cold"},
               {"l2_hit_rate", use.l2_hit_rate() ? Json(*use.l2_hit_rate()) : Json()},
               {"hbm_read_bytes", use.traffic.from_hbm.count()},
               {"hbm_write_bytes", use.traffic.to_hbm.count()},
               {"path_bytes", Json::object()}};
  for (size_t path = 0; path < isa::kPathCount; ++path) {
    if (use.path_bytes[path] > isa::Bytes(0))
      json["path_bytes"][std::string(isa::kPathNames[path])] = use.path_bytes[path].count();
  }
  return json;
}

Json check_json(const CheckResult& check) {
  Json json = {{"status", name_of(check.status)}};
  if (check.max_abs_err) json["max_abs_err"] = *check.max_abs_err;
  json["detail"] = check.detail;
  if (!check.where.empty()) json["where"] = check.where;
  return json;
}

Json line_json(const SourceLine& line) { return {{"file", line.file}, {"line", line.line}}; }

Json finding_json(const Finding& finding) {
  const auto site_json = [](const FindingSite& site) {
    return Json{{"file", site.file},
                {"line", site.line},
                {"source", site.text},
                {"callers", array_of(site.callers, line_json)}};
  };
  const auto mark_json = [](const FindingMark& mark) {
    return Json{{"core", mark.id.core.name()}, {"pipe", name_of(mark.id.pipe)}, {"cycle", mark.time.count()}};
  };
  Json json = {{"kind", name_of(finding.kind)},
               {"severity", name_of(finding.severity)},
               {"message", finding.message()},
               {"fix", finding.fix},
               {"count", finding.count},
               {"sites", array_of(finding.sites, site_json)},
               {"marks", array_of(finding.marks, mark_json)}};
  constexpr std::array kOutcomes = {"missed", "read-first", "overlapped", "reversed"};
  if (const auto& timing = finding.timing)
    json["timing"] = {{"accesses", kOutcomes[isa::index_of(timing->kind)]}, {"cycles", timing->cycles.count()}};
  return json;
}

Json dump_json(const DumpFacts& dump) {
  return {{"npy", std::filesystem::path(kDumpFolder) / dump.file_name},
          {"file", dump.where.file},
          {"line", dump.where.line},
          {"op", dump.op},
          {"launch", dump.launch},
          {"block", dump.block},
          {"pass", dump.pass},
          {"core", dump.core.name()},
          {"buffer", name_of(dump.space)},
          {"type", name_of(dump.type)},
          {"shape", {dump.rows, dump.cols}}};
}

Json automatic_json(const Summary& summary) {
  const AutomaticLog& log = summary.automatic;
  const auto inserted_json = [](const auto& entry) {
    return Json{{"sync", spell(entry.first)},
                {"after", line_json(entry.first.after)},
                {"before", line_json(entry.first.before)},
                {"count", entry.second}};
  };
  const auto tile_json = [](const auto& entry) {
    Json json = line_json(entry.first.declared);
    json.update(
        Json{{"buffer", name_of(entry.first.space)}, {"bytes", entry.first.size.count()}, {"addresses", entry.second}});
    return json;
  };
  const AutomaticAccount account = account_for(log);
  Json json = {{"note", account.note},
               {"flags", account.flags},
               {"barriers", account.barriers},
               {"dropped_calls", log.dropped_syncs},
               {"inserted", array_of(log.inserted, inserted_json)},
               {"tiles", array_of(log.addresses, tile_json)}};
  if (summary.own_flags_time_us) json["own_flags_time_us"] = *summary.own_flags_time_us;
  return json;
}

Json place_json(const LineTimes& line) {
  return {{"pipe", name_of(line.pipe)}, {"op", line.op}, {"file", line.where.file}, {"line", line.where.line}};
}

Json parts_json(const std::vector<PathPart>& parts) {
  Json json = Json::object();
  for (const PathPart& part : parts) json[part.name] = part.time;
  return json;
}

Json core_json(const std::pair<const models::CoreId, CoreTimes>& core) {
  Json json = {{"core", core.first.name()},
               {"blocks", core.second.blocks},
               {"time_us", core.second.in_blocks},
               {"start_us", core.second.start},
               {"end_us", core.second.end}};
  for (const isa::Pipe pipe : isa::kPipes) {
    if (has_pipe(core.first.kind(), pipe))
      json["busy_us"][std::string(name_of(pipe))] = core.second.busy[isa::index_of(pipe)];
  }
  return json;
}

void add_explanation(Json& json, const Explanation& explanation, const models::ChipSpec& chip) {
  json["critical_path"] = array_of(explanation.critical_lines, [](const LineTimes& line) {
    Json row = place_json(line);
    row["us"] = line.critical;
    row["part"] = line.part;
    for (const auto& [caller, time] : line.callers)
      row["callers"].push_back({{"file", caller.file}, {"line", caller.line}, {"us", time}});
    return row;
  });
  if (explanation.in_library) json["critical_path_in_library_us"] = *explanation.in_library;
  json["critical_path_by_pipe"] = parts_json(explanation.critical_by_pipe);
  json["critical_path_by_resource"] = parts_json(explanation.critical_by_resource);
  json["lines"] = array_of(explanation.lines, [](const LineTimes& line) {
    Json row = place_json(line);
    row.update(Json{{"source", line.source},
                    {"count", line.count},
                    {"busy_us", line.busy},
                    {"wait_us", line.waiting},
                    {"critical_us", line.critical}});
    if (const auto& inner = line.in_calls)
      row["in_calls"] = {{"busy_us", inner->busy}, {"wait_us", inner->waiting}, {"critical_us", inner->critical}};
    return row;
  });
  json["slow_lines"] = array_of(explanation.slow_lines, [](const SlowLine& line) {
    Json row = line_json(line.where);
    row.update(
        Json{{"op", line.op}, {"cause", line.cause}, {"lost_us", line.lost}, {"why", line.why}, {"fix", line.fix}});
    return row;
  });
  json["waits"] = array_of(explanation.waits, [](const WaitTimes& wait) {
    return Json{{"sync", wait.awaited.sync},
                {"core", name_of(wait.awaited.core)},
                {"pipe", name_of(wait.awaited.pipe)},
                {"count", wait.count},
                {"us", wait.waiting}};
  });
  json["stages"] = array_of(explanation.stages, [](const auto& stage) {
    return Json{{"name", stage.first}, {"busy_us", stage.second.busy}, {"critical_us", stage.second.critical}};
  });
  json["per_core"] = array_of(explanation.cores, core_json);
  const Roofline& roofline = explanation.roofline;
  json["roofline"] = {{"flops", roofline.flops},         {"gm_bytes", roofline.gm_bytes},
                      {"hbm_bytes", roofline.hbm_bytes}, {"peak_tflops", roofline.peak_tflops},
                      {"l2_gb_per_s", chip.l2.gb_per_s}, {"hbm_gb_per_s", chip.hbm.gb_per_s},
                      {"floor_us", roofline.floor},      {"roof", roofline.roof}};
}

// What only some runs have.
void add_occasional(Json& json, const Summary& summary) {
  if (summary.facts.was_interrupted) json["interrupted"] = true;
  if (!summary.trace_note.empty()) json["trace_note"] = summary.trace_note;
  if (!summary.options.dump.empty())
    json["dumps"] = {{"files", array_of(summary.dumps, dump_json)}, {"notes", summary.dump_notes}};
  if (!summary.folder.empty()) json["trace_file"] = trace_file_name(summary.options);
  for (const ProcessNote& process : summary.processes) {
    json["processes"].push_back(
        {{"folder", process.folder}, {"launches", process.launches}, {"at_fault", process.is_at_fault}});
  }
  for (const WhatIf& row : summary.what_if)
    json["what_if"].push_back({{"resource", row.resource}, {"time_us", row.time_us}, {"gain", row.gain}});
}

Json summary_json(const Summary& summary) {
  const RunFacts& facts = summary.facts;
  const models::L2Start l2 = summary.options.l2_start();
  Json json = {{"format", kSummaryFormat},
               {"kernel", facts.kernel},
               {"chip", summary.chip.name},
               {"params", params_json(facts.params)},
               {"chip_validation", summary.chip.validation},
               {"chip_overrides", params_json(summary.chip_overrides())}};
  add_timing(json, summary.timing);
  json["tflops"] = summary.tflops;
  json["pipes"] = pipes_json(summary.pipes);
  json["cores"] = cores_json(summary.cores);
  json["memory"] = memory_json(summary.memory, l2);
  json["check"] = check_json(facts.check);
  json["checks"] = {{"enabled", !summary.options.no_checks}, {"silenced", summary.silenced_findings}};
  if (summary.options.trap_nan) json["checks"]["trap_nan"] = true;
  if (summary.options.jitter) json["checks"]["jitter"] = *summary.options.jitter;
  json["findings"] = array_of(summary.findings, finding_json);
  if (!summary.automatic.is_empty()) json["automatic"] = automatic_json(summary);
  json["verdict"] = {{"bound", summary.verdict.bound}, {"lines", summary.verdict.lines}};
  const Trust& trust = summary.trust;
  json["model"] = {{"unseen_error", trust.unseen_error ? Json(*trust.unseen_error) : Json()},
                   {"assumed_share", trust.assumed_share},
                   {"notes", trust.notes}};
  add_explanation(json, summary.explanation, summary.chip);
  json["launches"] = array_of(summary.launches, [&](const LaunchSummary& launch) {
    Json row = {{"kernel", launch.kernel}};
    add_timing(row, launch.timing);
    row["memory"] = memory_json(launch.memory, l2);
    return row;
  });
  json["host"] = {{"seconds", facts.host_seconds}, {"simd", facts.simd}};
  add_occasional(json, summary);
  return json;
}

}  // namespace

std::string to_json_text(const Summary& summary) { return to_text(summary_json(summary)); }

std::string to_json_text(std::span<const Summary> summaries) {
  return summaries.size() == 1 ? to_json_text(summaries.front()) : to_text(array_of(summaries, summary_json));
}

}  // namespace ascsim::sim
