// The tokens of a preprocessed text that come from the user's own files, with their lines and their brackets paired.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

// Tokens by their numbers.
struct TokenRange {
  size_t first = 0;
  size_t end = 0;
};

// An operator or a number is one token here. Only `>>` stays two, as it may close two templates.
class UserCode {
 public:
  // System headers and those under `own_headers` are left out. It is empty if its brackets do not pair.
  UserCode(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers);

  size_t size() const { return tokens_.size(); }
  // Before the first and after the last there are semicolons.
  std::string_view operator[](size_t at) const { return at < size() ? tokens_[at].text : ";"; }
  int line(size_t at) const { return tokens_[at].line; }
  bool is_name(size_t at) const;

  // The next token, or for an opening bracket the one after its partner.
  size_t after(size_t at) const { return at < size() ? tokens_[at].last + 1 : at + 1; }
  TokenRange inside(size_t open) const { return {open + 1, after(open) - 1}; }
  // The first of `marks` outside brackets, or the range's end.
  size_t find(TokenRange range, Words marks) const;

  // The token after the `>` that would close a `<` at `open`.
  std::optional<size_t> after_angles(size_t open) const;
  // The brace that opens the body, if a lambda starts here.
  std::optional<size_t> body_of_lambda(size_t at) const;
  // Passes any number of `[[...]]`, `__attribute__((...))` and `alignas(...)`.
  size_t after_attributes(size_t at) const;

 private:
  struct Token {
    std::string_view text;
    int line;
    size_t last;  // of its brackets, or else itself
  };

  void add(std::string_view text, int line);
  bool pair_brackets();

  std::vector<Token> tokens_;
};

}  // namespace ascsim::compiler
