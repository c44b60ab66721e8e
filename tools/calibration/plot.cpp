#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/calibration/validation.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::calibration {
namespace {

constexpr double kLeft = 70, kTop = 20, kSide = 480;

// Both are logarithmic, over the same whole decades.
struct Axes {
  int lowest = 99;
  int highest = -99;

  double share(double value) const { return (std::log10(value) - lowest) / (highest - lowest); }
  double x(double value) const { return kLeft + kSide * share(value); }
  double y(double value) const { return kTop + kSide * (1 - share(value)); }
};

std::string grid_of(const Axes& axes) {
  std::string svg;
  for (int decade = axes.lowest; decade <= axes.highest; ++decade) {
    const double value = std::pow(10, decade);
    svg += fmt::format(
        R"(<path d="M{0:.1f} {2}v{4}M{3} {1:.1f}h{4}" stroke="#e4e4e4"/>)"
        R"(<text x="{0:.1f}" y="{5}" text-anchor="middle">{7}</text><text x="{6}" y="{1:.1f}" dy="4" text-anchor="end">{7}</text>)"
        "\n",
        axes.x(value), axes.y(value), kTop, kLeft, kSide, kTop + kSide + 16, kLeft - 6,
        decade < 4 ? fmt::format("{:g}", value) : fmt::format("1e{}", decade));
  }
  return svg +
         fmt::format(
             R"svg(<path d="M{0} {1}l{2} -{2}" stroke="#888"/><text x="{3}" y="{4}" text-anchor="middle">board (µs)</text>)svg"
             R"svg(<text transform="translate(18 {5}) rotate(-90)" text-anchor="middle">simulated (µs)</text>)svg"
             "\n",
             kLeft, kTop + kSide, kSide, kLeft + kSide / 2, kTop + kSide + 38, kTop + kSide / 2);
}

std::string dot(double x, double y, std::string_view colour, bool is_filled, const std::string& title) {
  return fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" stroke="{}" fill="{}" fill-opacity="0.7"><title>{}</title></circle>)"
      "\n",
      x, y, colour, is_filled ? colour : "none", traces::xml_text(title));
}

}  // namespace

std::string plot_validation(const Validation& validation) {
  constexpr std::array kColours = {"#4269d0", "#efb118", "#ff725c", "#6cc5b0", "#3ca951", "#ff8ab7",
                                   "#a463f2", "#97bbf5", "#9c6b4e", "#222222", "#c00030", "#00707a",
                                   "#808000", "#5b2a86", "#999999", "#00c0ff", "#a0e000", "#e000e0"};
  std::vector<RowError> rows = validation.rows;
  std::erase_if(rows, [](const RowError& row) { return row.measured.metric == Metric::VectorCycles; });
  Axes axes;
  for (const RowError& row : rows) {
    for (const double time : {row.measured.board, row.simulated.value}) {
      const auto decade = static_cast<int>(std::floor(std::log10(time)));
      axes = {std::min(axes.lowest, decade), std::max(axes.highest, decade + 1)};
    }
  }

  std::string svg =
      fmt::format("{}{}\n{}", kPlotStart, R"(<rect width="780" height="550" fill="white"/>)", grid_of(axes));
  std::vector<std::string> families;
  const auto add_key = [&](size_t line, std::string_view colour, bool is_filled, const std::string& label) {
    const double x = kLeft + kSide + 24, y = kTop + 10 + 20 * static_cast<double>(line);
    svg += dot(x, y, colour, is_filled, label) + fmt::format(R"(<text x="{}" y="{}">{}</text>)"
                                                             "\n",
                                                             x + 10, y + 4, traces::xml_text(label));
  };
  for (const RowError& row : rows) {
    const std::string& family = row.measured.family;
    const auto index = static_cast<size_t>(std::ranges::find(families, family) - families.begin());
    const char* colour = kColours[index % kColours.size()];
    if (index == families.size()) add_key(index, colour, true, families.emplace_back(family));
    svg += dot(axes.x(row.measured.board), axes.y(row.simulated.value), colour, row.measured.quality == Quality::Good,
               fmt::format("{} on {}: {:+.1f}%", row.measured.name, row.measured.chip, row.error()));
  }
  add_key(families.size() + 1, "#888", false, "rated usable, not good");
  return svg + "</svg>\n";
}

}  // namespace ascsim::calibration
