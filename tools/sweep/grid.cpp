#include "tools/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"
#include "tools/compiler/compile_options.hpp"

namespace ascsim::sweep {
namespace {

constexpr std::string_view kParameter = "--param=";

// The {NAME} and the value of --param=NAME=VALUE.
std::pair<std::string, std::string> parameter_in(const std::string& word) {
  const size_t equals = word.find('=', kParameter.size());
  if (equals == std::string::npos) throw RequestError("--param takes NAME=a,b");
  return {"{" + word.substr(kParameter.size(), equals - kParameter.size()) + "}", word.substr(equals + 1)};
}

bool is_file(const std::string& word) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(word, ignored);
}

bool is_option(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9');
}

// A backslash keeps the separator after it.
std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> items(1);
  for (size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '\\' && at + 1 < list.size() && list[at + 1] == separator) {
      items.back() += list[++at];
    } else if (list[at] == separator) {
      items.emplace_back();
    } else {
      items.back() += list[at];
    }
  }
  return items;
}

std::vector<std::string> values_of(const std::string& option, const std::string& list) {
  if (option == "--cases" || is_file(list)) return {list};
  const bool has_tuples =
      option == "--case" && (list.find(';') != std::string::npos || list.find_first_of("0123456789") == 0);
  return split(list, has_tuples ? ';' : ',');
}

std::string column_of(const std::string& option) {
  std::string column = option.substr(2);
  std::ranges::replace(column, '-', '_');
  return column;
}

void refuse_bad_values(const Axis& axis) {
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    if (value.empty())
      throw RequestError(fmt::format("the list of {} has an empty value; remove a comma", axis.column));
    if (!seen.insert(value).second)
      throw RequestError(fmt::format("the list of {} has '{}' twice; keep one", axis.column, value));
    if (axis.prefix.starts_with("--set=") && value.find('=') != std::string::npos) {
      throw RequestError(
          fmt::format("the list of {} holds '{}'; give each figure a --set of its own", axis.column, value));
    }
  }
}

}  // namespace

Grid::Grid(std::span<const std::string> words, Command program_arguments)
    : program_arguments_(std::move(program_arguments)) {
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const bool has_next = at + 1 < words.size() && !is_option(words[at + 1]);
    const size_t equals = word.find('=');
    const bool list_follows = word.starts_with("--") && equals == std::string::npos && has_next &&
                              !is_file(words[at + 1]) && words[at + 1].find_first_of(",;=") != std::string::npos;
    if (list_follows || (word == "-D" && has_next)) {
      add_option(word, words[++at]);
    } else if (word.starts_with("-D")) {
      add_option("-D", word.substr(2));
    } else if (word.starts_with("--") && equals != std::string::npos) {
      add_option(word.substr(0, equals), word.substr(equals + 1));
    } else {
      // Without a list it does not matter whether this is a switch, an option, its value or a file.
      words_.push_back(word);
    }
  }
  refuse_repeated_options();
  refuse_unused_parameters();

  double points = 1;
  for (const Axis& axis : axes_) points *= static_cast<double>(axis.values.size());
  if (points > kMostPoints) {
    throw RequestError(
        fmt::format("the lists make {:.0f} points, and a sweep takes at most {}; shorten a list", points, kMostPoints));
  }
  size_ = static_cast<size_t>(points);
}

void Grid::add_option(const std::string& option, const std::string& value) {
  // In -DNAME=a,b and --set KEY=a,b the list follows a key.
  const size_t equals = value.find('=');
  const bool has_key = equals != std::string::npos && (option == "-D" || equals < value.find(','));
  const std::string key = has_key ? value.substr(0, equals) : "";
  const Axis axis{.column = has_key ? key : column_of(option),
                  .prefix = option + (option == "-D" ? "" : "=") + (has_key ? key + "=" : ""),
                  .values = values_of(option, has_key ? value.substr(equals + 1) : value),
                  .place = words_.size()};
  if (axis.values.size() == 1) return words_.push_back(axis.prefix + axis.values.front());
  if (axis.column.empty())
    throw RequestError(fmt::format("the list '{}' belongs to no name; write {} NAME=a,b", value, option));
  refuse_bad_values(axis);
  words_.push_back(axis.prefix);
  axes_.push_back(axis);
}

// The later word would win, and all the list's values would give the same run.
void Grid::refuse_repeated_options() const {
  for (const Axis& axis : axes_) {
    const std::string bare = axis.prefix.substr(0, axis.prefix.size() - 1);
    const auto sets_it = [&](const std::string& word) { return word == bare || word.starts_with(axis.prefix); };
    if (std::ranges::count_if(words_, sets_it) > 1)
      throw RequestError(fmt::format("{} is given twice; put all its values in one list", axis.column));
    if (std::ranges::count(axes_, axis.column, &Axis::column) > 1)
      throw RequestError(fmt::format("two lists would both make the column '{}'; rename the macro", axis.column));
  }
}

void Grid::refuse_unused_parameters() const {
  for (const std::string& word : words_) {
    if (!word.starts_with("--param")) continue;
    const std::string mark = parameter_in(word).first;
    if (std::ranges::none_of(program_arguments_, [&](const auto& own) { return own.find(mark) != std::string::npos; }))
      throw RequestError(fmt::format("nothing after -- has {}; write it where its values belong", mark));
  }
}

bool Grid::runs_a_command() const {
  const auto is_kernel = [](const std::string& word) {
    return compiler::is_source_name(word) || lower_case(word).ends_with(".pto");
  };
  return !program_arguments_.empty() && is_option(words_.front()) && std::ranges::none_of(words_, is_kernel);
}

std::string Grid::kernel() const {
  if (runs_a_command()) return std::filesystem::path(program_arguments_.front()).stem().string();
  const auto first = is_option(words_.front()) ? std::ranges::find_if(words_, is_file) : words_.begin();
  return first == words_.end() ? "kernel" : std::filesystem::path(*first).stem().string();
}

Command Grid::fixed_words() const {
  Command words = words_;
  for (size_t i = axes_.size(); i-- > 0;) words.erase(words.begin() + static_cast<ptrdiff_t>(axes_[i].place));
  return words;
}

std::vector<std::string> Grid::values_at(size_t point) const {
  std::vector<std::string> values(axes_.size());
  for (size_t i = axes_.size(); i-- > 0;) {
    values[i] = axes_[i].values[point % axes_[i].values.size()];
    point /= axes_[i].values.size();
  }
  return values;
}

Command Grid::words_at(size_t point, const Command& more) const {
  Command words = words_;
  const std::vector<std::string> values = values_at(point);
  for (size_t i = 0; i < axes_.size(); ++i) words[axes_[i].place] += values[i];
  words.insert(words.end(), more.begin(), more.end());
  Command arguments = program_arguments_;
  std::erase_if(words, [&](const std::string& word) {
    if (!word.starts_with(kParameter)) return false;
    const auto [mark, value] = parameter_in(word);
    for (std::string& argument : arguments) boost::replace_all(argument, mark, value);
    return true;
  });
  if (!arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string Grid::label_at(size_t point) const {
  std::string label;
  const std::vector<std::string> values = values_at(point);
  for (size_t i = 0; i < axes_.size(); ++i)
    label += fmt::format("{}{}={}", i == 0 ? "" : " ", axes_[i].column, values[i]);
  return label.empty() ? "the only point" : label;
}

}  // namespace ascsim::sweep
