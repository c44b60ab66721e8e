#include "tools/compiler/independence.hpp"

#include <numeric>
#include <span>
#include <unordered_set>

namespace ascsim::compiler {
namespace {

using Names = std::unordered_set<std::string_view>;

// Those that can stand where a declared name does.
bool is_keyword(std::string_view word) {
  return is_among(word, {"__attribute__", "alignas",   "auto",     "bool",          "char",     "class",  "const",
                         "decltype",      "double",    "enum",     "extern",        "float",    "int",    "long",
                         "short",         "namespace", "noexcept", "static_assert", "requires", "struct", "template",
                         "typename",      "union",     "unsigned", "void"});
}

bool is_name(std::string_view token) {
  return is_word_character(token[0]) && (token[0] < '0' || token[0] > '9') && !is_keyword(token);
}

size_t closing_of(const Tokens& tokens, size_t open) {
  size_t at = open;
  for (int depth = 1; depth > 0 && at + 1 < tokens.size();) depth += bracket_step(tokens[++at]);
  return at;
}

// Whether what the braces after `head` declare is seen outside them.
bool is_transparent(std::span<const std::string_view> head) {
  const auto has = [&](std::string_view word) { return std::ranges::find(head, word) != head.end(); };
  if (head.empty()) return false;
  if (has("namespace")) return has("inline") || head.back() == "namespace";
  return head.back().starts_with('"') || has("enum");
}

// Every name that is declared at global scope, and a few more, such as the parameters of templates. All operators go by
// the name "operator".
Names global_names(const Tokens& tokens) {
  Names names;
  for (size_t first = 0, at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at], next = tokens[at + 1];
    const bool is_namespace = at > 0 && tokens[at - 1] == "namespace";
    if (token == "{" && !is_transparent(std::span(tokens).subspan(first, at - first))) at = closing_of(tokens, at);
    // Parentheses hold parameters, unless they are those of `void (*name)()`.
    if (token == "(" && next != "*" && next != "&") at = closing_of(tokens, at);
    if (is_among(token, {";", "{", "}"})) first = at + 1;
    if (is_name(token) && (token == "operator" || is_namespace ||
                           is_among(next, {"(", ")", "[", "{", "}", ";", ",", ":", "=", "__attribute__", "final"})))
      names.insert(token);
  }
  return names;
}

bool has_any(const Tokens& tokens, const Names& names) {
  return std::ranges::any_of(tokens, [&](std::string_view token) { return names.contains(token); });
}

}  // namespace

bool has_lasting_pragma(std::string_view preprocessed) {
  constexpr std::string_view kPragma = "\n#pragma ";
  for (size_t at = preprocessed.find(kPragma); at != std::string_view::npos; at = preprocessed.find(kPragma, at + 1)) {
    const auto is_meant = [&](std::string_view name) {
      return preprocessed.substr(at + kPragma.size()).starts_with(name);
    };
    if (std::ranges::none_of(Words{"unroll", "nounroll", "GCC unroll", "clang loop", "ascsim"}, is_meant)) return true;
  }
  return false;
}

void EarlierCode::add(std::string_view text) {
  const Tokens more = tokenise(text);
  tokens_.insert(tokens_.end(), more.begin(), more.end());
  has_lasting_pragma_ |= has_lasting_pragma(text);
}

bool EarlierCode::is_independent_of(std::string_view header) const {
  if (has_lasting_pragma_) return false;
  if (tokens_.empty()) return true;
  const int depth = std::transform_reduce(tokens_.begin(), tokens_.end(), 0, std::plus(), bracket_step);
  if (depth != 0 || !is_among(tokens_.back(), {";", "}"})) return false;
  const Tokens later = tokenise(header);
  return !has_any(tokens_, global_names(later)) && !has_any(later, global_names(tokens_));
}

}  // namespace ascsim::compiler
