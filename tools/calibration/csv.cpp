#include "tools/calibration/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <utility>

#include "isa/errors.hpp"

namespace ascsim::calibration {
namespace {

constexpr std::string_view kLineEnds = "\r\n";

// A comment's punctuation says nothing, so the first line that is none decides.
char separator_of(std::string_view text) {
  for (size_t at = 0; at < text.size(); at = std::min(text.find_first_of(kLineEnds, at), text.size()) + 1) {
    const std::string_view line = text.substr(at, text.find_first_of(kLineEnds, at) - at);
    const size_t mark = line.find_first_of(",;\t");
    if (!line.starts_with('#') && !line.starts_with("\"#") && mark != std::string_view::npos) return line[mark];
  }
  return ',';
}

}  // namespace

// Boost's tokenizer reads backslashes as escapes and knows no doubled quotes, so it is of no use here.
CsvTable parse_csv(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw RequestError("it is UTF-16 or not text; save it as CSV in UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  CsvTable table{separator_of(text)};
  int line = 1;
  CsvRow row{line};
  std::string cell;
  bool is_quoted = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : '\n';
    const bool ends_line = kLineEnds.find(letter) != std::string_view::npos;
    if (ends_line && text.substr(std::min(at, text.size()), 2) != "\r\n") ++line;
    if (letter == '"' && (is_quoted || boost::trim_copy(cell).empty())) {
      if (is_quoted && text.substr(at + 1, 1) == "\"") {
        cell += text[++at];
      } else {
        is_quoted = !is_quoted;
      }
    } else if (is_quoted || (!ends_line && letter != table.separator)) {
      cell += letter;
    } else {
      row.cells.push_back(boost::trim_copy(std::exchange(cell, {})));
      if (!ends_line) continue;
      const bool is_blank = std::ranges::all_of(row.cells, &std::string::empty);
      if (!is_blank && !row.cells[0].starts_with('#')) table.rows.push_back(row);
      row = {line};
    }
  }
  if (is_quoted) throw RequestError(fmt::format("line {}: a quote is never closed", row.line));
  return table;
}

}  // namespace ascsim::calibration
