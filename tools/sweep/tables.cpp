#include "tools/sweep/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "isa/machine/names.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::sweep {
namespace {

using Cells = std::vector<std::string>;
using compiler::operator+;
using traces::printable;

constexpr size_t kMostOkRows = 30, kMostOtherRows = 15;

Cells axis_columns(const Grid& grid) {
  Cells columns;
  for (const Axis& axis : grid.axes()) columns.push_back(axis.column);
  return columns;
}

Cells figure_columns() {
  Cells columns = {"cycles", "event_us", "tflops", "blocks", "instructions"};
  for (const isa::Pipe pipe : isa::kPipes) columns.push_back(fmt::format("{}_busy_us", isa::name_of(pipe)));
  return columns + Cells{"gm_read_bytes", "gm_write_bytes", "hbm_read_bytes", "hbm_write_bytes"};
}

std::string csv_figure(const Row& row, const std::string& column) {
  if (!row.is_ok()) return "";
  const auto found = row.result.figures.find(column);
  const int decimals = column.ends_with("_us") || column == "tflops" ? 6 : 0;
  return fmt::format("{:.{}f}", found == row.result.figures.end() ? 0 : found->second, decimals);
}

std::string csv_line(Cells cells) {
  for (std::string& cell : cells) cell = traces::csv_cell(cell);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

// All but the last column are aligned on the right.
std::string align(const std::vector<Cells>& lines) {
  std::vector<size_t> widths(lines.front().size() - 1);
  for (const Cells& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const Cells& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) text += fmt::format("{:>{}}  ", printable(line[i]), widths[i] + 1);
    text += printable(line.back()) + "\n";
  }
  return text;
}

}  // namespace

std::string format_table(const Grid& grid, const Ranking& ranking) {
  std::vector<Cells> lines = {Cells{"rank"} + axis_columns(grid) + Cells{"time_us", "vs best", "status"}};
  const size_t ok = ok_rows(ranking).size();
  for (size_t i = 0; i < std::min(ok, kMostOkRows); ++i) {
    const Result& result = ranking[i].result;
    lines.push_back(Cells{std::to_string(i + 1)} + grid.values_at(ranking[i].point) +
                    Cells{fmt::format("{:.3f}", result.time_us),
                          fmt::format("{:.2f}x", result.time_us / ranking.front().result.time_us),
                          !result.values_pass           ? "ok"
                          : result.is_judged_by_program ? "ok, exit status 0"
                                                        : "ok, values pass"});
  }
  for (size_t i = ok; i < std::min(ranking.size(), ok + kMostOtherRows); ++i) {
    const Result& result = ranking[i].result;
    lines.push_back(Cells{"-"} + grid.values_at(ranking[i].point) +
                    Cells{"-", "-", fmt::format("{}: {}", name_of(result.status), result.reason)});
  }
  const size_t hidden = ranking.size() + 1 - lines.size();
  return fmt::format("{}, {}\n{}{}", printable(grid.kernel()), count_by_status(grid, ranking), align(lines),
                     hidden == 0 ? "" : fmt::format(" and {} more in sweep.csv\n", hidden));
}

std::string format_csv(const Grid& grid, const Ranking& ranking) {
  const Cells figures = figure_columns(), results = Cells{"time_us", "status", "reason", "check"} + figures;
  Cells options = axis_columns(grid);
  for (std::string& column : options) {
    if (std::ranges::count(results, column) > 0) column.insert(0, "option_");
  }
  std::string text = csv_line(options + results);
  for (const Row& row : ranking) {
    const Result& result = row.result;
    Cells cells = grid.values_at(row.point) + Cells{row.is_ok() ? fmt::format("{:.6f}", result.time_us) : "",
                                                    std::string(name_of(result.status)), result.reason,
                                                    !row.is_ok()         ? ""
                                                    : result.values_pass ? "pass"
                                                                         : "skipped"};
    for (const std::string& column : figures) cells.push_back(csv_figure(row, column));
    text += csv_line(cells);
  }
  return text;
}

std::string shell_line(const Command& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_=+.,/:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  Cells quoted;
  for (const std::string& word : words) {
    std::string text;
    for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
    quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain) ? word : "'" + text + "'");
  }
  return printable(fmt::format("{}", fmt::join(quoted, " ")));
}

}  // namespace ascsim::sweep
