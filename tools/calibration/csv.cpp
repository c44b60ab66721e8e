#include "tools/calibration/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <optional>

#include "isa/errors.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::calibration {
namespace {

// Boost's tokenizer reads backslashes as escapes and knows no doubled quotes, so it is of no use here.
class RowScanner {
 public:
  RowScanner(std::string_view text, char separator) : text_(text), separator_(separator) {}

  char separator() const { return separator_; }
  int line() const { return line_; }
  bool at_end() const { return text_.empty(); }

  void skip_line() {
    while (!at_end() && !is_line_end(take())) continue;
  }

  // Nothing if a quote is never closed.
  std::optional<CsvRow> read_row() {
    const std::string_view words = text_.substr(std::min(text_.find_first_not_of(' '), text_.size()));
    const bool is_comment = words.starts_with("# ");
    CsvRow row{line_, {""}};
    bool is_quoted = false;
    while (!at_end()) {
      const char letter = take();
      std::string& cell = row.cells.back();
      if (is_line_end(letter) && (!is_quoted || is_comment)) break;
      if (letter == '"' && is_quoted && text_.starts_with('"')) {
        cell += take();
      } else if (letter == '"' && (is_quoted || cell.find_first_not_of(" \t") == std::string::npos)) {
        is_quoted = !is_quoted;
      } else if (letter == separator_ && !is_quoted) {
        row.cells.emplace_back();
      } else {
        cell += letter;
      }
    }
    if (is_quoted && !is_comment) return std::nullopt;
    for (std::string& cell : row.cells) boost::trim(cell);
    if (row.cells[0].starts_with('#')) row.start = is_comment ? CsvRow::Start::Comment : CsvRow::Start::Hash;
    return row;
  }

 private:
  static bool is_line_end(char letter) { return letter == '\n'; }

  // Every kind of line end comes as '\n'.
  char take() {
    const char letter = text_.front() == '\r' ? '\n' : text_.front();
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : 1);
    if (is_line_end(letter)) ++line_;
    return letter;
  }

  std::string_view text_;
  char separator_;
  int line_ = 1;
};

// A title's punctuation says nothing about the table's, so each line is tried with each separator.
std::optional<RowScanner> find_header(std::string_view text, const HeaderRating& rating) {
  constexpr int kLastLineOfHeader = 1000;
  std::optional<RowScanner> best;
  std::tuple best_rank(0, true, 0);
  for (const char separator : {',', ';', '\t'}) {
    for (RowScanner at(text, separator); !at.at_end() && at.line() <= kLastLineOfHeader; at.skip_line()) {
      const std::optional<CsvRow> row = RowScanner(at).read_row();
      if (!row) continue;
      // A comment may name the columns too.
      const std::tuple rank(rating(*row), row->start == CsvRow::Start::Plain, -row->line);
      if (rank <= best_rank) continue;
      best = at;
      best_rank = rank;
    }
  }
  return best;
}

bool is_split_number(std::string_view before, std::string_view after) {
  const auto is_digits = [](std::string_view text) { return !text.empty() && boost::all(text, boost::is_digit()); };
  return is_digits(before) && is_digits(after.substr(0, after.find('.')));
}

}  // namespace

void CsvTable::require_fit(const CsvRow& row) const {
  const std::vector<std::string>& header = rows.front().cells;
  size_t headed = header.size();
  while (headed > 0 && header[headed - 1].empty()) --headed;
  for (size_t column = headed; column < row.cells.size(); ++column) {
    if (row.cells[column].empty()) continue;
    throw RequestError(
        fmt::format("line {}: '{}' stands under no heading; give it one, or quote a cell that holds a '{}'", row.line,
                    traces::printable(row.cells[column].substr(0, 40)), separator));
  }
  if (separator != ',' || row.cells.size() <= header.size()) return;
  // The cell that was pushed out may be an empty one.
  if (const auto split = std::ranges::adjacent_find(row.cells, is_split_number); split != row.cells.end()) {
    throw RequestError(fmt::format(
        "line {} has more cells than the header, so '{},{}' may be one number; write it without a comma, or remove the "
        "empty cell",
        row.line, split[0], split[1]));
  }
}

CsvTable parse_csv(std::string_view text, const HeaderRating& rating) {
  std::optional<RowScanner> scanner = find_header(text, rating);
  if (!scanner) return {};
  CsvTable table{scanner->separator()};
  while (!scanner->at_end()) {
    const int line = scanner->line();
    std::optional<CsvRow> row = scanner->read_row();
    if (!row) throw RequestError(fmt::format("line {}: a quote is never closed", line));
    // Files that were joined repeat their header.
    const bool is_header_again = !table.rows.empty() && row->cells == table.rows.front().cells;
    if (!is_header_again && !std::ranges::all_of(row->cells, &std::string::empty))
      table.rows.push_back(std::move(*row));
  }
  return table;
}

}  // namespace ascsim::calibration
