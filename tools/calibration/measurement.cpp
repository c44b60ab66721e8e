#include "tools/calibration/measurement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

#include "isa/errors.hpp"
#include "models/spelling.hpp"
#include "tools/calibration/csv.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::calibration {

extern const std::string_view kBuiltInTable;

namespace {

constexpr uintmax_t kLargestFile = 1 << 20;

const std::vector<std::string> kColumns = {"family",  "name",  "chip",        "run",      "quick",    "scale",
                                           "metric",  "board", "cube_pct",    "mte1_pct", "mte2_pct", "fixpipe_pct",
                                           "quality", "fit",   "improves_on", "source",   "notes"};

class Cells {
 public:
  Cells(const std::vector<std::string>& header, const CsvRow& row, char separator)
      : line_(row.line), has_decimal_comma_(separator != ',') {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (i < header.size() && !header[i].empty()) {
        cells_[header[i]] = row.cells[i];
      } else if (!row.cells[i].empty()) {
        throw RequestError(fmt::format("line {}: '{}' stands under no heading; quote a cell that holds a '{}'", line_,
                                       row.cells[i], separator));
      }
    }
  }

  std::string text(const std::string& column, const std::string& fallback = {}) const {
    const auto found = cells_.find(column);
    return found == cells_.end() || found->second.empty() ? fallback : found->second;
  }

  // Double quotes keep a path with spaces together.
  std::vector<std::string> words(const std::string& column) const {
    std::istringstream stream(text(column));
    std::vector<std::string> all;
    for (std::string word; stream >> std::quoted(word, '"', '\0');) all.push_back(word);
    return all;
  }

  std::optional<double> number(const std::string& column, double least) const {
    std::string digits = text(column);
    if (digits.empty()) return std::nullopt;
    if (digits.ends_with('%') && column.ends_with("_pct")) digits.pop_back();
    if (has_decimal_comma_) std::ranges::replace(digits, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value) || value < least) {
      refuse(column, fmt::format("a number of at least {}, with no unit and no separator of thousands", least));
    }
    return value;
  }

  template <typename Enum, size_t Count>
  Enum choice(const std::string& column, const std::array<std::string_view, Count>& names, Enum fallback) const {
    if (text(column).empty()) return fallback;
    const auto found = std::ranges::find(names, models::lower_case(text(column)));
    if (found == names.end()) refuse(column, fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<Enum>(found - names.begin());
  }

  [[noreturn]] void refuse(const std::string& column, const std::string& rule) const {
    throw RequestError(fmt::format("line {}: {} is '{}', but must be {}", line_, column, text(column), rule));
  }

 private:
  int line_;
  bool has_decimal_comma_;
  std::map<std::string, std::string> cells_;
};

std::vector<std::string> header_of(const CsvTable& table) {
  if (table.rows.size() < 2)
    throw RequestError("it needs a line of headings, at least run and board, and a measurement");
  std::vector<std::string> header;
  for (const std::string& cell : table.rows[0].cells) {
    std::string name = models::lower_case(cell);
    std::ranges::replace(name, ' ', '_');
    if (!name.empty() && std::ranges::count(kColumns, name) == 0) {
      throw RequestError(
          fmt::format("there is no column '{}'; the nearest is '{}', and one for your own words is 'notes'", cell,
                      models::nearest_name(name, kColumns)));
    }
    if (!name.empty() && std::ranges::count(header, name) != 0)
      throw RequestError(fmt::format("the column '{}' stands twice", name));
    header.push_back(name);
  }
  return header;
}

std::vector<Measurement> parse(std::string_view text) {
  const CsvTable table = parse_csv(text);
  const std::vector<std::string> header = header_of(table);
  std::vector<Measurement> all;
  for (size_t i = 1; i < table.rows.size(); ++i) {
    const Cells cells(header, table.rows[i], table.separator);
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

std::vector<Measurement> read_measurements(const std::filesystem::path& csv) {
  try {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(csv, error);
    if (error) throw RequestError("it is missing or cannot be read");
    if (size > kLargestFile) throw RequestError("it is larger than 1 MiB, the limit for measurements");
    return parse(compiler::read_text(csv));
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("'{}': {}", csv.string(), error.what()));
  }
}

std::vector<Measurement> built_in_measurements() { return parse(kBuiltInTable); }

}  // namespace ascsim::calibration
