#include "kernels/fa/cases.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "isa/decoding.hpp"
#include "isa/spelling.hpp"
#include "kernels/option_rules.hpp"

namespace ascsim::kernels {
namespace {

std::vector<std::string> split(std::string_view text, const char* separators) {
  std::vector<std::string> parts;
  boost::split(parts, std::string(text), boost::is_any_of(separators));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

bool is_tuple(std::string_view text) { return text.find(',') != std::string_view::npos; }

AttentionCase parse_case(std::string_view text, AttentionCase shape) {
  const auto number = [&](const std::string& part) {
    return parse_integer(fmt::format("each size in '{}'", text), part);
  };
  const std::vector<std::string> parts = split(lower_case(text), is_tuple(text) ? "," : "_");
  if (is_tuple(text) && (parts.size() == 4 || parts.size() == 5)) {
    return {number(parts[0]),
            number(parts[1]),
            number(parts[2]),
            number(parts[3]),
            parts.size() == 5 ? number(parts[4]) : shape.tile_s1,
            shape.batch,
            shape.heads};
  }
  if (parts.size() == 8 && parts[0] == "case" && parts[1] == "float" && parts[2] == "h" && parts[4] == "s0" &&
      parts[6] == "s1") {
    return {number(parts[3]), number(parts[5]), number(parts[7]), shape.cube_s0,
            shape.tile_s1,    shape.batch,      shape.heads};
  }
  throw RequestError(fmt::format(
      "'{}' is not a case; for --cases and --case write HEAD,S0,S1,CUBE_S0[,TILE_S1] such as 128,128,1024,128, or a "
      "name such as {}",
      text, AttentionCase{}.name()));
}

// A list is often a file's text: it may have a byte-order mark, comments, and a Chinese keyboard's punctuation.
std::string plain_list(std::string_view list) {
  std::string text;
  try {
    text = decode_text(list, Encodings::OnlyUtf8);
  } catch (const EncodingError& error) {
    throw RequestError(fmt::format("the text of --cases: {}", error.what()));
  }
  for (const auto& [typed, meant] : {std::pair{"，", ","}, {"；", ";"}, {"\r", "\n"}})
    boost::replace_all(text, typed, meant);
  for (size_t mark = text.find('#'); mark != std::string::npos; mark = text.find('#', mark))
    text.erase(mark, text.find('\n', mark) - mark);
  return text;
}

// A spreadsheet quotes cells, pads short rows with empty ones, and joins a copied row by tabs.
std::string plain_entry(std::string entry) {
  std::erase(entry, '"');
  if (!is_tuple(entry)) boost::replace_all(entry, "\t", ",");
  boost::trim_right_if(entry, boost::is_any_of(", \t"));
  return entry;
}

// Semicolons join cases, except in a line of bare numbers, whose cells a spreadsheet has joined by them.
std::vector<std::string> entries_of(std::string_view text) {
  std::vector<std::string> entries;
  for (std::string& line : split(text, "\n")) {
    if (line.find_first_not_of("0123456789; \"") == std::string::npos) std::ranges::replace(line, ';', ',');
    std::ranges::move(split(line, ";"), std::back_inserter(entries));
  }
  return entries;
}

std::vector<AttentionCase> parse_list(std::string_view list, const AttentionCase& base) {
  std::vector<AttentionCase> cases;
  for (const std::string& row : entries_of(plain_list(list))) {
    const std::string entry = plain_entry(row);
    if (lower_case(entry) == "default") {
      for (const int64_t s0 : {128, 512}) {
        for (const int64_t s1 : {1024, 2048, 8192})
          cases.push_back({base.head, s0, s1, base.cube_s0, base.tile_s1, base.batch, base.heads});
      }
    } else if (!entry.empty()) {
      cases.push_back(parse_case(entry, base));
    }
  }
  if (cases.empty()) throw RequestError("--cases lists no case; write tuples joined by ';', or 'default'");
  return cases;
}

}  // namespace

std::string AttentionCase::name() const { return fmt::format("case_float_H_{}_S0_{}_S1_{}", head, s0, s1); }

std::vector<AttentionCase> choose_cases(std::string_view cases, std::string_view one_case, const AttentionCase& base) {
  if (one_case.empty()) return cases.empty() ? std::vector{base} : parse_list(cases, base);
  const AttentionCase wanted = parse_case(one_case, base);
  if (cases.empty()) return {wanted};

  // Beside a list, --case picks from it.
  std::vector<AttentionCase> picked;
  std::vector<std::string> names;
  for (const AttentionCase& listed : parse_list(cases, base)) {
    names.push_back(listed.name());
    if (is_tuple(one_case) ? listed == wanted : listed.name() == wanted.name()) picked.push_back(listed);
  }
  if (picked.empty()) {
    throw RequestError(
        fmt::format("--case {} is not among --cases; the nearest is {}", one_case, nearest_name(wanted.name(), names)));
  }
  return picked;
}

}  // namespace ascsim::kernels
