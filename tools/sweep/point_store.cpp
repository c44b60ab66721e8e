#include "tools/sweep/point_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "sim/files/output_file.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kDeepestNesting = 4;

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json parse(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth <= kDeepestNesting; });
}

std::string checksum_of(const std::string& key, const Json& point) {
  return digest_of(key + to_text({point.at("result"), point.at("variables"), point.at("observations")}));
}

Json to_json(const Result& result) {
  return {{"status", name_of(result.status)},
          {"reason", result.reason},
          {"time_us", result.time_us},
          {"figures", result.figures},
          {"values_pass", result.values_pass},
          {"sync_was_checked", result.sync_was_checked},
          {"is_full_run", result.is_full_run},
          {"time_needs_values", result.time_needs_values},
          {"is_judged_by_program", result.is_judged_by_program}};
}

Result from_json(const Json& json) {
  const auto* status = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
  if (status == kStatusNames.end()) throw RequestError("is damaged: its status is unknown");
  return {.status = static_cast<Status>(status - kStatusNames.begin()),
          .reason = json.at("reason"),
          .time_us = json.at("time_us"),
          .figures = json.at("figures"),
          .values_pass = json.at("values_pass"),
          .is_judged_by_program = json.at("is_judged_by_program"),
          .sync_was_checked = json.at("sync_was_checked"),
          .is_full_run = json.at("is_full_run"),
          .time_needs_values = json.at("time_needs_values")};
}

StoredPoint parse_point(const std::string& key, const std::string& text) {
  try {
    const Json json = parse(text);
    if (const int64_t format = json.at("format"); format != kPointFormat) {
      throw RequestError(fmt::format("has {} format {}, and this ascsim reads format {}",
                                     format > kPointFormat ? "the newer" : "the unknown", format, kPointFormat));
    }
    if (json.at("checksum") != checksum_of(key, json)) throw RequestError("is damaged: its checksum is wrong");
    return {from_json(json.at("result")), json.at("variables"), json.at("observations")};
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw RequestError(fmt::format("is damaged: {}", reason.substr(reason.find("] ") + 2, 200)));
  }
}

}  // namespace

std::optional<StoredPoint> PointStore::find(const std::string& key) const {
  const fs::path file = folder_ / (key + ".json");
  if (std::error_code ignored; !fs::exists(file, ignored)) return std::nullopt;
  try {
    return parse_point(key, compiler::read_text(file));
  } catch (const RequestError& error) {
    throw RequestError(
        fmt::format("the stored point '{}' {}; delete the file to run that point again", file.string(), error.what()));
  }
}

void PointStore::put(const std::string& key, const compiler::Command& words, const StoredPoint& point) const {
  Json json = {{"format", kPointFormat},
               {"run", words},
               {"result", to_json(point.result)},
               {"variables", point.variables},
               {"observations", point.observations}};
  json["checksum"] = checksum_of(key, json);
  sim::write_file(folder_ / (key + ".json"), to_text(json));
}

fs::path PointStore::file_of_observations(const std::string& name) const { return folder_ / "observed" / name; }

std::optional<witness::Observations> PointStore::find_observations(const std::string& name) const {
  const fs::path file = file_of_observations(name);
  if (digest_of_file(file) != name) return std::nullopt;
  return witness::parse_observations(compiler::read_text(file));
}

std::string PointStore::put_observations(witness::Observations observations) const {
  for (witness::Observation& observation : observations)
    observation.stamp = {};  // they mean nothing on another machine
  const std::string text = witness::to_text(observations);
  std::string name = digest_of(text);
  if (digest_of_file(file_of_observations(name)) != name) sim::write_file(file_of_observations(name), text);
  return name;
}

std::set<compiler::Command> PointStore::words_of_other_points(const std::set<std::string>& keys) const {
  std::set<compiler::Command> words;
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(folder_, ignored)) {
    if (file.path().extension() != ".json" || !file.is_regular_file(ignored) || keys.contains(file.path().stem()))
      continue;
    try {
      words.insert(parse(compiler::read_text(file)).at("run").get<compiler::Command>());
    } catch (const Json::exception&) {
      continue;  // this sweep needs nothing of that file
    }
  }
  return words;
}

}  // namespace ascsim::sweep
