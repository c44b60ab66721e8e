// Reads summary.json, of this release or an earlier one.
#include <fmt/format.h>

#include "isa/errors.hpp"
#include "sim/files/json.hpp"
#include "sim/run/summary_json.hpp"
#include "tools/compare/readers.hpp"

namespace ascsim::compare {
namespace {

using Json = nlohmann::json;

constexpr double kLongestTime = 1e12;

bool is_nested_within(const Json& json, int depth) {
  return !json.is_structured() || (depth > 0 && std::ranges::all_of(json, [&](const Json& member) {
                                     return is_nested_within(member, depth - 1);
                                   }));
}

// A value that knows where it stands, so that an error can name the field.
class Field {
 public:
  Field(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

  bool has(const std::string& key) const { return json_.contains(key); }
  Field operator[](const std::string& key) const {
    require(json_.is_object(), "an object");
    const std::string path = path_.empty() ? key : path_ + "." + key;
    if (!has(key)) throw RequestError(fmt::format("it is damaged, as `{}` is missing; run the kernel again", path));
    return {json_.at(key), path};
  }
  // Those of an object, or of a list with their indexes. None if the field is missing.
  std::vector<std::pair<std::string, Field>> members_of(const std::string& key) const {
    std::vector<std::pair<std::string, Field>> members;
    if (!has(key) || json_.at(key).is_null()) return members;
    const Field parent = (*this)[key];
    parent.require(parent.json_.is_structured(), "a list or an object");
    for (const auto& item : parent.json_.items())
      members.emplace_back(item.key(), Field(item.value(), parent.path_ + "." + item.key()));
    return members;
  }

  double time() const {
    require(json_.is_number() && std::abs(json_.get<double>()) < kLongestTime, "a time");
    return json_.get<double>();
  }
  int64_t count() const {
    require(json_.is_number_integer() && json_.get<int64_t>() >= 0, "a whole number");
    return json_.get<int64_t>();
  }
  std::string text() const {
    require(json_.is_string(), "text");
    return json_.get<std::string>();
  }
  std::string spelling() const {
    constexpr int kDeepest = 32;
    require(is_nested_within(json_, kDeepest), "a setting, being nested too deeply");
    return json_.is_string() ? text() : json_.dump();
  }

 private:
  void require(bool holds, std::string_view what) const {
    if (!holds) throw RequestError(fmt::format("it is damaged, as `{}` is not {}; run the kernel again", path_, what));
  }

  const Json& json_;
  std::string path_;
};

// With a callback, the parser would search a list again after each of its members.
Json parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw RequestError(error.byte > text.size()
                           ? "it is cut short; run the kernel again"
                           : fmt::format("it is not valid JSON at byte {}; run the kernel again", error.byte));
  } catch (const Json::out_of_range&) {
    throw RequestError("it has a number that is out of range; run the kernel again");
  }
}

void read_times(const Field& summary, Result& result) {
  Times& times = result.times;
  times[task_duration()] = summary["time_us"].time();
  for (const auto& [kind, core] : summary.members_of("cores")) {
    times[time_in_blocks(kind)] = core["time_us"].time();
    for (const auto& [name, pipe] : core.members_of("pipes")) {
      times[{Section::Busy, kind, name}] = pipe["busy_us"].time();
      for (const auto& [reason, stall] : pipe.members_of("stalls_us"))
        times[{Section::Waits, kind, fmt::format("{}, {}", name, reason)}] = stall.time();
    }
  }
  for (const auto& [pipe, time] : summary.members_of("critical_path_by_pipe"))
    times[{Section::CriticalPath, "", pipe}] = time.time();
  const auto stages = summary.members_of("stages");
  for (const auto& [index, stage] : stages)
    times[{Section::Stages, "", stage["name"].text()}] = stage["busy_us"].time();

  if (summary.has("cores")) result.sections = {Section::Waits};
  if (summary.has("critical_path_by_pipe")) result.sections.push_back(Section::CriticalPath);
  if (!stages.empty()) result.sections.push_back(Section::Stages);
}

void read_lines(const Field& summary, Result& result) {
  if (!summary.has("lines")) {
    result.notes.emplace_back(
        "is from an earlier release, and has no source lines or critical path; run it again for them");
    return;
  }
  result.lines.emplace();
  for (const auto& [index, line] : summary.members_of("lines")) {
    result.lines->push_back({line["file"].text(), line["line"].count(), line.has("source") ? line["source"].text() : "",
                             line["op"].text(), line["pipe"].text(), line["count"].count(), line["busy_us"].time(),
                             line["wait_us"].time(), line["critical_us"].time()});
  }
}

// A time means little if the kernel was wrong.
void note_faults(const Field& summary, Result& result) {
  if (summary.has("interrupted")) result.notes.emplace_back("was interrupted");
  if (summary.has("check") && summary["check"]["status"].text() == "fail")
    result.notes.emplace_back("failed its check of the values");
  for (const auto& [index, finding] : summary.members_of("findings")) {
    if (finding["severity"].text() != "error") continue;
    const std::string note = fmt::format("has an error finding: {}", finding["kind"].text());
    if (std::ranges::count(result.notes, note) == 0) result.notes.push_back(note);
  }
}

}  // namespace

Result parse_summary(std::string_view text) {
  const Json json = parse_json(text);
  const Field summary(json, "");
  if (summary.has("traceEvents")) throw RequestError("it is a trace; name the run's folder, or its summary.json");
  if (!summary.has("format")) throw RequestError("it is not a summary.json of ascsim, as it has no `format`");
  if (const int64_t format = summary["format"].count(); format > sim::kSummaryFormat) {
    throw RequestError(fmt::format("it has format {}, and this ascsim reads up to {}; use a newer ascsim", format,
                                   sim::kSummaryFormat));
  }

  Result result;
  read_times(summary, result);
  result.description = fmt::format("{} on {}", summary["kernel"].text(), summary["chip"].text());
  for (const char* group : {"params", "chip_overrides"}) {
    for (const auto& [name, value] : summary.members_of(group)) result.settings[name] = value.spelling();
  }
  result.settings["chip"] = summary["chip"].text();
  if (summary.has("blocks")) result.settings["blocks"] = summary["blocks"].spelling();
  if (summary.has("memory")) result.settings["l2"] = summary["memory"]["l2"].text();
  for (const auto& [index, launch] : summary.members_of("launches"))
    result.launches.push_back({launch["kernel"].text()});
  if (summary.has("verdict")) result.bound = summary["verdict"]["bound"].text();
  if (summary.has("trace_file")) result.trace_file = summary["trace_file"].text();
  if (summary.has("trace_note")) result.notes.push_back("has a trace that " + summary["trace_note"].text());
  read_lines(summary, result);
  note_faults(summary, result);
  return result;
}

}  // namespace ascsim::compare
