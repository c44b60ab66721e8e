// A comparison as compare.json.
#include "sim/files/json.hpp"
#include "tools/compare/comparison.hpp"

namespace ascsim::compare {
namespace {

using sim::Json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json side_json(const Result& result) {
  return {{"path", result.path},
          {"kind", result.is_from_board ? "profile" : "run"},
          {"description", result.description},
          {"bound", result.bound.empty() ? Json() : Json(result.bound)},
          {"notes", result.notes}};
}

Json time_json(const TimePair& pair) {
  constexpr std::array kSections = {"total", "cores", "busy", "waits", "critical_path", "stages"};
  const Measure& measure = pair.measure;
  return {{"section", kSections[isa::index_of(measure.section)]},
          {"core", measure.core.empty() ? Json() : Json(measure.core)},
          {"name", measure.name},
          {"a_us", or_null(pair.a)},
          {"b_us", or_null(pair.b)},
          {"change_us", or_null(pair.change())}};
}

Json line_json(const Line* line) {
  if (line == nullptr) return {};
  return {{"file", line->file},       {"line", line->number},     {"source", line->source},
          {"op", line->op},           {"pipe", line->pipe},       {"count", line->count},
          {"busy_us", line->busy_us}, {"wait_us", line->wait_us}, {"critical_us", line->critical_us}};
}

}  // namespace

std::string to_json_text(const Comparison& comparison) {
  Json json = {{"format", kCompareFormat},
               {"a", side_json(comparison.a)},
               {"b", side_json(comparison.b)},
               {"speedup", nullptr},
               {"settings", Json::object()},
               {"times", Json::array()},
               {"lines", comparison.lines ? Json::array() : Json()}};
  for (const SettingPair& pair : comparison.settings)
    json["settings"][pair.name] = {{"a", or_null(pair.a)}, {"b", or_null(pair.b)}};
  for (const TimePair& pair : comparison.times) {
    if (pair.measure == task_duration() && pair.a && pair.b > 0) json["speedup"] = *pair.a / *pair.b;
    json["times"].push_back(time_json(pair));
  }
  for (const LinePair& pair : comparison.lines.value_or(std::vector<LinePair>()))
    json["lines"].push_back({{"a", line_json(pair.a)}, {"b", line_json(pair.b)}});
  return sim::to_text(json);
}

}  // namespace ascsim::compare
