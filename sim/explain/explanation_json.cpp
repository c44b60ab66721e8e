#include "sim/explain/explanation_json.hpp"

#include "sim/explain/verdict.hpp"

namespace ascsim::sim {
namespace {

template <typename Range, typename ToJson>
Json array_of(const Range& range, ToJson to_json) {
  Json array = Json::array();
  for (const auto& element : range) array.push_back(to_json(element));
  return array;
}

Json place_json(const LineTimes& line) {
  return {{"pipe", name_of(line.pipe)}, {"op", line.op}, {"file", line.where.file}, {"line", line.where.line}};
}

Json parts_json(const std::vector<PathPart>& parts) {
  Json json = Json::object();
  for (const PathPart& part : parts) json[std::string(part.name)] = part.time;
  return json;
}

Json waits_json(const Session& session) {
  std::vector<std::pair<traces::AwaitedSync, traces::CallTotals>> waits(session.profile().waits().begin(),
                                                                        session.profile().waits().end());
  std::ranges::stable_sort(waits, std::greater(), [](const auto& wait) { return wait.second.waiting_cycles; });
  return array_of(waits, [&](const auto& wait) {
    return Json{{"sync", wait.first.sync},
                {"core", name_of(wait.first.core)},
                {"pipe", name_of(wait.first.pipe)},
                {"count", wait.second.count},
                {"us", wait.second.waiting_cycles / session.chip().clock_mhz}};
  });
}

Json core_json(const std::pair<const models::CoreId, CoreTimes>& core) {
  Json json = {{"core", core.first.name()}, {"blocks", core.second.blocks}, {"time_us", core.second.in_blocks}};
  for (const isa::Pipe pipe : isa::kPipes) {
    if (has_pipe(core.first.kind(), pipe))
      json["busy_us"][std::string(name_of(pipe))] = core.second.busy[isa::index_of(pipe)];
  }
  return json;
}

}  // namespace

void add_explanation(Json& summary, const Session& session) {
  const Explanation explanation = explain(session);
  const Verdict verdict = judge(explanation, session.chip());
  summary["verdict"] = {{"bound", verdict.bound}, {"lines", verdict.lines}};
  summary["critical_path"] = array_of(explanation.critical_lines, [](const LineTimes& line) {
    Json json = place_json(line);
    json["us"] = line.critical;
    return json;
  });
  summary["critical_path_by_pipe"] = parts_json(explanation.critical_by_pipe);
  summary["critical_path_by_resource"] = parts_json(explanation.critical_by_resource);
  summary["lines"] = array_of(explanation.lines, [](const LineTimes& line) {
    Json json = place_json(line);
    json.update(Json{{"source", line.source},
                     {"count", line.count},
                     {"busy_us", line.busy},
                     {"wait_us", line.waiting},
                     {"critical_us", line.critical}});
    return json;
  });
  summary["waits"] = waits_json(session);
  summary["stages"] = array_of(explanation.stages, [](const auto& stage) {
    return Json{{"name", stage.first}, {"busy_us", stage.second.busy}, {"critical_us", stage.second.critical}};
  });
  summary["per_core"] = array_of(explanation.cores, core_json);
  const Roofline& roofline = explanation.roofline;
  summary["roofline"] = {{"flops", roofline.flops},
                         {"gm_bytes", roofline.gm_bytes},
                         {"hbm_bytes", roofline.hbm_bytes},
                         {"peak_tflops", roofline.peak_tflops},
                         {"l2_gb_per_s", session.chip().l2.gb_per_s},
                         {"hbm_gb_per_s", session.chip().hbm.gb_per_s},
                         {"floor_us", roofline.floor},
                         {"roof", roofline.roof}};
}

}  // namespace ascsim::sim
