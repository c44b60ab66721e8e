// Reads the vendor profiler's CSVs by their columns' names, which vary with the release and the chip.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>

#include "isa/errors.hpp"
#include "models/spelling.hpp"
#include "tools/calibration/csv.hpp"
#include "tools/compare/readers.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::compare {
namespace {

using calibration::CsvRow;

// Without case and spaces, which releases and people vary.
std::string key_of(std::string_view name) {
  std::string key = models::lower_case(name);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_'; });
  return key;
}

std::map<std::string, Measure> known_columns() {
  std::map<std::string, Measure> columns = {{key_of("Task Duration(us)"), task_duration()},
                                            {key_of("aicore_time(us)"), time_in_blocks("cube")},
                                            {key_of("aic_time(us)"), time_in_blocks("cube")},
                                            {key_of("aiv_time(us)"), time_in_blocks("vector")},
                                            {key_of("aic_mac_time(us)"), {Section::Busy, "cube", "cube"}},
                                            {key_of("aiv_vec_time(us)"), {Section::Busy, "vector", "vector"}}};
  for (const isa::CoreKind kind : {isa::CoreKind::Cube, isa::CoreKind::Vector}) {
    for (const isa::Pipe pipe : isa::kPipes) {
      if (!has_pipe(kind, pipe)) continue;
      const std::string column =
          fmt::format("ai{}_{}_time(us)", kind == isa::CoreKind::Cube ? 'c' : 'v', name_of(pipe));
      columns[key_of(column)] = {Section::Busy, std::string(name_of(kind)), std::string(name_of(pipe))};
    }
  }
  return columns;
}

class RowReader {
 public:
  explicit RowReader(const CsvRow& header) : header_(header) {
    static const std::map<std::string, Measure> kKnown = known_columns();
    for (size_t i = 0; i < header.cells.size(); ++i) {
      const std::string key = key_of(header.cells[i]);
      if (kKnown.contains(key)) measures_[i] = kKnown.at(key);
      if (key == "opname") name_column_ = i;
      is_per_core_ |= key == "subblockid";
    }
  }

  bool has_times() const { return !measures_.empty(); }
  bool is_per_core() const { return is_per_core_; }

  Launch read(const CsvRow& row) {
    const size_t needed = std::max(measures_.rbegin()->first, name_column_.value_or(0)) + 1;
    const size_t columns = header_.cells.size();
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    if (row.cells.size() < needed ||
        (row.cells.size() > columns && std::any_of(row.cells.begin() + columns, row.cells.end(), is_filled))) {
      throw RequestError(fmt::format("line {} has {} cells, but the header has {}; export the file again", row.line,
                                     row.cells.size(), columns));
    }
    Launch launch{name_column_ ? row.cells[*name_column_] : ""};
    for (const auto& [column, measure] : measures_) {
      const std::string key = key_of(row.cells[column]);
      if (!key.empty() && key != "n/a" && key != "na" && key != "#n/a") launch.times[measure] = time_in(row, column);
    }
    // The profiler fills the columns of a kind of core that did not run with zeros.
    for (const std::string kind : {"cube", "vector"}) {
      const auto core = launch.times.find(time_in_blocks(kind));
      if (core != launch.times.end() && core->second == 0)
        std::erase_if(launch.times, [&](const auto& time) { return time.first.core == kind; });
    }
    return launch;
  }

 private:
  // The last point or comma is the decimal mark. It must be the same in all times, or 1,234 would be unclear.
  double time_in(const CsvRow& row, size_t column) {
    const auto refuse = [&](std::string_view why) {
      throw RequestError(traces::printable(fmt::format("line {}: '{}' under `{}` {}", row.line,
                                                       row.cells[column].substr(0, 40), header_.cells[column], why)));
    };
    std::string digits = row.cells[column];
    if (const size_t last = digits.find_last_of(".,"); last != std::string::npos) {
      if (decimal_mark_.value_or(digits[last]) != digits[last])
        refuse("has another decimal mark than the times before; save them without thousands separators");
      decimal_mark_ = digits[last];
    }
    static const std::regex kGrouped("[0-9]{1,3}(([., ']|\u00a0|\u202f)[0-9]{3})+[.,][0-9]+");
    constexpr size_t kLongestNumber = 40;
    if (digits.size() < kLongestNumber && std::regex_match(digits, kGrouped))
      std::erase_if(digits, [&](char letter) { return (letter < '0' || letter > '9') && letter != decimal_mark_; });
    std::ranges::replace(digits, ',', '.');
    double time = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), time);
    constexpr double kLongestTime = 1e12;
    if (error != std::errc() || end != digits.data() + digits.size() || !(time >= 0 && time < kLongestTime))
      refuse("is not a time in microseconds");
    return time;
  }

  const CsvRow& header_;
  std::map<size_t, Measure> measures_;
  std::optional<size_t> name_column_;
  bool is_per_core_ = false;
  std::optional<char> decimal_mark_;
};

// The rows of one kernel follow each other, and become its mean core of each kind.
std::vector<Launch> mean_cores(const std::vector<Launch>& cores) {
  std::vector<Launch> launches;
  std::map<Measure, int> counts;
  for (const Launch& core : cores) {
    if (launches.empty() || launches.back().kernel != core.kernel) {
      launches.push_back({core.kernel});
      counts.clear();
    }
    for (const auto& [measure, time] : core.times) {
      double& mean = launches.back().times[measure];
      mean += (time - mean) / ++counts[measure];
    }
  }
  return launches;
}

}  // namespace

Profile parse_profile(std::string_view bytes) {
  const std::vector<CsvRow> rows = calibration::parse_csv(bytes).rows;
  // A spreadsheet may have a title above the header.
  const auto header = std::ranges::find_if(rows, [](const CsvRow& row) { return RowReader(row).has_times(); });
  if (header == rows.end()) {
    throw RequestError(
        "it has no column `Task Duration(us)`, `aic_time(us)` or `aiv_time(us)`; name an op_summary*.csv, an "
        "OpBasicInfo.csv or a PipeUtilization.csv");
  }
  RowReader reader(*header);
  Profile profile{reader.is_per_core()};
  for (auto row = header + 1; row != rows.end(); ++row) {
    if (row->cells == header->cells) continue;  // where files were joined
    if (Launch launch = reader.read(*row); !launch.times.empty()) profile.launches.push_back(std::move(launch));
  }
  if (profile.launches.empty()) throw RequestError("it has a header, but no row with a time");
  if (profile.is_per_core) profile.launches = mean_cores(profile.launches);
  return profile;
}

}  // namespace ascsim::compare
