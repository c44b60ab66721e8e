#include "tools/calibration/survey.hpp"

#include <numeric>

#include "models/chips/chip_spec.hpp"

namespace ascsim::calibration {
namespace {

constexpr double kSlopeStep = 0.1;

}  // namespace

Survey::Survey(std::vector<const Measurement*> rows, std::vector<Knob> knobs, const Figures& figures)
    : rows_(std::move(rows)), knobs_(std::move(knobs)) {
  std::vector<size_t> all(rows_.size());
  std::iota(all.begin(), all.end(), 0);
  moved_rows_.assign(knobs_.size(), all);
  move_to(figures);
}

void Survey::move_to(const Figures& figures) {
  figures_ = figures;
  std::vector<Trial> trials;
  for (const Measurement* row : rows_) {
    trials.push_back({row, figures});
    if (!row->quick.empty()) trials.push_back({row, figures, true});
  }
  const std::vector<Simulated> results = run_trials(trials);
  results_.clear();
  shortened_.clear();
  auto next = results.begin();
  for (const Measurement* row : rows_) {
    results_.push_back(*next++);
    shortened_.push_back(row->quick.empty() ? results_.back() : *next++);
  }

  raised_.clear();
  for (size_t knob = 0; knob < knobs_.size(); ++knob) {
    Figures moved = figures;
    double& value = moved.at(std::string(knobs_[knob].key));
    const double before = value;
    value *= 1 + kSlopeStep;
    if (models::is_whole_figure(knobs_[knob].key)) value = std::ceil(value);
    const Raised& raised = raised_.emplace_back(Raised{std::log(value / before), estimate(moved, moved_rows_[knob])});
    std::erase_if(moved_rows_[knob], [&](size_t row) { return raised.results[row].value == results_[row].value; });
  }
}

// A row changes as its shortened run does.
std::vector<Simulated> Survey::estimate(const Figures& figures, std::span<const size_t> chosen) const {
  std::vector<Trial> trials;
  for (const size_t row : chosen) trials.push_back({rows_[row], figures, true});
  std::vector<Simulated> estimates = results_;
  for (auto row = chosen.begin(); const Simulated& result : run_trials(trials)) {
    const Simulated& before = shortened_[*row];
    Simulated& estimated = estimates[*row++];
    estimated.value *= result.value / before.value;
    for (size_t pipe = 0; pipe < result.busy.size(); ++pipe)
      estimated.busy[pipe] += result.busy[pipe] - before.busy[pipe];
  }
  return estimates;
}

}  // namespace ascsim::calibration
