// A row of characters for each pipe.
#include <fmt/format.h>

#include <array>

#include "traces/pictures/layout.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::traces {
namespace {

using namespace pictures;

constexpr int kLabelColumns = 10, kShareColumns = 10, kLeastColumns = 40, kMostColumns = 1000, kTickSpacing = 8;

// Shares of one column.
struct Cell {
  double work = 0;
  double unit_flag = 0;
  double wait = 0;
  bool hangs = false;
};

std::string_view glyph_of(const Cell& cell) {
  if (cell.work >= 0.75) return "█";
  if (cell.work >= 0.25) return "▄";
  if (cell.work >= 0.05) return "▁";
  if (cell.hangs) return "x";
  if (cell.unit_flag + cell.wait >= 0.05) return cell.unit_flag > cell.wait ? "~" : "·";
  return cell.work > 1e-9 ? "▁" : " ";
}

std::string draw_row(const Timeline& timeline, const Track& track, const TimeAxis& axis) {
  std::vector<Cell> cells(static_cast<size_t>(axis.width()));
  const auto add = [&](double Cell::*part, Cycles begin, Cycles end) {
    axis.extent(timeline, begin, end).for_each_column([&](size_t at, double share) { cells[at].*part += share; });
  };
  Cycles work, wait;
  for (const Slice& slice : track.slices) {
    const Cycles traced =
        std::max(Cycles(0), std::min(slice.end, timeline.end) - std::max(slice.begin, timeline.begin));
    const Cycles waited = does_work(slice) ? std::min(slice.waited, traced) : traced;
    wait += waited;
    work += traced - waited;
    if (does_work(slice)) {
      add(&Cell::unit_flag, slice.begin, work_begin(slice));
      add(&Cell::work, work_begin(slice), slice.end);
    } else {
      add(&Cell::wait, slice.begin, slice.end);
    }
    if (slice.finished) continue;
    // A hang outlasts the run, so it takes the last column even if it began in the last cycle.
    const double left = std::min(axis.extent(timeline, work_begin(slice), slice.end).left, axis.width() - 1.0);
    Extent{left, 1.0 * axis.width()}.for_each_column([&](size_t at, double) { cells[at].hangs = true; });
  }
  std::string row = fmt::format("  {:<{}}", name_of(track.pipe), kLabelColumns - 2);
  for (const Cell& cell : cells) row += glyph_of(cell);
  const double percent = 100 / std::max(1.0, (timeline.end - timeline.begin).real());
  return row + fmt::format("{:4.0f}%{:4.0f}%\n", work.real() * percent, wait.real() * percent);
}

std::string draw_core(const Timeline& timeline, int ai_core, const TimeAxis& axis) {
  const std::vector<const Track*> tracks = tracks_of(timeline, ai_core);
  if (tracks.empty()) return fmt::format("AI core {} ran nothing in the trace\n", ai_core);
  std::string text;
  for (size_t i = 0; i < tracks.size(); ++i) {
    const std::string core = tracks[i]->core.name();
    if (i == 0) text += fmt::format("{:<{}} work wait\n", core, kLabelColumns + axis.width());
    if (i > 0 && tracks[i]->core != tracks[i - 1]->core) text += core + "\n";
    text += draw_row(timeline, *tracks[i], axis);
  }
  return text;
}

std::string draw_axis(const TimeAxis& axis) {
  std::vector<std::string_view> marks(static_cast<size_t>(axis.width()), "─");
  std::string labels = fmt::format("  {:<{}}", "us", kLabelColumns - 3);
  for (const Tick& tick : axis.ticks(kTickSpacing)) {
    const size_t column = std::min(static_cast<size_t>(tick.position + 1e-6), marks.size() - 1);
    marks[column] = "┬";
    if (labels.size() >= kLabelColumns + column || tick.label.size() > kShareColumns) continue;
    labels.resize(kLabelColumns + column, ' ');
    labels += tick.label;
  }
  std::string line(kLabelColumns, ' ');
  for (const std::string_view mark : marks) line += mark;
  return line + "\n" + labels + "\n";
}

// It explains only the marks that the picture uses.
std::string draw_legend(std::string_view picture, int columns) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kMeanings = {
      {{"█", "work"},
       {"▄", "partly"},
       {"▁", "a little"},
       {"·", "waiting"},
       {"~", "waiting on the unit flag"},
       {"x", "waiting for ever"}}};
  std::string legend;
  int used = 0;
  for (const auto& [glyph, meaning] : kMeanings) {
    // An x also stands in "fixpipe", but never before the row's shares.
    const bool is_used = picture.find(glyph == "x" ? "x " : glyph) != std::string_view::npos;
    if (!is_used) continue;
    const int length = 4 + static_cast<int>(meaning.size());
    if (used + length > columns) {
      legend += '\n';
      used = 0;
    }
    legend += fmt::format("  {} {}", glyph, meaning);
    used += length;
  }
  return legend.empty() ? legend : legend + "\n";
}

int usable(int columns) { return std::clamp(columns, kLeastColumns, kMostColumns); }

TimeAxis axis_for(std::span<const Panel> panels, int columns) {
  return {panels, usable(columns) - kLabelColumns - kShareColumns};
}

}  // namespace

std::string draw_in_terminal(const Timeline& timeline, int ai_core, int columns) {
  const TimeAxis axis = axis_for(std::array{Panel{"", &timeline}}, columns);
  std::string rows = draw_core(timeline, ai_core, axis);
  if (tracks_of(timeline, ai_core).empty()) return rows;
  return rows + draw_axis(axis) + draw_legend(rows, usable(columns));
}

std::string draw_in_terminal(std::span<const Panel> panels, int columns) {
  const TimeAxis axis = axis_for(panels, columns);
  std::string text, all_rows;
  for (const Panel& panel : panels) {
    const std::string rows = draw_core(*panel.timeline, first_ai_core(*panel.timeline), axis);
    text += fmt::format("{}{}\n{}", text.empty() ? "" : "\n", printable(panel.title), rows);
    all_rows += rows;
  }
  return text + draw_axis(axis) + draw_legend(all_rows, usable(columns));
}

}  // namespace ascsim::traces
