#include "tools/compiler/launch_rewriter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "isa/errors.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

bool is_triple(const Tokens& tokens, size_t at, std::string_view mark) {
  return at + 2 < tokens.size() && tokens[at] == mark && tokens[at + 1] == mark && tokens[at + 2] == mark &&
         tokens[at + 2].data() == tokens[at].data() + 2;
}

// Goes back from a closing `>` or `)` to its opening mark.
std::optional<size_t> opening_of(const Tokens& tokens, size_t close) {
  int brackets = 0, angles = 0;
  for (size_t at = close + 1; at-- > 0 && tokens[at] != ";";) {
    brackets -= bracket_step(tokens[at]);
    if (brackets == 0) angles += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
    if (brackets == 0 && angles == 0) return at;
  }
  return std::nullopt;
}

bool is_name(std::string_view token) {
  return is_word_character(token[0]) && token != "return" && token != "else" && token != "do";
}

// The first token of the kernel's name, which may be qualified, have template arguments, or stand in parentheses.
std::optional<size_t> start_of_callee(const Tokens& tokens, size_t launch) {
  if (launch > 0 && tokens[launch - 1] == ")") return opening_of(tokens, launch - 1);
  for (size_t at = launch; at > 0;) {
    if (tokens[at - 1] == ">") at = opening_of(tokens, at - 1).value_or(0);
    if (at == 0 || !is_name(tokens[--at])) return std::nullopt;
    if (at > 0 && tokens[at - 1] == "template") --at;
    if (at == 0 || tokens[at - 1] != "::") return at;
    if (--at == 0 || (tokens[at - 1] != ">" && !is_name(tokens[at - 1]))) return at;
  }
  return std::nullopt;
}

// The `>>>` that is followed by the kernel's arguments.
std::optional<size_t> end_of_configuration(const Tokens& tokens, size_t launch) {
  int brackets = 0;
  for (size_t at = launch + 3; at + 3 < tokens.size() && brackets >= 0 && (brackets > 0 || tokens[at] != ";"); ++at) {
    if (brackets == 0 && is_triple(tokens, at, ">") && tokens[at + 3] == "(") return at;
    brackets += bracket_step(tokens[at]);
  }
  return std::nullopt;
}

// The kernel's name for reports: the last word outside template arguments.
std::string_view plain_name(const Tokens& tokens, size_t first, size_t launch) {
  size_t last = launch - 1;
  while (last > first && tokens[last] == ")") --last;
  if (tokens[last] == ">") last = std::max(opening_of(tokens, last).value_or(first), first + 1) - 1;
  return is_name(tokens[last]) && tokens[last].find('"') == std::string_view::npos ? tokens[last] : "kernel";
}

// `asm volatile("MOV %0, SYS_CNT" : "+l"(x))` and its twin for PC: the token that opens (x), and the value for x.
std::optional<std::pair<size_t, std::string_view>> register_read(const Tokens& tokens, size_t at) {
  if (tokens[at] != "asm" && tokens[at] != "__asm__") return std::nullopt;
  const size_t open = at + (at + 1 < tokens.size() && tokens[at + 1] == "(" ? 1 : 2);
  if (open + 4 >= tokens.size() || tokens[open + 2] != ":" || tokens[open + 4] != "(") return std::nullopt;
  if (tokens[open + 1].starts_with("\"MOV %0, SYS_CNT")) return std::pair(open + 4, "::get_sys_cnt()");
  if (tokens[open + 1].starts_with("\"MOV %0, PC")) return std::pair(open + 4, "0");
  return std::nullopt;
}

// The number of tokens in the vendor's `[aicore]` or `[host, aicore]` before a declaration, or 0. An index of such a
// name is not followed by a word.
size_t device_mark_at(const Tokens& tokens, size_t at) {
  if (tokens[at] != "[") return 0;
  for (size_t name = at + 1; name + 2 < tokens.size() && is_among(tokens[name], {"aicore", "host"}); name += 2) {
    if (tokens[name + 1] == "]") return is_word_character(tokens[name + 2][0]) ? name + 2 - at : 0;
    if (tokens[name + 1] != ",") break;
  }
  return 0;
}

}  // namespace

std::string rewrite_launches(std::string_view source, uint64_t unit, const PlacementOf& placement_of) {
  const Tokens tokens = tokenise(source);
  const auto offset_of = [&](size_t token) { return static_cast<size_t>(tokens[token].data() - source.data()); };
  std::string result;
  size_t copied = 0;
  const auto replace = [&](size_t token, size_t length, std::string_view text) {
    result.append(source.substr(copied, offset_of(token) - copied)).append(text);
    copied = offset_of(token) + length;
  };

  for (size_t at = 0; at < tokens.size(); ++at) {
    for (size_t part = at, end = at + device_mark_at(tokens, at); part < end; ++part)
      replace(part, tokens[part].size(), " ");
    if (const auto read = register_read(tokens, at)) {
      const std::string_view statement = source.substr(offset_of(at), offset_of(read->first) - offset_of(at));
      replace(at, statement.size(),
              fmt::format("::ascsim::isa::store_register({}{}, ",
                          std::string(std::ranges::count(statement, '\n'), '\n'), read->second));
      at = read->first;
    }
    if (!is_triple(tokens, at, "<") || (at > 0 && tokens[at - 1] == "operator")) continue;
    const auto callee = start_of_callee(tokens, at), close = end_of_configuration(tokens, at);
    if (!callee || !close || offset_of(*callee) < copied) {
      throw RequestError(fmt::format("{}: a launch must have the form kernel<<<blocks, nullptr, stream>>>(arguments)",
                                     position_of(source, offset_of(at))));
    }
    const std::string_view name = plain_name(tokens, *callee, at);
    const Placement placement = placement_of(name, std::span(tokens).subspan(*callee, at - *callee));
    if (placement == Placement::InAnotherFile) {
      replace(*callee, 0, " ::ascsim::launcher_of_offered(&");
      replace(at, 3, fmt::format(", \"{}\", ", name));
    } else {
      constexpr std::string_view kPresences[] = {"Absent", "Present", "OneToOne"};
      replace(
          *callee, 0,
          fmt::format(
              " ::ascsim::isa::launcher<{}ULL, ::ascsim::isa::Presence::{}>([](auto&... ascsim_arguments) -> void {{ ",
              unit, kPresences[static_cast<size_t>(placement)]));
      replace(at, 3, fmt::format("(ascsim_arguments...); }}, \"{}\", ", name));
    }
    replace(*close, 3, ")");
    at = *close + 2;
  }
  return result.append(source.substr(copied));
}

}  // namespace ascsim::compiler
