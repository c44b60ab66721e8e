#include "tools/calibration/measurement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "isa/decoding.hpp"
#include "isa/spelling.hpp"
#include "tools/calibration/measurement_table.hpp"

namespace ascsim::calibration {

extern const std::string_view kBuiltInTable;

namespace {

constexpr size_t kLargestFile = 1 << 20;

class Cells {
 public:
  Cells(MeasurementTable& table, const CsvRow& row) : table_(table), row_(row) {}

  std::string text(const std::string& column, const std::string& fallback = {}) const {
    const std::string cell = table_.text(row_, column);
    return cell.empty() ? fallback : cell;
  }

  // Double quotes keep a path with spaces together.
  std::vector<std::string> words(const std::string& column) const {
    std::istringstream stream(text(column));
    std::vector<std::string> all;
    for (std::string word; stream >> std::quoted(word, '"', '\0');) all.push_back(word);
    return all;
  }

  std::optional<double> number(const std::string& column, double least) const {
    if (text(column).empty()) return std::nullopt;
    const std::optional<double> value = table_.number(row_, column);
    if (!value || *value < least) refuse(column, fmt::format("a number of at least {}, with no unit", least));
    return value;
  }

  template <typename Enum, size_t Count>
  Enum choice(const std::string& column, const std::array<std::string_view, Count>& names, Enum fallback) const {
    if (text(column).empty()) return fallback;
    const auto found = std::ranges::find(names, lower_case(text(column)));
    if (found == names.end()) refuse(column, fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<Enum>(found - names.begin());
  }

  [[noreturn]] void refuse(const std::string& column, const std::string& rule) const {
    throw RequestError(fmt::format("line {}: {} is '{}', but must be {}", row_.line, column, text(column), rule));
  }

 private:
  MeasurementTable& table_;
  const CsvRow& row_;
};

std::vector<Measurement> measurements_in(MeasurementTable& table) {
  std::vector<Measurement> all;
  for (const CsvRow& line : table.rows()) {
    const Cells cells(table, line);
    Measurement row{.family = cells.text("family", "measurements"),
                    .name = cells.text("name", cells.text("run")),
                    .chip = cells.text("chip"),
                    .run = cells.words("run"),
                    .quick = cells.words("quick"),
                    .scale = cells.number("scale", 1).value_or(1),
                    .metric = cells.choice("metric", kMetricNames, Metric::TaskUs),
                    .board = cells.number("board", 0.001).value_or(0),
                    .quality = cells.choice("quality", kQualityNames, Quality::Good),
                    .stage = cells.choice("fit", kStageNames, Stage::Whole),
                    .improves_on = cells.text("improves_on"),
                    .source = cells.text("source")};
    if (row.run.empty()) cells.refuse("run", "the words after `ascsim run`");
    const auto own_arguments = std::ranges::find(row.run, "--");
    if (std::any_of(row.run.begin(), own_arguments,
                    [](const std::string& word) { return word == "--chip" || word.starts_with("--chip="); }))
      cells.refuse("run", "without --chip, which has the column 'chip'");
    if (row.board == 0) cells.refuse("board", "the measured time");
    for (size_t pipe = 0; pipe < row.busy.size(); ++pipe)
      row.busy[pipe] = cells.number(fmt::format("{}_pct", kProfiledPipes[pipe]), 0);
    const auto is_its_start = [&](const Measurement& other) {
      return other.name == row.improves_on && other.family == row.family && other.chip == row.chip;
    };
    if (!row.improves_on.empty() && std::ranges::none_of(all, is_its_start))
      cells.refuse("improves_on", "the name of an earlier row of its family and chip");
    all.push_back(std::move(row));
  }
  return all;
}

}  // namespace

std::vector<Measurement> read_measurements(const std::filesystem::path& csv, std::ostream& notes) {
  try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(csv, ignored)) throw RequestError("it is missing or cannot be read");
    MeasurementTable table(read_text_file(csv, kLargestFile));
    std::vector<Measurement> all = measurements_in(table);
    for (const std::string& note : table.notes()) notes << fmt::format("ascsim: '{}' {}\n", csv.string(), note);
    return all;
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("'{}': {}", csv.string(), error.what()));
  }
}

std::vector<Measurement> built_in_measurements() {
  MeasurementTable table(kBuiltInTable);
  return measurements_in(table);
}

}  // namespace ascsim::calibration
