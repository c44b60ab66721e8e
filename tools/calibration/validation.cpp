#include "tools/calibration/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/chip_catalog.hpp"

namespace ascsim::calibration {
namespace {

constexpr double kLargestBusyGap = 8, kLeastStepsGained = 0.9;

// Between two published runs of one kernel, in per cent.
double noise_at(double board_us) { return board_us > 100 ? 3 : board_us >= 25 ? 7 : 15; }

Json row_json(const Measurement& row, const Simulated& simulated) {
  Json json = {{"family", row.family},
               {"name", row.name},
               {"chip", row.chip},
               {"metric", kMetricNames[isa::index_of(row.metric)]},
               {"board", row.board},
               {"simulated", simulated.value},
               {"error_pct", 100 * (simulated.value / row.board - 1)},
               {"quality", kQualityNames[isa::index_of(row.quality)]},
               {"fitted", row.stage != Stage::None},
               {"busy_pct", Json::object()}};
  for (size_t pipe = 0; pipe < row.busy.size(); ++pipe) {
    if (row.busy[pipe])
      json["busy_pct"][std::string(kProfiledPipes[pipe])] = {{"board", *row.busy[pipe]},
                                                             {"simulated", simulated.busy[pipe]}};
  }
  json["run"] = row.run;
  json["source"] = row.source;
  return json;
}

// Less is known of a usable row's set-up, so it is allowed twice the error, and nothing is asked of its pipes.
Json family_json(const std::vector<const Json*>& rows) {
  const Json& first = *rows.front();
  const bool is_good = first["quality"] == "good";
  const bool is_a5 = models::load_chip(first["chip"].get<std::string>()).architecture == isa::Architecture::A5;
  double sum = 0, worst = 0, busy_gap = 0;
  for (const Json* row : rows) {
    const double error = std::abs((*row)["error_pct"].get<double>());
    sum += error;
    worst = std::max(worst, error);
    for (const Json& pipe : (*row)["busy_pct"])
      busy_gap = std::max(busy_gap, std::abs(pipe["simulated"].get<double>() - pipe["board"].get<double>()));
  }
  constexpr double kRowBound = 15;
  const double mean = sum / static_cast<double>(rows.size()), mean_bound = !is_good ? 25 : is_a5 ? 10 : 5;
  const bool bounds_rows = is_good && !is_a5;
  return {{"family", first["family"]},
          {"chip", first["chip"]},
          {"quality", first["quality"]},
          {"rows", rows.size()},
          {"mean_error_pct", mean},
          {"mean_bound_pct", mean_bound},
          {"worst_error_pct", worst},
          {"worst_bound_pct", bounds_rows ? Json(kRowBound) : Json()},
          {"worst_busy_gap", busy_gap},
          {"within_bounds",
           mean <= mean_bound && (!bounds_rows || worst <= kRowBound) && (!is_good || busy_gap <= kLargestBusyGap)}};
}

Json families_json(const Json& rows) {
  std::vector<std::vector<const Json*>> groups;
  for (const Json& row : rows) {
    const auto group = std::ranges::find_if(groups, [&](const std::vector<const Json*>& members) {
      return std::ranges::all_of(std::array{"family", "chip", "quality"},
                                 [&](const char* key) { return (*members[0])[key] == row[key]; });
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&row);
  }
  Json families = Json::array();
  for (const std::vector<const Json*>& group : groups) families.push_back(family_json(group));
  return families;
}

// Only steps that gained more than the noise on the board say anything.
Json steps_json(std::span<const Measurement> measurements, const std::vector<Simulated>& results) {
  Json steps = Json::array();
  for (size_t to = 0; to < measurements.size(); ++to) {
    const Measurement& row = measurements[to];
    const auto from = std::ranges::find_if(measurements, [&](const Measurement& other) {
      return other.name == row.improves_on && other.family == row.family && other.chip == row.chip;
    });
    if (from == measurements.end()) continue;
    const double on_board = 100 * (1 - row.board / from->board);
    if (on_board <= noise_at(from->board)) continue;
    const double here = 100 * (1 - results[to].value / results[static_cast<size_t>(from - measurements.begin())].value);
    steps.push_back({{"family", row.family},
                     {"chip", row.chip},
                     {"from", from->name},
                     {"to", row.name},
                     {"board_gain_pct", on_board},
                     {"simulated_gain_pct", here},
                     {"gains", here > 1}});
  }
  return steps;
}

size_t gaining(const Json& steps) {
  return static_cast<size_t>(
      std::count_if(steps.begin(), steps.end(), [](const Json& step) { return step["gains"].get<bool>(); }));
}

std::string text_of(const Json& json, const char* key) { return json[key].get<std::string>(); }
double number_of(const Json& json, const char* key) { return json[key].get<double>(); }

std::string format_row(const Json& row) {
  std::string line =
      fmt::format("{:<25}{:<7}{:<31}{:<14}{:>11.2f}{:>11.2f}{:>+8.1f}%  {:<8}{}\n", text_of(row, "family") + " ",
                  text_of(row, "chip") + " ", text_of(row, "name"), text_of(row, "metric"), number_of(row, "board"),
                  number_of(row, "simulated"), number_of(row, "error_pct"), text_of(row, "quality"),
                  row["fitted"] == true ? "yes" : "no");
  if (row["busy_pct"].empty()) return line;
  line += fmt::format("{:34}busy %, board/simulated:", "");
  for (const auto& pipe : row["busy_pct"].items()) {
    line += fmt::format(" {} {:.0f}/{:.0f}", pipe.key(), number_of(pipe.value(), "board"),
                        number_of(pipe.value(), "simulated"));
  }
  return line + "\n";
}

}  // namespace

Json validate(std::span<const Measurement> measurements, const Figures& figures) {
  std::vector<Trial> trials;
  for (const Measurement& row : measurements) trials.push_back({&row, figures});
  const std::vector<Simulated> results = run_trials(trials);
  Json rows = Json::array();
  for (size_t i = 0; i < results.size(); ++i) rows.push_back(row_json(measurements[i], results[i]));

  const Json families = families_json(rows), steps = steps_json(measurements, results);
  const bool holds = std::all_of(families.begin(), families.end(),
                                 [](const Json& family) { return family["within_bounds"].get<bool>(); }) &&
                     static_cast<double>(gaining(steps)) >= kLeastStepsGained * static_cast<double>(steps.size());
  return {{"format", 1}, {"within_bounds", holds}, {"families", families}, {"steps", steps}, {"rows", rows}};
}

std::string format_validation(const Json& validation) {
  std::string text = fmt::format("{:<25}{:<7}{:<31}{:<14}{:>11}{:>11}{:>9}  {:<8}{}\n", "family", "chip", "row",
                                 "metric", "board", "simulated", "error", "quality", "fitted");
  for (const Json& row : validation["rows"]) text += format_row(row);
  text += fmt::format("\n{:<25}{:<7}{:<8}{:>5}{:>8}{:>8}{:>8}\n", "family", "chip", "quality", "rows", "mean", "bound",
                      "worst");
  for (const Json& family : validation["families"]) {
    text += fmt::format("{:<25}{:<7}{:<8}{:>5}{:>7.1f}%{:>7.0f}%{:>7.1f}%{}\n", text_of(family, "family") + " ",
                        text_of(family, "chip") + " ", text_of(family, "quality"), family["rows"].get<int>(),
                        number_of(family, "mean_error_pct"), number_of(family, "mean_bound_pct"),
                        number_of(family, "worst_error_pct"), family["within_bounds"] == true ? "" : "  OUT OF BOUNDS");
  }
  const Json& steps = validation["steps"];
  if (!steps.empty())
    text += fmt::format("\n{} of {} optimisation steps that gained on a board gain here too\n", gaining(steps),
                        steps.size());
  for (const Json& step : steps) {
    if (step["gains"] == true) continue;
    text += fmt::format("  not {} on {}, from {} to {}: {:.0f}% there, {:.0f}% here\n", text_of(step, "family"),
                        text_of(step, "chip"), text_of(step, "from"), text_of(step, "to"),
                        number_of(step, "board_gain_pct"), number_of(step, "simulated_gain_pct"));
  }
  return text;
}

}  // namespace ascsim::calibration
