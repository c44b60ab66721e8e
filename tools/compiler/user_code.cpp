#include "tools/compiler/user_code.hpp"

#include <charconv>

namespace ascsim::compiler {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_library(const Marker& marker, std::span<const std::filesystem::path> own_headers) {
  if (marker.has_flag('3')) return true;
  const std::string file = file_in_marker(marker.line);
  return std::ranges::any_of(own_headers, [&](const auto& folder) { return file.starts_with(folder.native() + '/'); });
}

// g++ also flags what a system header's macro expands to, so only the markers between two files decide.
std::vector<std::string_view> users_stretches(std::string_view text, std::span<const Marker> markers,
                                              std::span<const std::filesystem::path> own_headers) {
  std::vector<std::string_view> stretches;
  size_t begin = 0;
  bool is_users = true;
  for (const Marker& marker : markers) {
    if (!(marker.has_flag('1') || marker.has_flag('2')) || is_users != is_library(marker, own_headers)) continue;
    if (is_users) stretches.push_back(text.substr(begin, marker.offset - begin));
    is_users = !is_users;
    begin = marker.offset;
  }
  if (is_users) stretches.push_back(text.substr(begin));
  return stretches;
}

bool continues(std::string_view token, std::string_view next) {
  if (token.data() + token.size() != next.data()) return false;
  if (is_digit(token[0])) {
    const bool awaits_sign = std::string_view(token.starts_with("0x") ? "pP" : "eE").find(token.back()) != token.npos;
    return next == "." || is_word_character(next[0]) || (awaits_sign && is_among(next, {"+", "-"}));
  }
  if (token == "." && is_digit(next[0])) return true;
  return is_among(
      {token.data(), token.size() + next.size()},
      {"++", "--", "&&", "||", "<<", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<="});
}

}  // namespace

UserCode::UserCode(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers) {
  const std::vector<Marker> markers = markers_in(preprocessed);
  auto marker = markers.begin();
  const char* counted = preprocessed.data();
  int line = preprocessed.starts_with("# ") ? 0 : 1;
  for (const std::string_view stretch : users_stretches(preprocessed, markers, own_headers)) {
    for (const std::string_view token : tokenise(stretch)) {
      for (; marker != markers.end() && marker->line.data() < token.data(); ++marker) {
        counted = marker->line.data() + marker->line.size();
        std::from_chars(marker->line.data() + 2, counted, line);
        --line;  // the marker's own line has yet to end
      }
      line += static_cast<int>(std::ranges::count(std::string_view(counted, token.begin()), '\n'));
      counted = token.data();
      add(token, line);
    }
  }
  if (!pair_brackets()) tokens_.clear();
}

void UserCode::add(std::string_view text, int line) {
  if (tokens_.empty() || !continues(tokens_.back().text, text)) return tokens_.push_back({text, line, size()});
  std::string_view& last = tokens_.back().text;
  last = {last.data(), last.size() + text.size()};
}

bool UserCode::pair_brackets() {
  std::vector<size_t> open;
  for (size_t at = 0; at < size(); ++at) {
    const int step = bracket_step(tokens_[at].text);
    if (step > 0) open.push_back(at);
    if (step >= 0) continue;
    if (open.empty()) return false;
    tokens_[open.back()].last = at;
    open.pop_back();
  }
  return open.empty();
}

bool UserCode::is_name(size_t at) const {
  const char first = (*this)[at][0];
  return is_word_character(first) && !is_digit(first);
}

size_t UserCode::find(TokenRange range, Words marks) const {
  size_t at = range.first;
  while (at < range.end && !is_among((*this)[at], marks)) at = after(at);
  return std::min(at, range.end);
}

std::optional<size_t> UserCode::after_angles(size_t open) const {
  if ((*this)[open] != "<") return std::nullopt;
  int depth = 1;
  for (size_t at = open + 1; (*this)[at] != ";" && bracket_step((*this)[at]) >= 0; at = after(at)) {
    depth += (*this)[at] == "<" && is_name(at - 1) ? 1 : (*this)[at] == ">" ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return std::nullopt;
}

std::optional<size_t> UserCode::body_of_lambda(size_t at) const {
  const UserCode& code = *this;
  if (code[at] != "[" || code[at + 1] == "[") return std::nullopt;
  if (!is_among(code[at - 1], {"(", "{", "}", ",", ";", "=", "?", ":", "return"})) return std::nullopt;
  for (at = after(at); code[at] != "{"; at = after_angles(at).value_or(after(at))) {
    const bool fits = is_name(at) || is_among(code[at], {"(", "[", "<", "->", "::", "*", "&", "&&"});
    if (!fits || code[at] == "requires") return std::nullopt;
  }
  return at;
}

size_t UserCode::after_attributes(size_t at) const {
  for (const UserCode& code = *this;;) {
    if (code[at] == "[" && code[at + 1] == "[") {
      at = after(at);
    } else if (is_among(code[at], {"__attribute__", "alignas"}) && code[at + 1] == "(") {
      at = after(at + 1);
    } else {
      return at;
    }
  }
}

}  // namespace ascsim::compiler
