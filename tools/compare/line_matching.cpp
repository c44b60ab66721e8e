#include "tools/compare/line_matching.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "tools/compare/nearest_pairs.hpp"

namespace ascsim::compare {
namespace {

// Lines with the same key may be paired. An empty key pairs with nothing.
using KeyOf = std::function<std::string(const Line&)>;

// Without the folder, as each version may have its own.
std::string file_name(const Line& line) { return std::filesystem::path(line.file).filename(); }

// Without white space, so that indenting a line does not make it another.
std::string text_of(const Line& line) {
  std::string text = line.source;
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; });
  return text;
}

class Matcher {
 public:
  Matcher(std::span<const Line> a, std::span<const Line> b) {
    for (const Line& line : a) left_a_.push_back(&line);
    for (const Line& line : b) left_b_.push_back(&line);
    const auto place = [](const Line* line) { return std::tie(line->file, line->number); };
    std::ranges::stable_sort(left_a_, {}, place);
    std::ranges::stable_sort(left_b_, {}, place);
  }

  // Among lines with the same key, instruction and pipe, pairs those that are at most `reach` lines from where the
  // pairs so far would put them.
  void match(const KeyOf& key_of, std::optional<int64_t> reach = std::nullopt) {
    std::map<std::tuple<std::string, std::string, std::string>, Group> groups;
    for (const auto& [lines, side] : {std::pair(&left_a_, &Group::a), std::pair(&left_b_, &Group::b)}) {
      for (const Line* line : *lines) {
        if (const std::string key = key_of(*line); !key.empty())
          (groups[{key, line->op, line->pipe}].*side).push_back(line);
      }
    }
    // The clear cases come first, as they show how far the others have moved.
    const auto is_clear = [&](const Group& group) { return !reach && group.a.size() == group.b.size(); };
    for (const auto& [key, group] : groups) {
      for (size_t i = 0; is_clear(group) && i < group.a.size(); ++i) add_pair(group.a[i], group.b[i]);
    }
    for (const auto& [key, group] : groups) {
      if (!is_clear(group)) pair_nearest(group, reach);
    }
    for (auto* lines : {&left_a_, &left_b_})
      std::erase_if(*lines, [&](const Line* line) { return paired_.contains(line); });
  }

  std::vector<LinePair> finish() {
    for (const Line* line : left_a_) pairs_.push_back({line, nullptr});
    for (const Line* line : left_b_) pairs_.push_back({nullptr, line});
    return pairs_;
  }

 private:
  struct Group {
    std::vector<const Line*> a;
    std::vector<const Line*> b;
  };

  void add_pair(const Line* a, const Line* b) {
    pairs_.push_back({a, b});
    paired_.insert({a, b});
    moves_[a->file][a->number] = b->number - a->number;
  }

  // Where `a` would be in B, had it moved with its nearest paired line above or below.
  std::array<int64_t, 2> expected_places(const Line& a) {
    const std::map<int64_t, int64_t>& moves = moves_[a.file];
    if (moves.empty()) return {a.number, a.number};
    const auto below = moves.lower_bound(a.number);
    const auto above = below == moves.begin() ? below : std::prev(below);
    return {a.number + above->second, a.number + (below == moves.end() ? above : below)->second};
  }

  void pair_nearest(const Group& group, std::optional<int64_t> reach) {
    std::vector<std::array<int64_t, 2>> expected;
    std::vector<int64_t> found;
    std::ranges::transform(group.a, std::back_inserter(expected), [&](const Line* a) { return expected_places(*a); });
    std::ranges::transform(group.b, std::back_inserter(found), &Line::number);
    for (const auto& [a, b] : nearest_pairs(expected, found, reach.value_or(INT64_MAX)))
      add_pair(group.a[a], group.b[b]);
  }

  std::vector<const Line*> left_a_;
  std::vector<const Line*> left_b_;
  std::vector<LinePair> pairs_;
  std::set<const Line*> paired_;
  std::map<std::string, std::map<int64_t, int64_t>> moves_;  // by the file and the line's number in A
};

}  // namespace

std::vector<LinePair> match_lines(std::span<const Line> a, std::span<const Line> b) {
  constexpr int64_t kReachOfAnEdit = 2;
  Matcher matcher(a, b);
  matcher.match([](const Line& line) { return text_of(line).empty() ? "" : file_name(line) + "/" + text_of(line); });
  matcher.match(text_of);  // in a file that was renamed
  // What is left was edited, or its source could not be read.
  matcher.match([](const Line& line) { return file_name(line) + "/"; }, kReachOfAnEdit);
  matcher.match([](const Line& /*line*/) { return "any file"; }, 0);
  return matcher.finish();
}

}  // namespace ascsim::compare
