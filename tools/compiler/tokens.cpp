#include "tools/compiler/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ascsim::compiler {
namespace {

size_t end_of(std::string_view text, std::string_view terminator, size_t from) {
  const size_t found = text.find(terminator, from);
  return found == std::string_view::npos ? text.size() : found + terminator.size();
}

size_t end_of_quoted(std::string_view text, size_t open) {
  size_t at = open + 1;
  while (at < text.size() && text[at] != text[open] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// A word, a number with its digit separators, or a raw string.
size_t end_of_word(std::string_view text, size_t start) {
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[start])) != 0;
  size_t at = start;
  while (at < text.size() && (is_word_character(text[at]) || (is_number && text[at] == '\''))) ++at;
  const std::string_view word = text.substr(start, at - start);
  const bool is_raw_prefix = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!is_raw_prefix || at == text.size() || text[at] != '"') return at;
  const size_t open = end_of(text, "(", at);
  return end_of(text, fmt::format("){}\"", text.substr(at + 1, std::max(open, at + 2) - at - 2)), open);
}

}  // namespace

bool is_word_character(char c) {
  // g++'s preprocessor spells a letter beyond ASCII as an escape, such as \U00004e2d, and clang's leaves it in UTF-8.
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

Tokens tokenise(std::string_view text) {
  Tokens tokens;
  tokens.reserve(text.size() / 4);
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      at = end_of(text, "\n", at);
    } else if (rest.starts_with("/*")) {
      at = end_of(text, "*/", at + 2);
    } else if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r')) {
      ++at;
    } else {
      const size_t end = rest[0] == '"' || rest[0] == '\'' ? end_of_quoted(text, at)
                         : is_word_character(rest[0])      ? end_of_word(text, at)
                                                      : at + (rest.starts_with("::") || rest.starts_with("->") ? 2 : 1);
      tokens.push_back(text.substr(at, end - at));
      at = end;
    }
  }
  return tokens;
}

int bracket_step(std::string_view token) {
  const char mark = token.size() == 1 ? token[0] : ' ';
  return mark == '(' || mark == '[' || mark == '{' ? 1 : mark == ')' || mark == ']' || mark == '}' ? -1 : 0;
}

std::vector<Marker> markers_in(std::string_view text) {
  std::vector<Marker> markers;
  for (size_t at = text.find('#', 1); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (text[at - 1] != '\n') continue;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (line.starts_with("# ") && line.size() > 2 && std::isdigit(static_cast<unsigned char>(line[2])) != 0)
      markers.push_back({at, line});
  }
  return markers;
}

std::string file_in_marker(std::string_view marker) {
  std::string file;
  for (size_t at = marker.find('"') + 1; at < marker.size() && marker[at] != '"'; ++at) {
    // clang spells each byte beyond ASCII in three octal digits.
    const bool is_escape = marker[at] == '\\' && at + 1 < marker.size();
    if (is_escape && std::isdigit(static_cast<unsigned char>(marker[at + 1])) != 0) {
      file += static_cast<char>(std::strtol(std::string(marker.substr(at + 1, 3)).c_str(), nullptr, 8));
      at += 3;
    } else {
      file += marker[is_escape ? ++at : at];
    }
  }
  return file;
}

std::string position_of(std::string_view source, size_t offset) {
  const std::string_view before = source.substr(0, offset);
  const size_t marker = before.rfind("\n# ");
  const std::string_view since = marker == std::string_view::npos ? before : before.substr(marker + 3);
  const auto lines = std::ranges::count(since, '\n');
  const size_t quote = since.find('"');
  if (marker == std::string_view::npos || quote == std::string_view::npos) {
    return fmt::format("line {}", std::ranges::count(before, '\n') + 1);
  }
  return fmt::format("{}:{}", file_in_marker(since),
                     std::strtol(std::string(since.substr(0, quote)).c_str(), nullptr, 10) + lines - 1);
}

}  // namespace ascsim::compiler
