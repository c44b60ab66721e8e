// Reads the vendor profiler's CSVs by their columns' names, which vary with the release and the chip.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <span>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"
#include "tools/calibration/csv.hpp"
#include "tools/calibration/table_numbers.hpp"
#include "tools/compare/readers.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::compare {
namespace {

using calibration::CsvRow;

// Without case, spaces and the brackets of a Chinese keyboard, which releases and people vary.
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_'; });
  boost::replace_all(key, "（", "(");
  boost::replace_all(key, "）", ")");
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
      if (key == "subblockid") core_column_ = i;
    }
  }

  bool has_times() const { return !measures_.empty(); }
  bool is_per_core() const { return core_column_.has_value(); }

  // A kernel's name may start with '#', so a comment is told by its lack of times.
  bool is_comment(const CsvRow& row) const {
    const auto has_time = [&](const auto& column) { return calibration::is_number(row.cell(column.first)); };
    return row.start == CsvRow::Start::Comment ||
           (row.start == CsvRow::Start::Hash && (measures_.contains(0) || std::ranges::none_of(measures_, has_time)));
  }

  void learn_from(const CsvRow& row) {
    for (const auto& [column, measure] : measures_) numbers_.learn_from(row.cell(column));
    has_labels_ |= is_labelled(row);
  }
  const std::string& note() const { return numbers_.note(); }

  Launch read(const CsvRow& row) {
    if (row.cells.size() <= std::max(measures_.rbegin()->first, name_column_.value_or(0))) {
      throw RequestError(fmt::format("line {} has {} cells, but the header has {}; export the file again", row.line,
                                     row.cells.size(), header_.cells.size()));
    }
    Launch launch{name_column_ ? row.cells[*name_column_] : ""};
    for (const auto& [column, measure] : measures_) {
      const std::string key = key_of(row.cells[column]);
      if (!key.empty() && key != "n/a" && key != "na" && key != "#n/a") launch.times[measure] = time_in(row, column);
    }
    if (has_labels_ && !is_labelled(row) && !launch.times.empty()) {
      throw RequestError(fmt::format("line {} has times but no `{}`; if it is a total, remove it", row.line,
                                     header_.cells[*label_column()]));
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
  // The column that says what a row's times are of.
  std::optional<size_t> label_column() const { return core_column_ ? core_column_ : name_column_; }
  bool is_labelled(const CsvRow& row) const { return label_column() && !row.cell(*label_column()).empty(); }

  double time_in(const CsvRow& row, size_t column) {
    constexpr double kLongestTime = 1e12;
    const std::optional<double> time = numbers_.read(row.cells[column], row.line);
    if (time && *time >= 0 && *time < kLongestTime) return *time;
    throw RequestError(traces::printable(fmt::format("line {}: '{}' under `{}` is not a time in microseconds", row.line,
                                                     row.cells[column].substr(0, 40), header_.cells[column])));
  }

  const CsvRow& header_;
  std::map<size_t, Measure> measures_;
  std::optional<size_t> name_column_;
  std::optional<size_t> core_column_;
  bool has_labels_ = false;
  calibration::TableNumbers numbers_;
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

Profile parse_profile(std::string_view text) {
  const calibration::CsvTable table =
      calibration::parse_csv(text, [](const CsvRow& row) { return RowReader(row).has_times() ? 1 : 0; });
  if (table.rows.empty()) {
    throw RequestError(
        "it has no column `Task Duration(us)`, `aic_time(us)` or `aiv_time(us)`; name an op_summary*.csv, an "
        "OpBasicInfo.csv or a PipeUtilization.csv");
  }
  RowReader reader(table.rows.front());
  const auto rows = std::span(table.rows).subspan(1);
  for (const CsvRow& row : rows) {
    if (!reader.is_comment(row)) reader.learn_from(row);
  }
  Profile profile{reader.is_per_core()};
  for (const CsvRow& row : rows) {
    if (reader.is_comment(row)) continue;
    table.require_fit(row);
    if (Launch launch = reader.read(row); !launch.times.empty()) profile.launches.push_back(std::move(launch));
  }
  if (!reader.note().empty()) profile.notes.push_back(reader.note());
  if (profile.launches.empty()) throw RequestError("it has a header, but no row with a time");
  if (profile.is_per_core) profile.launches = mean_cores(profile.launches);
  return profile;
}

}  // namespace ascsim::compare
