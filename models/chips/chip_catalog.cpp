#include "models/chips/chip_catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "isa/decoding.hpp"
#include "isa/spelling.hpp"
#include "models/chips/chip_files.hpp"

namespace ascsim::models {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kLargestFile = 1 << 20;
constexpr int kDeepestNesting = 8;
const std::vector<std::string> kOrigins = {"documented", "measured", "inferred", "fitted", "assumed", "user"};
const std::vector<std::string> kArchitectures = {"a2a3", "a5"};

enum class Author : bool { Project, User };

ChipSpec build_chip(std::string_view json_text, std::string_view default_name, Author author);

Json parse_json(std::string_view text) {
  std::vector<std::set<std::string>> keys_seen;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kDeepestNesting) throw RequestError("it is nested deeper than any chip file");
    if (event == Json::parse_event_t::object_start) keys_seen.emplace_back();
    if (event == Json::parse_event_t::object_end) keys_seen.pop_back();
    if (event == Json::parse_event_t::key && !keys_seen.back().insert(lower_case(parsed.get<std::string>())).second) {
      throw RequestError(fmt::format("the key {} stands twice; keep one", parsed.dump()));
    }
    return true;
  };
  try {
    return Json::parse(text, watch, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw RequestError(fmt::format("it is not valid JSON: {}", reason.substr(reason.find("] ") + 2)));
  }
}

void require_object(const Json& json, std::string_view what, const std::vector<std::string>& keys) {
  if (!json.is_object()) throw RequestError(fmt::format("{} must be a JSON object", what));
  for (const auto& item : json.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    throw RequestError(fmt::format("{} has the unknown key '{}'; the nearest is '{}' (it takes {})", what, item.key(),
                                   nearest_name(item.key(), keys), fmt::join(keys, ", ")));
  }
}

std::string text_at(const Json& json, const std::string& key, std::string_view fallback) {
  if (!json.contains(key)) return std::string(fallback);
  if (!json[key].is_string()) throw RequestError(fmt::format("'{}' must be a string, not {}", key, json[key].dump()));
  return json[key].get<std::string>();
}

template <typename Enum>
Enum choice_at(const Json& json, const std::string& key, const std::vector<std::string>& choices,
               std::string_view fallback) {
  const std::string given = text_at(json, key, fallback);
  const auto found = std::ranges::find(choices, lower_case(given));
  if (found == choices.end()) {
    throw RequestError(fmt::format("'{}' is '{}', but must be one of {}", key, given, fmt::join(choices, ", ")));
  }
  return static_cast<Enum>(found - choices.begin());
}

Figure parse_figure(const std::string& key, const Json& json) {
  if (json.is_number()) return {json.get<double>()};
  if (json.is_object()) require_object(json, fmt::format("the figure '{}'", key), {"value", "origin", "source"});
  if (!json.is_object() || !json.contains("value") || !json["value"].is_number()) {
    throw RequestError(fmt::format("the figure '{}' must be a number without quotes, not {}", key, json.dump()));
  }
  return {json["value"].get<double>(), choice_at<Origin>(json, "origin", kOrigins, "user"),
          text_at(json, "source", "")};
}

const Json& soc_table() {
  static const Json kTable = Json::parse(embedded_soc_table());
  return kTable;
}

std::optional<ChipSpec> find_named(std::string_view name) {
  const std::string wanted = lower_case(name);
  for (const EmbeddedFile& file : embedded_chips()) {
    if (file.stem == wanted) return build_chip(file.text, file.stem, Author::Project);
  }
  for (const Json& family : soc_table()["families"]) {
    for (const auto& entry : family["names"]) {
      const auto soc = entry.get<std::string>();
      if (lower_case(soc) != wanted && lower_case(soc) != "ascend" + wanted) continue;
      ChipSpec spec = load_chip(family["base"].get<std::string>());
      if (family.contains("figures")) {
        spec.validation =
            fmt::format("not validated: other cores, clock or memory than {}, which is {}", spec.name, spec.validation);
        spec.name = soc;
      }
      const Json figures = family.value("figures", Json::object());
      for (const auto& item : figures.items()) {
        Figure figure{item.value().get<double>(), Origin::Documented, soc_table()["source"].get<std::string>()};
        if (item.key() == "hbm.gb_per_s") {
          figure = {figure.value, Origin::Inferred, soc_table()["bandwidth_source"].get<std::string>()};
        } else if (family.contains("inferred_from")) {
          figure = {figure.value, Origin::Inferred, "as " + family["inferred_from"].get<std::string>()};
        }
        spec.set(item.key(), figure);
      }
      return spec;
    }
  }
  return std::nullopt;
}

std::string unknown_chip(std::string_view name) {
  std::vector<std::string> names = built_in_chips();
  std::ranges::copy(vendor_soc_names(), std::back_inserter(names));
  return fmt::format("there is no chip '{}'; the nearest is '{}' (built in: {}; `ascsim chips` lists the SoC names)",
                     name, nearest_name(name, names), fmt::join(built_in_chips(), ", "));
}

// Only a built-in chip may stand alone. A user's file needs a base, so that it still opens when figures are added.
ChipSpec starting_point(const Json& json, Author author) {
  if (!json.contains("base")) {
    if (author == Author::User) throw RequestError(R"(it names no base; add for example "base": "910b1")");
    return {.architecture = choice_at<isa::Architecture>(json, "architecture", kArchitectures, "")};
  }
  if (json.contains("architecture")) throw RequestError("the base gives the architecture; remove 'architecture'");
  const std::string base = json["base"].is_number_integer() ? json["base"].dump() : text_at(json, "base", "");
  if (auto spec = find_named(base)) return *spec;
  throw RequestError("its base is unknown: " + unknown_chip(base));
}

ChipSpec build_chip(std::string_view json_text, std::string_view default_name, Author author) {
  const Json json = parse_json(json_text);
  if (json.is_object() && json.contains("format") && json["format"] != kChipFormat) {
    if (!json["format"].is_number()) throw RequestError("'format' must be a number without quotes");
    throw RequestError(
        fmt::format("its format is {}, and this ascsim reads format {}; a higher one needs a newer ascsim",
                    json["format"].dump(), kChipFormat));
  }
  require_object(json, "a chip",
                 {"format", "name", "description", "validation", "unseen_error", "base", "architecture", "figures"});

  ChipSpec spec = starting_point(json, author);
  spec.name = text_at(json, "name", default_name);
  spec.description = text_at(json, "description", spec.description);
  spec.validation =
      text_at(json, "validation", author == Author::User ? "not validated: a chip file of your own" : spec.validation);
  if (json.contains("unseen_error")) {
    const Json& error = json["unseen_error"];
    if (!error.is_number() || error < 0)
      throw RequestError(fmt::format("'unseen_error' must be a number such as 0.1, not {}", error.dump()));
    spec.unseen_error = error.get<double>();
  }
  const Json figures = json.value("figures", Json::object());
  if (!figures.is_object()) throw RequestError(R"('figures' must be a JSON object, such as {"cores": 20})");
  for (const auto& item : figures.items()) spec.set(item.key(), parse_figure(item.key(), item.value()));

  for (const std::string& key : figure_keys(spec.architecture)) {
    if (!spec.figures.contains(key)) throw RequestError(fmt::format("it lacks the figure '{}'", key));
  }
  return spec;
}

}  // namespace

std::string_view name_of(Origin origin) { return kOrigins[isa::index_of(origin)]; }

std::vector<std::string> built_in_chips() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_chips()) names.emplace_back(file.stem);
  return names;
}

std::vector<std::string> vendor_soc_names() {
  std::vector<std::string> names;
  for (const Json& family : soc_table()["families"]) {
    for (const auto& entry : family["names"]) names.push_back(entry.get<std::string>());
  }
  return names;
}

ChipSpec parse_chip(std::string_view json_text, std::string_view default_name) {
  return build_chip(json_text, default_name, Author::User);
}

ChipSpec load_chip(std::string_view name_or_path) {
  if (auto spec = find_named(name_or_path)) return *spec;

  const std::filesystem::path path(name_or_path);
  std::error_code ignored;
  if (!path.has_extension() && !path.has_parent_path() && !std::filesystem::exists(path, ignored)) {
    throw RequestError(unknown_chip(name_or_path));
  }
  try {
    return parse_chip(read_text_file(path, kLargestFile), path.stem().string());
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("chip file '{}': {}", name_or_path, error.what()));
  }
}

void apply_setting(ChipSpec& spec, std::string_view setting) {
  const size_t equals = setting.find('=');
  const auto trimmed = [](std::string_view text) { return boost::algorithm::trim_copy(std::string(text)); };
  const std::string text = equals == std::string_view::npos ? "" : trimmed(setting.substr(equals + 1));
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw RequestError(fmt::format("--set takes KEY=NUMBER, such as cores=20, not '{}'", setting));
  }
  spec.set(trimmed(setting.substr(0, equals)), {value, Origin::User, "--set"});
  if (!spec.validation.starts_with("not validated"))
    spec.validation = fmt::format("not validated: {} with figures of your own", spec.name);
}

std::string chip_to_json(const ChipSpec& spec) {
  // With a base, the file still opens when a later release adds figures.
  const std::vector<std::string> built_in = built_in_chips();
  const bool is_built_in = std::ranges::find(built_in, spec.name) != built_in.end();
  const std::string base = is_built_in ? spec.name : spec.architecture == isa::Architecture::A5 ? "950" : "910b1";
  Json json = {{"format", kChipFormat}, {"name", spec.name}, {"description", spec.description}, {"base", base}};
  std::vector<std::string> keys = figure_keys(spec.architecture);
  for (const auto& [key, figure] : spec.figures) {
    if (successor_of(key)) keys.push_back(key);
  }
  for (const std::string& key : keys) {
    const Figure& figure = spec.figures.at(key);
    json["figures"][key] = {{"value", figure.value}, {"origin", name_of(figure.origin)}, {"source", figure.source}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ascsim::models
