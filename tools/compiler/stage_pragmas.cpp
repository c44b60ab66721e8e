#include "tools/compiler/stage_pragmas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <span>

#include "isa/errors.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

constexpr std::string_view kPragma = "\n#pragma ascsim";

// With or without quotes and parentheses.
std::string name_in(std::string_view arguments) {
  std::string name = boost::trim_copy(std::string(arguments));
  for (const std::string_view pair : {"()", "\"\""}) {
    if (name.size() >= 2 && name.front() == pair[0] && name.back() == pair[1])
      name = boost::trim_copy(name.substr(1, name.size() - 2));
  }
  return name;
}

bool is_jumped_over(std::span<const std::string_view> rest) {
  int depth = 0;
  for (auto token = rest.begin(); token != rest.end() && depth >= 0; depth += bracket_step(*token++)) {
    if (depth == 0 && (*token == "case" || *token == "default")) return true;
  }
  return false;
}

// The escapes in which g++ spells the letters of a Chinese word stay escapes.
std::string as_literal(std::string_view text) {
  std::string literal = "\"";
  while (!text.empty()) {
    constexpr size_t kEscapeLength = 10;
    const bool is_escape = text.starts_with("\\U00") && text.size() >= kEscapeLength;
    literal += is_escape ? std::string(text.substr(0, kEscapeLength))
                         : fmt::format("\\{:03o}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(is_escape ? kEscapeLength : 1);
  }
  return literal + '"';
}

}  // namespace

std::string rewrite_stage_pragmas(std::string_view source) {
  if (source.find(kPragma) == std::string_view::npos) return std::string(source);
  const Tokens tokens = tokenise(source);
  std::string result;
  size_t copied = 0;
  for (size_t at = source.find(kPragma); at != std::string_view::npos; at = source.find(kPragma, at + 1)) {
    const auto next = std::ranges::lower_bound(tokens, source.data() + at, {}, &std::string_view::data);
    const std::string_view before = next == tokens.begin() ? "" : next[-1];
    if (before.data() + before.size() > source.data() + at) continue;  // inside a raw string

    const size_t end = std::min(source.find('\n', at + 1), source.size());
    const std::string words =
        boost::trim_copy(std::string(source.substr(at + kPragma.size(), end - at - kPragma.size())));
    const std::string name = words.starts_with("stage") ? name_in(words.substr(5)) : "";
    if (name.empty() || is_word_character(words[5])) {
      throw RequestError(position_of(source, at + 1) + ": ascsim's only pragma is `#pragma ascsim stage NAME`");
    }
    if ((before != "{" && before != "}" && before != ";") || is_jumped_over({next, tokens.end()})) {
      throw RequestError(position_of(source, at + 1) +
                         ": `#pragma ascsim stage` must stand between statements; put braces around what it names");
    }
    result.append(source.substr(copied, at + 1 - copied));
    result += fmt::format("const ::ascsim::isa::Stage ascsim_stage_{}({});", at, as_literal(name));
    copied = end;
  }
  return result.append(source.substr(copied));
}

}  // namespace ascsim::compiler
