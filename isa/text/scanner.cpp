#include "isa/text/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/decoding.hpp"
#include "isa/text/scalars.hpp"

namespace ascsim::isa::text {
namespace {

constexpr size_t kLongestQuote = 40;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_hex_digit(char letter) { return is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'f'); }
bool starts_word(char letter) { return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '_'; }
bool is_in_word(char letter) { return starts_word(letter) || is_digit(letter) || letter == '.' || letter == '$'; }
bool is_in_name(char letter) { return is_in_word(letter) || letter == '-'; }

}  // namespace

Scanner::Scanner(std::string_view text) : text_(text) { skip_blanks(); }

void Scanner::skip_blanks() {
  while (true) {
    if (at("//")) offset_ = std::min(text_.find('\n', offset_), text_.size());
    const char letter = peek();
    if (letter != ' ' && letter != '\t' && letter != '\r' && letter != '\n') return;
    ++offset_;
    if (letter == '\n') {
      ++line_;
      line_start_ = offset_;
    }
  }
}

size_t Scanner::span(size_t from, bool (*belongs)(char)) const {
  while (belongs(peek(from))) ++from;
  return from;
}

std::string_view Scanner::take(size_t length) {
  const std::string_view token = text_.substr(offset_, length);
  offset_ += token.size();
  skip_blanks();
  return token;
}

bool Scanner::at_number() const { return is_digit(peek(peek() == '-' ? 1 : 0)); }

std::string_view Scanner::next_word() const {
  return text_.substr(offset_, starts_word(peek()) ? span(0, is_in_word) : 0);
}

bool Scanner::accept(std::string_view sign) { return at(sign) && !take(sign.size()).empty(); }
bool Scanner::accept_word(std::string_view word) { return next_word() == word && accept(word); }

void Scanner::expect(std::string_view sign) {
  if (!accept(sign)) fail_expecting(fmt::format("'{}'", sign));
}

void Scanner::expect_word(std::string_view word) {
  if (!accept_word(word)) fail_expecting(fmt::format("'{}'", word));
}

std::string_view Scanner::word(std::string_view what) {
  if (next_word().empty()) fail_expecting(what);
  return take(next_word().size());
}

std::string_view Scanner::name_after(std::string_view sigil, std::string_view what) {
  size_t length = span(1, is_in_name);
  if (peek(length - 1) == '-' && peek(length) == '>') --length;
  if (!at(sigil) || length == 1) fail_expecting(what);
  return take(length).substr(1);
}

std::string Scanner::symbol(std::string_view what) {
  if (!at("@\"")) return std::string(name_after("@", what));
  const Position start = position();
  ++offset_;
  const std::string name = string();
  // Escapes can spell any byte, and the name goes into terminals.
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (name.empty() || std::ranges::any_of(name, is_control))
    throw TextError(start, "a name in quotes cannot be empty, or hold a control character");
  try {
    return decode_text(name, Encodings::OnlyUtf8);
  } catch (const EncodingError&) {
    throw TextError(start, "the escapes in this name do not spell UTF-8");
  }
}

std::string_view Scanner::number() {
  if (!at_number()) fail_expecting("a number");
  size_t length = span(1, is_digit);
  if (peek(length - 1) == '0' && peek(length) == 'x') return take(span(length + 1, is_hex_digit));
  if (peek(length) == '.') length = span(length + 1, is_digit);
  if ((peek(length) | 0x20) == 'e') {
    const size_t digits = length + (peek(length + 1) == '-' || peek(length + 1) == '+' ? 2 : 1);
    if (is_digit(peek(digits))) length = span(digits, is_digit);
  }
  return take(length);
}

int64_t Scanner::integer() {
  const Position start = position();
  const auto value = parse_scalar(number(), {});
  if (!value) throw TextError(start, "expected a whole number of at most 64 bits");
  return value->integer;
}

int64_t Scanner::decimal() {
  constexpr size_t kMostDigits = 15;
  const size_t length = span(0, is_digit);
  if (length == 0) fail_expecting("an extent");
  if (length > kMostDigits) fail("this extent is too large");
  int64_t value = 0;
  for (const char digit : take(length)) value = value * 10 + (digit - '0');
  return value;
}

std::string Scanner::string() {
  if (!at("\"")) fail_expecting("a string");
  std::string value;
  size_t length = 1;
  for (; peek(length) != '"'; ++length) {
    const bool is_escape = peek(length) == '\\';
    const char letter = peek(is_escape ? ++length : length);
    if (letter == '\n' || letter == '\0') fail("this string has no closing quote on its line");
    if (is_escape && is_hex_digit(letter) && is_hex_digit(peek(length + 1))) {
      value += static_cast<char>(std::stoi(std::string{letter, peek(++length)}, nullptr, 16));
    } else {
      value += is_escape && letter == 'n' ? '\n' : is_escape && letter == 't' ? '\t' : letter;
    }
  }
  take(length + 1);
  return value;
}

std::string_view Scanner::skip_brackets() {
  const Position start = position();
  std::string_view last;
  int depth = 0;
  do {
    if (at_end()) throw TextError(start, "this bracket is never closed");
    if (at("\"")) {
      string();
    } else if (is_in_word(peek())) {
      last = take(span(0, is_in_word));
    } else if (!accept("->")) {
      const std::string_view sign = take(1);
      depth += int{sign.find_first_of("<([{") == 0} - int{sign.find_first_of(">)]}") == 0};
    }
  } while (depth > 0);
  return last;
}

void Scanner::fail(const std::string& message) const { throw TextError(position(), message); }

void Scanner::fail_expecting(std::string_view what) const {
  if (at_end()) fail(fmt::format("expected {}, but the file ends", what));
  if (at("@") && static_cast<unsigned char>(peek(1)) > '~')
    fail(fmt::format(R"(expected {}; a name that is not ASCII needs quotes, as in @"name")", what));
  if (peek() < ' ' || peek() > '~') {
    fail(fmt::format("expected {}, but found the byte {:#04x}", what, static_cast<unsigned char>(peek())));
  }
  const bool is_name = is_in_word(peek()) || std::string_view("%@#!^").find(peek()) != std::string_view::npos;
  const size_t length = is_name ? std::min(span(1, is_in_word), kLongestQuote) : 1;
  fail(fmt::format("expected {}, but found '{}'", what, text_.substr(offset_, length)));
}

}  // namespace ascsim::isa::text
