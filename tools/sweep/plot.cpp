#include "tools/sweep/plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/sweep/tables.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::sweep {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t kMostOkRows = 30, kMostOtherRows = 10, kMostValues = 16;
constexpr size_t kLongestCell = 32, kLongestNote = 84;  // in bytes
constexpr double kMargin = 20, kLine = 20, kLetter = 7.3, kGap = 16, kBarArea = 480, kTimeLabel = 140;
constexpr std::string_view kInk = "#1f2933", kFaint = "#66727f", kBar = "#8fb0d4", kBest = "#1b7f5c",
                           kFault = "#b3372f";

// Cuts between characters of UTF-8.
std::string shortened(const std::string& text, size_t most) {
  if (text.size() <= most) return text;
  size_t end = most - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

// Labels in columns, and then a bar or a note.
struct Line {
  Cells labels;
  double time_us = 0;
  std::string note;
  std::string_view note_colour = kFaint;
};

struct Panel {
  std::string title;
  Cells columns;
  std::vector<Line> lines;
};

Panel ranked_points(const Grid& grid, const Ranking& ranking) {
  Panel panel{.title = "Points, fastest first"};
  for (const Axis& axis : grid.axes()) panel.columns.push_back(axis.column);
  const size_t ok = ok_rows(ranking).size();
  for (size_t i = 0; i < std::min(ok, kMostOkRows); ++i)
    panel.lines.push_back({grid.values_at(ranking[i].point), ranking[i].result.time_us});
  for (size_t i = ok; i < std::min(ranking.size(), ok + kMostOtherRows); ++i) {
    const Result& result = ranking[i].result;
    panel.lines.push_back({grid.values_at(ranking[i].point), 0,
                           fmt::format("{}: {}", name_of(result.status), result.reason),
                           result.status == Status::Invalid ? kFaint : kFault});
  }
  if (const size_t hidden = ranking.size() - panel.lines.size(); hidden > 0)
    panel.lines.push_back({.note = fmt::format("and {} more in sweep.csv", hidden)});
  return panel;
}

Panel best_by_value(const Grid& grid, const Ranking& ranking) {
  std::vector<std::map<std::string, double>> best(grid.axes().size());
  for (const Row& row : ok_rows(ranking)) {
    const Cells values = grid.values_at(row.point);
    for (size_t i = 0; i < values.size(); ++i) best[i].try_emplace(values[i], row.result.time_us);
  }
  Panel panel{.title = "The best point with each value", .columns = {"option", "value"}};
  for (size_t i = 0; i < best.size(); ++i) {
    const Axis& axis = grid.axes()[i];
    const size_t shown = std::min(axis.values.size(), kMostValues);
    for (size_t j = 0; j < shown; ++j) {
      panel.lines.push_back({{j == 0 ? axis.column : "", axis.values[j]}, best[i][axis.values[j]], "no point is ok"});
    }
    if (shown < axis.values.size())
      panel.lines.push_back({.note = fmt::format("and {} more", axis.values.size() - shown)});
  }
  return panel;
}

std::vector<double> column_widths(const Panel& panel) {
  std::vector<double> widths(panel.columns.size());
  const auto fit = [&](const Cells& cells) {
    for (size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<double>(std::min(cells[i].size(), kLongestCell)) * kLetter + kGap);
  };
  fit(panel.columns);
  for (const Line& line : panel.lines) fit(line.labels);
  return widths;
}

// Draws from the top down. All panels share one scale, which starts at zero.
class Page {
 public:
  Page(const std::vector<Panel>& panels, double best_us) : best_us_(best_us) {
    for (const Panel& panel : panels) {
      double labels = 0;
      for (const double width : column_widths(panel)) labels += width;
      bars_left_ = std::max(bars_left_, kMargin + labels);
      for (const Line& line : panel.lines) longest_us_ = std::max(longest_us_, line.time_us);
    }
  }

  void heading(const std::string& words, std::string_view style, std::string_view colour = kInk) {
    y_ += kLine;
    text(kMargin, shortened(words, kLongestNote), colour, style);
  }

  void draw(const Panel& panel) {
    y_ += kLine / 2;
    heading(panel.title, R"( font-weight="bold")");
    const std::vector<double> widths = column_widths(panel);
    labels(panel.columns, widths, kFaint);
    text(bars_left_, "time in microseconds, and against the best", kFaint);
    for (const Line& line : panel.lines) {
      labels(line.labels, widths, kInk);
      line.time_us > 0 ? bar(line.time_us) : text(bars_left_, shortened(line.note, kLongestNote), line.note_colour);
    }
  }

  std::string svg() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
        R"(font-family="monospace" font-size="12">)"
        "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
        bars_left_ + kBarArea + kTimeLabel + kMargin, y_ + kMargin, body_);
  }

 private:
  void text(double x, const std::string& words, std::string_view colour, std::string_view style = "") {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" fill=\"{}\"{}>{}</text>\n", x, y_, colour, style,
                         traces::xml_text(words));
  }

  void labels(const Cells& cells, const std::vector<double>& widths, std::string_view colour) {
    y_ += kLine;
    double right = bars_left_ - kGap;
    for (size_t i = cells.size(); i-- > 0; right -= widths[i])
      text(right, shortened(cells[i], kLongestCell), colour, R"( text-anchor="end")");
  }

  void bar(double time_us) {
    const double length = kBarArea * time_us / longest_us_;
    body_ += fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"14\" fill=\"{}\"/>\n", bars_left_,
                         y_ - 11, length, time_us == best_us_ ? kBest : kBar);
    text(bars_left_ + length + 6, fmt::format("{:.2f} ({:.2f}x)", time_us, time_us / best_us_), kInk);
  }

  double best_us_;
  double longest_us_ = 0;
  double bars_left_ = kMargin;
  double y_ = kMargin / 2;
  std::string body_;
};

}  // namespace

std::string draw_plot(const Grid& grid, const Ranking& ranking) {
  std::vector<Panel> panels = {ranked_points(grid, ranking)};
  if (grid.axes().size() > 1 || ranking.size() > kMostOkRows) panels.push_back(best_by_value(grid, ranking));
  Page page(panels, ranking.empty() ? 0 : ranking.front().result.time_us);
  page.heading(fmt::format("{}, {}", grid.kernel(), count_by_status(grid, ranking)),
               R"( font-size="15" font-weight="bold")");
  if (grid.fixed_words().size() > 1) page.heading(shell_line(grid.fixed_words()), "", kFaint);
  for (const Panel& panel : panels) page.draw(panel);
  return page.svg();
}

}  // namespace ascsim::sweep
