// A comparison for the terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tools/compare/comparison.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::compare {
namespace {

using traces::printable;

constexpr int kLabelColumns = 42;
constexpr size_t kMostWaits = 6, kMostLines = 10;

std::string figure(std::optional<double> us) { return us ? fmt::format("{:.2f}", *us) : "-"; }
std::string signed_figure(double us) { return std::abs(us) < kLeastChangeUs ? "" : fmt::format("{:+.2f}", us); }

// In characters, which fmt counts.
std::string cut(std::string_view text, int columns) {
  const std::string whole = printable(text);
  return fmt::format("{:.{}}", whole, columns) == whole ? whole : fmt::format("{:.{}}…", whole, columns - 1);
}

std::string ended(std::string line) { return line.erase(line.find_last_not_of(' ') + 1) + "\n"; }

std::string sides(const Comparison& comparison) {
  std::string text;
  for (const auto& [letter, result] : {std::pair('A', &comparison.a), std::pair('B', &comparison.b)}) {
    const std::string bound = result->bound.empty() ? "" : ", bound by " + result->bound;
    text += printable(fmt::format("{}  {}: {}{}", letter, result->path, result->description, bound)) + "\n";
    for (const std::string& note : result->notes) text += fmt::format("   {} {}\n", letter, printable(note));
  }
  std::vector<std::string> settings;
  settings.reserve(comparison.settings.size());
  for (const SettingPair& pair : comparison.settings)
    settings.push_back(
        fmt::format("{} {} → {}", pair.name, cut(pair.a.value_or("-"), 40), cut(pair.b.value_or("-"), 40)));
  if (!settings.empty()) text += printable(fmt::format("changed: {}", fmt::join(settings, ", "))) + "\n";
  return text;
}

std::string time_row(const TimePair& pair) {
  const Measure& measure = pair.measure;
  const std::string label = (measure.section == Section::Total ? "" : "  ") +
                            (measure.core.empty() ? measure.name : measure.core + " core: " + measure.name);
  const std::string change = signed_figure(pair.change().value_or(0));
  const std::string percent =
      change.empty() || *pair.a < kLeastChangeUs ? "" : fmt::format("{:+.1f}%", 100 * *pair.change() / *pair.a);
  return ended(fmt::format("{:<{}} {:>9} {:>9} {:>9} {:>8}", cut(label, kLabelColumns), kLabelColumns, figure(pair.a),
                           figure(pair.b), change, percent));
}

std::string section_rows(const Comparison& comparison, Section section, std::string_view heading) {
  const auto size = [](const TimePair& pair) { return std::abs(pair.change().value_or(0)); };
  std::vector<TimePair> rows;
  for (const TimePair& pair : comparison.times) {
    const bool takes_time = std::max(pair.a.value_or(0), pair.b.value_or(0)) >= kLeastChangeUs;
    const bool matters = section == Section::Waits ? size(pair) >= kLeastChangeUs : takes_time;
    if (pair.measure.section == section && matters) rows.push_back(pair);
  }
  if (section >= Section::Waits) std::ranges::stable_sort(rows, std::greater(), size);
  if (section == Section::Waits && rows.size() > kMostWaits) rows.resize(kMostWaits);
  std::string text = rows.empty() ? "" : std::string(heading);
  for (const TimePair& pair : rows) text += time_row(pair);
  return text;
}

// Such as "gemm.cpp:41→44".
std::string place_of(const LinePair& pair) {
  const Line& line = pair.b != nullptr ? *pair.b : *pair.a;
  const std::string file = std::filesystem::path(line.file).filename();
  if (pair.a == nullptr || pair.b == nullptr)
    return fmt::format("{}:{} only in {}", file, line.number, pair.a != nullptr ? 'A' : 'B');
  if (pair.a->number == pair.b->number) return fmt::format("{}:{}", file, line.number);
  return fmt::format("{}:{}→{}", file, pair.a->number, line.number);
}

std::string line_rows(const std::vector<LinePair>& lines, int columns) {
  if (lines.empty()) return "\nNo source line changed its time.\n";
  constexpr int kFigureColumns = 27;
  std::string text =
      fmt::format("\n{:>8} {:>8} {:>8} lines that changed most, B - A in us\n", "critical", "busy", "wait");
  for (const LinePair& pair : std::span(lines).first(std::min(lines.size(), kMostLines))) {
    const Line& line = pair.b != nullptr ? *pair.b : *pair.a;
    const bool has_both = pair.a != nullptr && pair.b != nullptr;
    const std::string runs =
        has_both && pair.a->count != pair.b->count ? fmt::format(" ({}→{} times)", pair.a->count, pair.b->count) : "";
    const size_t indent = line.source.find_first_not_of(" \t");
    const std::string what =
        place_of(pair) + runs + "  " + (indent == std::string::npos ? line.op : line.source.substr(indent));
    text += fmt::format("{:>8} {:>8} {:>8} {}\n", signed_figure(change_of(pair, &Line::critical_us)),
                        signed_figure(change_of(pair, &Line::busy_us)), signed_figure(change_of(pair, &Line::wait_us)),
                        cut(what, std::max(columns - kFigureColumns, 30)));
  }
  if (lines.size() > kMostLines)
    text += fmt::format("{:{}}and {} more in compare.json\n", "", kFigureColumns, lines.size() - kMostLines);
  return text;
}

}  // namespace

std::string to_table(const Comparison& comparison, int columns) {
  return sides(comparison) + fmt::format("\n{:<{}} {:>9} {:>9} {:>9}\n", "us", kLabelColumns, "A", "B", "B - A") +
         section_rows(comparison, Section::Total, "") + section_rows(comparison, Section::Cores, "") +
         section_rows(comparison, Section::Busy, "busy time\n") +
         section_rows(comparison, Section::Waits, "waits that changed most\n") +
         section_rows(comparison, Section::CriticalPath, "critical path\n") +
         section_rows(comparison, Section::Stages, "busy time by stage\n") +
         (comparison.lines ? line_rows(*comparison.lines, columns) : "");
}

}  // namespace ascsim::compare
