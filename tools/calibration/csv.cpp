#include "tools/calibration/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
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

// What spreadsheets save as "Unicode text" is UTF-16 with a byte-order mark.
std::string in_utf8(std::string_view bytes) {
  const bool is_little_endian = bytes.starts_with("\xff\xfe");
  if (!is_little_endian && !bytes.starts_with("\xfe\xff")) return std::string(bytes);
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto first = static_cast<uint8_t>(bytes[at]), second = static_cast<uint8_t>(bytes[at + 1]);
    units += static_cast<char16_t>(is_little_endian ? second << 8 | first : first << 8 | second);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

// Boost's tokenizer reads backslashes as escapes and knows no doubled quotes, so it is of no use here.
CsvTable parse_csv(std::string_view bytes) {
  const std::string utf8 = in_utf8(bytes);
  std::string_view text = utf8;
  if (text.find('\0') != std::string_view::npos) throw RequestError("it is not text; save it as CSV in UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  // Some exports name their separator, for Excel, on a first line of its own.
  constexpr std::string_view kHint = "sep=";
  const bool has_hint = text.starts_with(kHint) && text.find_first_of(kLineEnds) == kHint.size() + 1;
  CsvTable table{has_hint ? text[kHint.size()] : separator_of(text)};
  if (has_hint) text.remove_prefix(kHint.size() + 1);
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
