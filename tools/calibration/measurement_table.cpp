#include "tools/calibration/measurement_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <regex>
#include <span>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::calibration {
namespace {

const std::vector<std::string> kNumberColumns = {"board",       "scale",      "cube_pct",   "mte1_pct", "mte2_pct",
                                                 "fixpipe_pct", "vector_pct", "scalar_pct", "mte3_pct"};
const std::vector<std::string> kTextColumns = {"run",     "family", "name",        "chip",   "quick", "metric",
                                               "quality", "fit",    "improves_on", "source", "notes"};

// A header may be written as a comment.
std::string column_name(const std::string& heading) {
  std::string name = lower_case(boost::trim_left_copy_if(heading, boost::is_any_of("# ")));
  std::ranges::replace_if(name, boost::is_any_of(" -"), '_');
  return name;
}

int needed_headings_in(const CsvRow& row) {
  const auto has = [&](std::string_view name) { return std::ranges::count(row.cells, name, column_name) > 0 ? 1 : 0; };
  return has("run") + has("board");
}

// One letter is missing, added or wrong, or two are exchanged. Another digit, as in mte4_pct, is meant.
bool is_slip_for(std::string_view typed, std::string_view name) {
  for (; !typed.empty() && name.starts_with(typed.front()); typed.remove_prefix(1)) name.remove_prefix(1);
  for (; !typed.empty() && name.ends_with(typed.back()); typed.remove_suffix(1)) name.remove_suffix(1);
  if (typed.find_first_of("0123456789") != std::string_view::npos) return false;
  return (typed.size() <= 1 && name.size() <= 1) || (typed.size() == 2 && std::ranges::is_permutation(typed, name));
}

}  // namespace

MeasurementTable::MeasurementTable(std::string_view text) {
  const CsvTable table = parse_csv(text, needed_headings_in);
  if (table.rows.empty()) throw RequestError("it needs a line of headings, at least run and board");
  read_header(table.rows.front());
  for (const CsvRow& row : std::span(table.rows).subspan(1)) {
    if (!is_measurement(row)) continue;
    table.require_fit(row);
    if (table.separator == ',') refuse_thousands_in_words(row);
    for (const std::string& column : kNumberColumns) numbers_.learn_from(digits(row, column));
    rows_.push_back(row);
  }
  if (rows_.empty()) throw RequestError("it has a line of headings, but no measurement");
}

void MeasurementTable::read_header(const CsvRow& header) {
  std::vector<std::string> missing = kTextColumns, unread;
  missing.insert(missing.end(), kNumberColumns.begin(), kNumberColumns.end());
  for (size_t i = 0; i < header.cells.size(); ++i) {
    const std::string name = column_name(header.cells[i]);
    if (columns_.contains(name)) throw RequestError(fmt::format("the column '{}' stands twice", name));
    if (std::erase(missing, name) != 0) {
      columns_[name] = i;
    } else if (!name.empty()) {
      unread.push_back(traces::printable(header.cells[i]));
    }
  }
  for (const std::string& name : missing) {
    const auto slip =
        std::ranges::find_if(unread, [&](const auto& typed) { return is_slip_for(column_name(typed), name); });
    if (slip == unread.end() || name == "notes") continue;
    throw RequestError(
        fmt::format("there is no column '{}'; the nearest is '{}', and a column of your own needs a name less like it",
                    *slip, name));
  }
  for (const std::string name : {"run", "board"}) {
    if (!columns_.contains(name))
      throw RequestError(
          fmt::format("it needs a line of headings, at least run and board; line {} lacks '{}'", header.line, name));
  }
  if (!unread.empty()) notes_.push_back(fmt::format("has columns that are not read: '{}'", fmt::join(unread, "', '")));
}

// After a '#' only a row's cells, under a first column that takes any name, make a measurement.
bool MeasurementTable::is_measurement(const CsvRow& row) {
  if (row.start == CsvRow::Start::Plain) return true;
  const bool has_time = text(row, "board").find_first_of("0123456789.") == 0;
  if (text(row, "run").empty() || !has_time) return false;
  const bool starts_with_name = std::ranges::none_of(columns_, [](const auto& column) {
    return column.second == 0 && column.first != "name" && column.first != "family" && column.first != "source";
  });
  if (!starts_with_name) return false;
  if (row.start == CsvRow::Start::Hash) {
    notes_.push_back(
        fmt::format("has a measurement on line {}; to make it a comment, put a space after the '#'", row.line));
    return true;
  }
  notes_.push_back(fmt::format("has a comment on line {}; to make it a measurement, quote its first cell", row.line));
  return false;
}

// A row may leave out its last cells, so the end of 1,206 can slip into a column that takes anything.
void MeasurementTable::refuse_thousands_in_words(const CsvRow& row) const {
  static const std::regex kThousands("[1-9][0-9]{0,2},[0-9]{3}(\\.[0-9]+)?");
  const size_t next = columns_.at("board") + 1;
  const std::string joined = fmt::format("{},{}", text(row, "board"), row.cell(next));
  const bool is_under_words = std::ranges::any_of(columns_, [&](const auto& column) {
    return column.second == next && (column.first == "notes" || column.first == "source");
  });
  if (is_under_words && std::regex_match(joined, kThousands)) {
    throw RequestError(
        fmt::format("line {}: '{}' is ambiguous, as it may be one number or two cells; write it without the comma, or "
                    "add '.0' to the time",
                    row.line, joined));
  }
}

std::string MeasurementTable::text(const CsvRow& row, const std::string& column) const {
  return columns_.contains(column) ? traces::printable(row.cell(columns_.at(column))) : "";
}

std::string MeasurementTable::digits(const CsvRow& row, const std::string& column) const {
  std::string cell = text(row, column);
  if (cell.ends_with('%') && column.ends_with("_pct")) cell.pop_back();
  return boost::trim_copy(cell);
}

std::optional<double> MeasurementTable::number(const CsvRow& row, const std::string& column) {
  return numbers_.read(digits(row, column), row.line);
}

std::vector<std::string> MeasurementTable::notes() const {
  std::vector<std::string> all = notes_;
  if (!numbers_.note().empty()) all.push_back(numbers_.note());
  return all;
}

}  // namespace ascsim::calibration
