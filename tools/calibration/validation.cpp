#include "tools/calibration/validation.hpp"

#include <algorithm>
#include <cmath>

#include "models/chips/chip_catalog.hpp"

namespace ascsim::calibration {
namespace {

constexpr double kRowBound = 25, kLargestBusyGap = 10, kLeastStepsGained = 0.9;

// Between two published runs of one kernel, in per cent.
double noise_at(double board_us) { return board_us > 100 ? 3 : board_us >= 25 ? 7 : 15; }

// Less is known of a usable row's set-up, so it has a wider bound, and its pipes are only shown.
FamilyError empty_family_of(const Measurement& row) {
  const bool is_good = row.quality == Quality::Good;
  const bool is_a5 = models::load_chip(row.chip).architecture == isa::Architecture::A5;
  FamilyError family{row.family, row.chip, row.quality};
  family.mean_bound = !is_good ? 12 : is_a5 ? 8 : 5;
  family.worst_bound = kRowBound;
  return family;
}

std::vector<FamilyError> families_of(const std::vector<RowError>& rows) {
  std::vector<FamilyError> families;
  for (const RowError& row : rows) {
    const Measurement& measured = row.measured;
    const auto known = std::ranges::find_if(families, [&](const FamilyError& other) {
      return other.family == measured.family && other.chip == measured.chip && other.quality == measured.quality;
    });
    FamilyError& family = known != families.end() ? *known : families.emplace_back(empty_family_of(measured));
    ++family.rows;
    family.mean += std::abs(row.error());
    family.worst = std::max(family.worst, std::abs(row.error()));
    for (size_t pipe = 0; pipe < kProfiledPipes.size(); ++pipe) {
      if (!measured.busy[pipe]) continue;
      family.worst_busy_gap =
          std::max(family.worst_busy_gap, std::abs(row.simulated.busy[pipe] - *measured.busy[pipe]));
    }
  }
  for (FamilyError& family : families) family.mean /= static_cast<double>(family.rows);
  return families;
}

// Only steps that gained more than the noise on the board say anything.
std::vector<StepGain> steps_of(const std::vector<RowError>& rows) {
  std::vector<StepGain> steps;
  for (const auto& [to, simulated] : rows) {
    const auto from = std::ranges::find_if(rows, [&step = to](const RowError& other) {
      const Measurement& start = other.measured;
      return start.name == step.improves_on && start.family == step.family && start.chip == step.chip;
    });
    if (from == rows.end()) continue;
    const double on_board = 100 * (1 - to.board / from->measured.board);
    if (on_board <= noise_at(from->measured.board)) continue;
    steps.push_back({to.family, to.chip, from->measured.name, to.name, on_board,
                     100 * (1 - simulated.value / from->simulated.value)});
  }
  return steps;
}

}  // namespace

bool FamilyError::is_within_bounds() const {
  return mean <= mean_bound && worst <= worst_bound && (quality != Quality::Good || worst_busy_gap <= kLargestBusyGap);
}

int64_t Validation::gaining_steps() const { return std::ranges::count_if(steps, &StepGain::gains); }

bool Validation::is_within_bounds() const {
  return std::ranges::all_of(families, &FamilyError::is_within_bounds) &&
         static_cast<double>(gaining_steps()) >= kLeastStepsGained * static_cast<double>(steps.size());
}

Validation validate(std::span<const Measurement> measurements, const Figures& figures) {
  std::vector<Trial> trials;
  for (const Measurement& row : measurements) trials.push_back({&row, figures});
  const std::vector<Simulated> results = run_trials(trials);
  std::vector<RowError> rows;
  rows.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i) rows.push_back({measurements[i], results[i]});
  return {rows, families_of(rows), steps_of(rows)};
}

}  // namespace ascsim::calibration
