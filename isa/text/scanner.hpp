// Reads the words and signs of .pto text. It makes no tokens ahead, as `16x16xf32` splits only by its context.
#pragma once

#include <string_view>

#include "isa/text/text_error.hpp"

namespace ascsim::isa::text {

// Always stands at the next token: blanks and comments are skipped after each. Its faults are TextErrors.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  Position position() const { return {line_, static_cast<int>(offset_ - line_start_) + 1}; }
  bool at_end() const { return offset_ == text_.size(); }
  bool at(std::string_view sign) const { return text_.substr(offset_).starts_with(sign); }
  bool at_number() const;
  // Empty if no word stands here.
  std::string_view next_word() const;

  bool accept(std::string_view sign);
  bool accept_word(std::string_view word);
  void expect(std::string_view sign);
  void expect_word(std::string_view word);

  // `what` names what is wanted, for the error.
  std::string_view word(std::string_view what);
  // What follows the sigil of %name, #name, !name or ^name.
  std::string_view name_after(std::string_view sigil, std::string_view what);
  // The name in @name, or in @"any text".
  std::string symbol(std::string_view what);
  std::string_view number();
  int64_t integer();
  // The digits of an extent, which a hexadecimal number would swallow in `0x4xf32`.
  int64_t decimal();
  std::string string();
  // Passes a bracket with all that it holds, and returns the last word in it.
  std::string_view skip_brackets();

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  char peek(size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }
  size_t span(size_t from, bool (*belongs)(char)) const;
  std::string_view take(size_t length);
  void skip_blanks();

  std::string_view text_;
  size_t offset_ = 0;
  size_t line_start_ = 0;
  int line_ = 1;
};

}  // namespace ascsim::isa::text
