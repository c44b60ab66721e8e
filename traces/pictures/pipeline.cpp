// The pipeline diagram: a row of coloured bars for each pipe, as SVG.
#include <fmt/format.h>

#include <set>

#include "traces/pictures/layout.hpp"
#include "traces/pictures/palette.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::traces {
namespace {

using namespace pictures;

// In pixels.
constexpr int kLeft = 140, kPlotWidth = 820, kRight = 30, kRowHeight = 14, kBarHeight = 11, kCoreGap = 5;
constexpr int kTitleHeight = 30, kLegendHeight = 18, kTickSpacing = 55;
constexpr double kLetterWidth = 6.4, kGapBetweenBars = 0.5;
constexpr double kNarrowestBar = 2;  // narrower slices are mixed into shaded columns, which bounds the picture's size
constexpr int kShades = 8;

// Escaped, and cut between characters.
std::string label(std::string_view text, size_t most_bytes) {
  std::string shown = printable(text);
  if (shown.size() <= most_bytes) return xml_text(shown);
  while ((shown[most_bytes] & 0xc0) == 0x80) --most_bytes;
  return xml_text(shown.substr(0, most_bytes)) + "…";
}

// The scalar unit earns a row only if it is busy for a tenth of the time.
bool earns_a_row(const Timeline& timeline, const Track& track) {
  Cycles issuing;
  for (const Slice& slice : track.slices) {
    if (slice.kind == SliceKind::Work || !slice.finished) return true;
    if (slice.kind == SliceKind::Issue) issuing += slice.end - slice.begin;
  }
  return 10 * issuing >= timeline.end - timeline.begin;
}

// One pipe's bars, as a path for each colour and shade.
class Bars {
 public:
  Bars(const Palette& palette, int middle) : palette_(palette), middle_(middle) {}

  void add(InkId ink, Extent extent) {
    if (extent.width() >= kNarrowestBar) return stroke(ink, kShades, {extent.left, extent.right - kGapBetweenBars});
    if (extent.width() > 0) extent.for_each_column([&](size_t at, double share) { columns_[at][ink] += share; });
  }

  std::string finish(std::set<InkId>& used) {
    for (const auto& [at, shares] : columns_) {
      // The longest work gives the colour. Grey would hide it.
      const auto weight = [&](const auto& entry) { return entry.first == palette_.unit_flag() ? 0 : entry.second; };
      const InkId ink = std::ranges::max_element(shares, {}, weight)->first;
      double filled = 0;
      for (const auto& entry : shares) filled += ink == palette_.unit_flag() ? entry.second : weight(entry);
      const auto left = static_cast<double>(at);
      stroke(ink, std::clamp(static_cast<int>(std::lround(filled * kShades)), 1, kShades), {left, left + 1});
    }
    std::string svg;
    for (const auto& [pen, extents] : strokes_) {
      const auto [ink, shade] = pen;
      used.insert(ink);
      svg += fmt::format("<path stroke='{}'", palette_.inks()[ink].colour);
      if (shade < kShades) svg += fmt::format(" opacity='{}'", 1.0 * shade / kShades);
      svg += " d='";
      for (const Extent& bar : extents) svg += fmt::format("M{:.1f} {}h{:.1f}", kLeft + bar.left, middle_, bar.width());
      svg += "'/>\n";
    }
    return svg;
  }

 private:
  void stroke(InkId ink, int shade, Extent extent) {
    std::vector<Extent>& extents = strokes_[{ink, shade}];
    if (!extents.empty() && extents.back().right == extent.left) {
      extents.back().right = extent.right;
    } else {
      extents.push_back(extent);
    }
  }

  const Palette& palette_;
  int middle_;
  std::map<size_t, std::map<InkId, double>> columns_;
  std::map<std::pair<InkId, int>, std::vector<Extent>> strokes_;
};

class Diagram {
 public:
  explicit Diagram(std::span<const Panel> panels) : axis_(panels, kPlotWidth), palette_(panels) {
    for (const Panel& panel : panels) add_panel(panel);
    add_axis();
    add_legend();
  }

  std::string svg() const {
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}' font-family='sans-serif' font-size='11' "
        "fill='#222'>\n<rect width='100%' height='100%' fill='white'/>\n<path stroke='#ececec' d='{}'/>\n"
        "<g stroke-width='{}'>\n{}</g>\n{}</svg>\n",
        kLeft + kPlotWidth + kRight, y_ + 10, grid_, kBarHeight, bars_, texts_);
  }

 private:
  void add_text(double x, int y, std::string_view style, std::string_view markup) {
    texts_ += fmt::format("<text x='{:.0f}' y='{}'{}>{}</text>\n", x, y, style, markup);
  }

  void add_panel(const Panel& panel) {
    const Timeline& timeline = *panel.timeline;
    const int ai_core = first_ai_core(timeline);
    y_ += kTitleHeight;
    add_text(kLeft, y_ - 8, " font-weight='bold' font-size='13'", label(panel.title, 84));
    const std::string from =
        timeline.begin > Cycles(0) ? fmt::format("{:.2f} to ", timeline.begin.real() / timeline.clock_mhz) : "";
    add_text(kLeft + kPlotWidth, y_ - 8, " text-anchor='end' fill='#666'",
             fmt::format("AI core {}, {}{:.2f} µs", ai_core, from, timeline.end.real() / timeline.clock_mhz));

    const int top = y_;
    std::optional<models::CoreId> core;
    for (const Track* track : tracks_of(timeline, ai_core)) {
      if (!earns_a_row(timeline, *track)) continue;
      if (core != track->core) {
        if (core) y_ += kCoreGap;
        core = track->core;
        add_text(10, y_ + 11, " fill='#666'",
                 core->part == 0 ? "cube core" : fmt::format("vector core {}", core->part - 1));
      }
      add_row(timeline, *track);
    }
    if (!core) add_text(kLeft, y_ += kRowHeight, " fill='#666'", "No instruction ran in the traced time.");
    for (const Tick& tick : axis_.ticks(kTickSpacing))
      grid_ += fmt::format("M{:.1f} {}V{}", kLeft + tick.position, top, y_ + 3);
  }

  void add_row(const Timeline& timeline, const Track& track) {
    add_text(kLeft - 7, y_ + 11, " text-anchor='end'", name_of(track.pipe));
    Bars bars(palette_, y_ + kRowHeight / 2);
    for (const Slice& slice : track.slices) {
      const Extent whole = axis_.extent(timeline, slice.begin, slice.end);
      if (!slice.finished) {
        // A hang outlasts the run, so it shows even if it began in the last cycle.
        bars.add(palette_.hang(), {whole.left, kPlotWidth + kRight / 2.0});
      } else if (does_work(slice)) {
        bars.add(palette_.unit_flag(), axis_.extent(timeline, slice.begin, work_begin(slice)));
        bars.add(palette_.work(timeline, track, slice), axis_.extent(timeline, work_begin(slice), slice.end));
      }
    }
    bars_ += bars.finish(used_inks_);
    y_ += kRowHeight;
  }

  void add_axis() {
    y_ += kLegendHeight;
    for (const Tick& tick : axis_.ticks(kTickSpacing))
      add_text(kLeft + tick.position, y_, " text-anchor='middle'", tick.label + " µs");
  }

  void add_legend() {
    constexpr size_t kLongestName = 32;
    y_ += kLegendHeight + 4;
    add_text(10, y_, " fill='#666'", "simulated time");
    double x = kLeft;
    for (const InkId id : used_inks_) {
      const Ink& ink = palette_.inks()[id];
      const double width = 34 + kLetterWidth * static_cast<double>(std::min(ink.meaning.size(), kLongestName));
      if (x + width > kLeft + kPlotWidth) {
        x = kLeft;
        y_ += kLegendHeight;
      }
      texts_ += fmt::format("<rect x='{:.0f}' y='{}' width='11' height='11' fill='{}'/>\n", x, y_ - 10, ink.colour);
      add_text(x + 16, y_, "", label(ink.meaning, kLongestName));
      x += width;
    }
  }

  TimeAxis axis_;
  Palette palette_;
  std::set<InkId> used_inks_;
  int y_ = 0;
  std::string grid_;
  std::string bars_;
  std::string texts_;
};

}  // namespace

std::string draw_pipeline(std::span<const Panel> panels) { return Diagram(panels).svg(); }

}  // namespace ascsim::traces
