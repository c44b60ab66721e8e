// What differs between two results, and its two forms: a table for people, and JSON.
#pragma once

#include "tools/compare/line_matching.hpp"

namespace ascsim::compare {

inline constexpr int kCompareFormat = 1;

// Less than this rounds to nothing in the table.
inline constexpr double kLeastChangeUs = 0.005;

// A side is empty where its time is unknown.
struct TimePair {
  Measure measure;
  std::optional<double> a;
  std::optional<double> b;

  std::optional<double> change() const { return a && b ? std::optional(*b - *a) : std::nullopt; }
};

struct SettingPair {
  std::string name;
  std::optional<std::string> a;
  std::optional<std::string> b;
};

// Points into the two results.
struct Comparison {
  const Result& a;
  const Result& b;
  std::vector<SettingPair> settings;           // those that differ
  std::vector<TimePair> times;                 // by section
  std::optional<std::vector<LinePair>> lines;  // those that changed, most first; only if both sides have lines
};

Comparison compare_results(const Result& a, const Result& b);

// From A to B. A line that a side lacks takes no time there.
double change_of(const LinePair& pair, double Line::*time);

std::string to_table(const Comparison& comparison, int columns);
std::string to_json_text(const Comparison& comparison);

}  // namespace ascsim::compare
