#include "tools/sweep/point_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "isa/errors.hpp"
#include "sim/files/output_file.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::sweep {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kDeepestNesting = 4;

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

std::string checksum_of(const std::string& key, const Json& result) {
  return compiler::digest_of(key + to_text(result));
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
          .is_judged_by_program = json.value("is_judged_by_program", false),
          .sync_was_checked = json.at("sync_was_checked"),
          .is_full_run = json.at("is_full_run"),
          .time_needs_values = json.at("time_needs_values")};
}

Result parse_point(const std::string& key, const std::string& text) {
  try {
    const Json json =
        Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth <= kDeepestNesting; });
    if (const int64_t format = json.at("format"); format != kPointFormat) {
      throw RequestError(fmt::format("has {} format {}, and this ascsim reads format {}",
                                     format > kPointFormat ? "the newer" : "the unknown", format, kPointFormat));
    }
    if (json.at("checksum") != checksum_of(key, json.at("result")))
      throw RequestError("is damaged: its checksum is wrong");
    return from_json(json.at("result"));
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw RequestError(fmt::format("is damaged: {}", reason.substr(reason.find("] ") + 2, 200)));
  }
}

}  // namespace

std::optional<Result> PointStore::find(const std::string& key) const {
  const std::filesystem::path file = folder_ / (key + ".json");
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return std::nullopt;
  try {
    return parse_point(key, compiler::read_text(file));
  } catch (const RequestError& error) {
    throw RequestError(
        fmt::format("the stored point '{}' {}; delete the file to run that point again", file.string(), error.what()));
  }
}

void PointStore::put(const std::string& key, const compiler::Command& words, const Result& result) const {
  const Json stored = to_json(result);
  sim::write_file(
      folder_ / (key + ".json"),
      to_text({{"format", kPointFormat}, {"run", words}, {"result", stored}, {"checksum", checksum_of(key, stored)}}));
}

}  // namespace ascsim::sweep
