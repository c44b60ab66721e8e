#include "sim/run/sarif.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "sim/files/json.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

// Code review wants paths from the repository's root, which is where a CI job runs.
std::string uri_of(const std::string& file) {
  std::error_code ignored;
  const fs::path path = fs::path(file).lexically_normal(), inside = path.lexically_relative(fs::current_path(ignored));
  const bool is_inside = path.is_absolute() && !inside.empty() && *inside.begin() != "..";
  std::string uri = path.is_absolute() && !is_inside ? "file://" : "";
  for (const char c : (is_inside ? inside : path).string()) {
    const bool is_plain =
        std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

// In SARIF, square brackets would make a link.
Json message_of(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '[' || c == ']' || c == '\\' ? "\\" : "").push_back(c);
  return {{"text", escaped}};
}

Json location_of(const SourceLine& line) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(line.file)}}}, {"region", {{"startLine", line.line}}}}}};
}

Json result_of(const Finding& finding) {
  constexpr std::array kLevels = {"error", "warning", "note"};
  Json result = {{"ruleId", name_of(finding.kind)},
                 {"level", kLevels[isa::index_of(finding.severity)]},
                 {"message", message_of(fmt::format("{}\nFix: {}", finding.message(), finding.fix))},
                 {"occurrenceCount", finding.count},
                 {"locations", Json::array()}};
  const auto relate = [&](const SourceLine& line, std::string_view note) {
    Json& related = result["relatedLocations"];
    Json location = location_of(line);
    location.update(Json{{"id", related.size()}, {"message", message_of(note)}});
    related.push_back(std::move(location));
  };
  for (const FindingSite& site : finding.sites) {
    if (site.line < 1) continue;
    if (result["locations"].empty()) {
      result["locations"].push_back(location_of(site));
    } else {
      relate(site, site.note.empty() ? "also here" : site.note);
    }
    for (const SourceLine& caller : site.callers) relate(caller, "called from here");
  }
  return result;
}

}  // namespace

std::string to_sarif(std::span<const Finding> findings) {
  std::set<FindingKind> kinds;
  for (const Finding& finding : findings) kinds.insert(finding.kind);
  const Json driver = {{"name", "ascsim"}, {"rules", array_of(kinds, [](FindingKind kind) {
                                              return Json{{"id", name_of(kind)}};
                                            })}};
  const Json run = {{"tool", {{"driver", driver}}}, {"results", array_of(findings, result_of)}};
  return to_text({{"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace ascsim::sim
