// A validation as a table for the terminal, and as JSON.
#include <fmt/format.h>

#include "isa/machine/names.hpp"
#include "sim/files/json.hpp"
#include "tools/calibration/validation.hpp"

namespace ascsim::calibration {
namespace {

using sim::Json;

constexpr int kValidationFormat = 1;

std::string_view name_of(Metric metric) { return kMetricNames[isa::index_of(metric)]; }
std::string_view name_of(Quality quality) { return kQualityNames[isa::index_of(quality)]; }

Json row_json(const RowError& error) {
  const auto& [row, simulated] = error;
  Json json = {{"family", row.family},
               {"name", row.name},
               {"chip", row.chip},
               {"metric", name_of(row.metric)},
               {"board", row.board},
               {"simulated", simulated.value},
               {"error_pct", error.error()},
               {"quality", name_of(row.quality)},
               {"fitted", row.stage != Stage::None},
               {"busy_pct", Json::object()},
               {"run", row.run},
               {"source", row.source}};
  for (size_t pipe = 0; pipe < row.busy.size(); ++pipe) {
    if (!row.busy[pipe]) continue;
    json["busy_pct"][std::string(kProfiledPipes[pipe])] = {{"board", *row.busy[pipe]},
                                                           {"simulated", simulated.busy[pipe]}};
  }
  return json;
}

Json family_json(const FamilyError& family) {
  return {{"family", family.family},
          {"chip", family.chip},
          {"quality", name_of(family.quality)},
          {"rows", family.rows},
          {"mean_error_pct", family.mean},
          {"mean_bound_pct", family.mean_bound},
          {"worst_error_pct", family.worst},
          {"worst_bound_pct", family.worst_bound},
          {"worst_busy_gap", family.worst_busy_gap},
          {"within_bounds", family.is_within_bounds()}};
}

Json step_json(const StepGain& step) {
  return {{"family", step.family},
          {"chip", step.chip},
          {"from", step.from},
          {"to", step.to},
          {"board_gain_pct", step.on_board},
          {"simulated_gain_pct", step.simulated},
          {"gains", step.gains()}};
}

std::string format_row(const RowError& error) {
  const auto& [row, simulated] = error;
  const std::string line =
      fmt::format("{:<25}{:<7}{:<31}{:<14}{:>11.2f}{:>11.2f}{:>+8.1f}%  {:<8}{}\n", row.family + " ", row.chip + " ",
                  row.name, name_of(row.metric), row.board, simulated.value, error.error(), name_of(row.quality),
                  row.stage != Stage::None ? "yes" : "no");
  std::string busy;
  for (size_t pipe = 0; pipe < row.busy.size(); ++pipe) {
    if (row.busy[pipe])
      busy += fmt::format(" {} {:.0f}/{:.0f}", kProfiledPipes[pipe], *row.busy[pipe], simulated.busy[pipe]);
  }
  return busy.empty() ? line : fmt::format("{}{:34}busy %, board/simulated:{}\n", line, "", busy);
}

}  // namespace

std::string to_json_text(const Validation& validation) {
  return sim::to_text({{"format", kValidationFormat},
                       {"within_bounds", validation.is_within_bounds()},
                       {"families", sim::array_of(validation.families, family_json)},
                       {"steps", sim::array_of(validation.steps, step_json)},
                       {"rows", sim::array_of(validation.rows, row_json)}});
}

std::string format_validation(const Validation& validation) {
  std::string text = fmt::format("{:<25}{:<7}{:<31}{:<14}{:>11}{:>11}{:>9}  {:<8}{}\n", "family", "chip", "row",
                                 "metric", "board", "simulated", "error", "quality", "fitted");
  for (const RowError& row : validation.rows) text += format_row(row);
  text += fmt::format("\n{:<25}{:<7}{:<8}{:>5}{:>8}{:>8}{:>8}\n", "family", "chip", "quality", "rows", "mean", "bound",
                      "worst");
  for (const FamilyError& family : validation.families) {
    text += fmt::format("{:<25}{:<7}{:<8}{:>5}{:>7.1f}%{:>7.0f}%{:>7.1f}%{}\n", family.family + " ", family.chip + " ",
                        name_of(family.quality), family.rows, family.mean, family.mean_bound, family.worst,
                        family.is_within_bounds() ? "" : "  OUT OF BOUNDS");
  }
  if (!validation.steps.empty()) {
    text += fmt::format("\n{} of {} optimisation steps that gained on a board gain here too\n",
                        validation.gaining_steps(), validation.steps.size());
  }
  for (const StepGain& step : validation.steps) {
    if (step.gains()) continue;
    text += fmt::format("  not {} on {}, from {} to {}: {:.0f}% there, {:.0f}% here\n", step.family, step.chip,
                        step.from, step.to, step.on_board, step.simulated);
  }
  return text;
}

}  // namespace ascsim::calibration
