// Users' text, such as kernel names, paths and source lines, made fit to stand in SVG, HTML and CSV.
#pragma once

#include <boost/locale/utf.hpp>
#include <string>
#include <string_view>

namespace ascsim::traces {

// Valid UTF-8 on one line. White space becomes spaces; other control characters and stray bytes become U+FFFD.
inline std::string printable(std::string_view text) {
  std::string result;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const uint32_t point = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    const bool is_malformed = point == boost::locale::utf::illegal || point == boost::locale::utf::incomplete;
    if (is_malformed) next = first + 1;  // the bytes after it may be good
    if (point >= '\t' && point <= '\r') {
      result += ' ';
    } else if (is_malformed || point < ' ' || (point >= 0x7f && point < 0xa0) || point == 0xfffe || point == 0xffff) {
      result += "\xef\xbf\xbd";
    } else {
      result.append(first, next);
    }
  }
  return result;
}

// For the content of an element, or an attribute in either kind of quotes.
inline std::string xml_text(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += letter;
    }
  }
  return result;
}

// Quoted where it needs to be. Text that a spreadsheet would run as a formula gets an apostrophe in front; a signed
// number does not.
inline std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  const size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos) {
    const bool is_signed = cell[first] == '+' || cell[first] == '-';
    if (!is_signed || cell.find_first_not_of("0123456789.", first + 1) != std::string::npos)
      cell.insert(cell.begin(), '\'');
  }
  if (cell.find_first_of(",;\"") == std::string::npos && !cell.starts_with(' ') && !cell.ends_with(' ')) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace ascsim::traces
