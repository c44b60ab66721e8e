// Finds the files of one side, and puts them together.
#include <fmt/format.h>

#include <algorithm>

#include "isa/decoding.hpp"
#include "isa/spelling.hpp"
#include "tools/compare/readers.hpp"

namespace ascsim::compare {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = 256 << 20;
constexpr std::string_view kOpSummary = "op_summary", kBasicInfo = "OpBasicInfo", kPipeUtilization = "PipeUtilization";

template <typename Parse>
auto parse_file(const fs::path& path, Parse parse) {
  try {
    if (!fs::is_regular_file(path)) throw RequestError("it is not a regular file");
    if (fs::is_empty(path)) throw RequestError("it is empty");
    return parse(read_text_file(path, kLargestFile));
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

Result read_run(const fs::path& summary) {
  Result result = parse_file(summary, parse_summary);
  // A summary that was copied under another name does not belong to the trace beside it.
  for (const char* name : {"trace.json", "trace.json.gz"}) {
    const fs::path trace = summary.parent_path() / name;
    if (result.trace_file.value_or(name) != name) continue;  // an earlier run's
    if (!result.timeline && summary.filename() == "summary.json" && fs::exists(trace))
      result.timeline = read_trace(trace);
  }
  if (!result.timeline) {
    result.notes.emplace_back("has no trace.json, so no timeline");
  } else if (!result.timeline->note.empty()) {
    result.notes.push_back(result.timeline->note);
  }
  return result;
}

// The only CSV whose name starts so, no deeper than the profiler puts it.
std::optional<fs::path> find_csv(const fs::path& folder, std::string_view stem, int depth) {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end; entry != end;
       ++entry) {
    if (entry.depth() == depth) entry.disable_recursion_pending();
    const std::string name = entry->path().filename();
    if (name.starts_with(stem) && name.ends_with(".csv")) found.push_back(entry->path());
  }
  if (found.empty()) return std::nullopt;
  if (found.size() == 1) return found.front();
  std::ranges::sort(found);
  const bool share_a_folder = found[0].parent_path() == found[1].parent_path();
  const auto name = [&](size_t i) { return (share_a_folder ? found[i] : found[i].parent_path()).string(); };
  throw RequestError(fmt::format("'{}' holds {} results, such as '{}' and '{}'; name one", folder.string(),
                                 found.size(), name(0), name(1)));
}

// `msprof op` writes the duration and the pipes to two files with the same suffix.
std::optional<fs::path> partner_of(const fs::path& csv) {
  const std::string name = csv.filename();
  for (const auto& [own, other] : {std::pair(kBasicInfo, kPipeUtilization), std::pair(kPipeUtilization, kBasicInfo)}) {
    if (!name.starts_with(own)) continue;
    fs::path partner = csv.parent_path() / (std::string(other) + name.substr(own.size()));
    if (fs::exists(partner)) return partner;
  }
  return std::nullopt;
}

Result read_profile(const fs::path& csv) {
  Profile profile = parse_file(csv, parse_profile);
  if (const auto partner = partner_of(csv)) {
    Profile other = parse_file(*partner, parse_profile);
    if (profile.is_per_core) std::swap(profile, other);
    if (profile.launches.size() != other.launches.size()) {
      throw RequestError(fmt::format("'{}' and '{}' have different numbers of launches; move one of them away",
                                     csv.string(), partner->string()));
    }
    for (size_t i = 0; i < profile.launches.size(); ++i) profile.launches[i].times.merge(other.launches[i].times);
    profile.notes.insert(profile.notes.end(), other.notes.begin(), other.notes.end());
  }
  Result result{.is_from_board = true, .launches = std::move(profile.launches), .notes = std::move(profile.notes)};
  result.notes.emplace_back("is a profiler's CSV, which has no timeline and no source lines");
  if (!result.launches.front().times.contains(task_duration()))
    result.notes.emplace_back("has no task duration; that is in OpBasicInfo.csv, which belongs beside it");
  return result;
}

Result read_path(const fs::path& path) {
  if (!fs::exists(path)) throw RequestError(fmt::format("'{}' does not exist", path.string()));
  if (!fs::is_directory(path)) {
    const std::string name = lower_case(path.filename().string());
    if (name == "trace.json" || name == "trace.json.gz" || name.ends_with(".html"))
      throw RequestError(fmt::format("'{}' is only a part of a result; name its folder", path.string()));
    return name.ends_with(".json") ? read_run(path) : read_profile(path);
  }
  if (fs::exists(path / "summary.json")) return read_run(path / "summary.json");
  constexpr int kDeepest = 3;
  for (const std::string_view stem : {kOpSummary, kBasicInfo, kPipeUtilization}) {
    const auto csv = find_csv(path, stem, kDeepest);
    if (!csv) continue;
    const fs::path summary = csv->parent_path() / "summary.json";
    return fs::exists(summary) ? read_run(summary) : read_profile(*csv);
  }
  throw RequestError(fmt::format(
      "'{}' has no summary.json, op_summary*.csv, OpBasicInfo.csv or PipeUtilization.csv; name the folder of one run",
      path.string()));
}

}  // namespace

Result read_result(const fs::path& path) {
  try {
    Result result = read_path(path);
    result.path = path;
    return result;
  } catch (const fs::filesystem_error& error) {
    throw RequestError(fmt::format("cannot read '{}': {}", path.string(), error.code().message()));
  }
}

}  // namespace ascsim::compare
