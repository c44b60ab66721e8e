// Draws the first AI core of some traces on one time axis, as an SVG on standard output. It makes the README's picture.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;

struct Row {
  std::string_view process;
  std::string_view thread;
  std::string_view label;
  std::string_view colour;
};

constexpr std::array<Row, 7> kRows = {{{"core0.cubecore0", "MTE2", "cube core: load", "#4c78a8"},
                                       {"core0.cubecore0", "MTE1", "L1 to L0", "#72b7b2"},
                                       {"core0.cubecore0", "CUBE", "multiply", "#e45756"},
                                       {"core0.cubecore0", "FIXP", "store", "#b279a2"},
                                       {"core0.veccore0", "MTE2", "vector core: load", "#4c78a8"},
                                       {"core0.veccore0", "VECTOR", "compute", "#f58518"},
                                       {"core0.veccore0", "MTE3", "store", "#b279a2"}}};
constexpr double kLeft = 130, kPlotWidth = 820, kRowHeight = 14, kTitleHeight = 28, kAxisHeight = 34;
constexpr double kPanelHeight = kTitleHeight + kRows.size() * kRowHeight;

double end_of(const Json& trace) {
  double end = 0;
  for (const Json& event : trace["traceEvents"]) end = std::max(end, event.value("ts", 0.0) + event.value("dur", 0.0));
  return end;
}

void print_text(double x, double y, std::string_view style, std::string text) {
  std::erase_if(text, [](char c) { return c == '<' || c == '&'; });
  fmt::print("<text x='{:.0f}' y='{:.0f}' {}>{}</text>\n", x, y, style, text);
}

// A wait on the unit flag lies inside its instruction, and is drawn over it in grey.
void print_panel(const Json& trace, const std::string& title, double top, double scale) {
  print_text(kLeft, top + kTitleHeight - 7, "font-weight='bold' font-size='13'",
             fmt::format("{}: {:.1f} µs", title, end_of(trace)));
  double y = top + kTitleHeight;
  for (const Row& row : kRows) {
    print_text(kLeft - 8, y + kRowHeight - 4, "text-anchor='end'", std::string(row.label));
    for (const Json& event : trace["traceEvents"]) {
      const bool waits = event["name"] == "WAIT_UNIT_FLAG";
      if (event["pid"] != row.process || event["tid"] != row.thread || (event.value("cat", "") != "op" && !waits))
        continue;
      const double width = event["dur"].get<double>() * scale;
      fmt::print("<rect x='{:.1f}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n",
                 kLeft + event["ts"].get<double>() * scale, y, waits ? width : std::max(width - 0.6, 0.3),
                 kRowHeight - 3, waits ? "#e4e4e4" : row.colour);
    }
    y += kRowHeight;
  }
}

void print_picture(const std::vector<std::filesystem::path>& paths) {
  std::vector<Json> traces;
  double longest = 1;
  for (const auto& path : paths)
    longest = std::max(longest, end_of(traces.emplace_back(Json::parse(std::ifstream(path)))));
  const double scale = kPlotWidth / longest, bottom = kPanelHeight * static_cast<double>(traces.size());

  fmt::print(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}' font-family='sans-serif' font-size='11' "
      "fill='#222'>\n",
      kLeft + kPlotWidth + 20, bottom + kAxisHeight + 6);
  fmt::print("<rect width='100%' height='100%' fill='white'/>\n");
  const int step = 1 + static_cast<int>(longest / 12);
  for (int tick = 0; tick <= longest; tick += step) {
    fmt::print("<path d='M{:.1f} {}V{}' stroke='#eee'/>\n", kLeft + tick * scale, kTitleHeight, bottom + 4);
    print_text(kLeft + tick * scale, bottom + 16, "text-anchor='middle'", fmt::format("{} µs", tick));
  }
  for (size_t i = 0; i < traces.size(); ++i)
    print_panel(traces[i], paths[i].stem(), kPanelHeight * static_cast<double>(i), scale);
  print_text(kLeft, bottom + kAxisHeight, "fill='#666'", "Simulated time. Grey: waiting on the unit flag.");
  fmt::print("</svg>\n");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("usage: ascsim-draw TRACE... > PICTURE.svg");
    print_picture({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
