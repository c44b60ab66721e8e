// Least squares on the logarithms of times and figures, by Gauss-Newton steps within a trust region.
#include "tools/calibration/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "isa/errors.hpp"
#include "tools/calibration/knobs.hpp"

namespace ascsim::calibration {
namespace {

using Vector = std::vector<double>;

constexpr int kMostSteps = 8;
constexpr double kSlopeStep = 0.1, kWidestStep = 0.8, kNarrowestStep = 0.05, kLeastGain = 0.01;
// Moving a figure by a factor of e counts as much as this error in a whole family, so idle figures stay put.
constexpr double kPull = 0.004;
constexpr double kBusyWeight = 0.3;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// To three digits, or a whole number.
double rounded(const Knob& knob, double value) {
  value = std::clamp(value, knob.least, knob.most);
  return models::is_whole_figure(knob.key) ? std::round(value) : std::stod(fmt::format("{:.3g}", value));
}

class StageFit {
 public:
  StageFit(std::vector<const Measurement*> rows, std::vector<Knob> knobs, Figures figures)
      : rows_(std::move(rows)),
        knobs_(std::move(knobs)),
        start_(std::move(figures)),
        matters_(knobs_.size(), std::vector<bool>(rows_.size(), true)) {}

  Figures run(bool forgets_idle, std::ostream& progress) {
    Point best = evaluate(start_);
    double reach = kWidestStep;
    for (int step = 0; step < kMostSteps && reach >= kNarrowestStep; ++step) {
      progress << fmt::format("  step {}: weighted error {:.2f}%", step, 100 * std::sqrt(best.cost)) << std::endl;
      const std::vector<Vector> slopes = slopes_at(best);
      Point next = evaluate(advance(best, slopes, reach));
      while (next.cost >= best.cost && (reach /= 2) >= kNarrowestStep) next = evaluate(advance(best, slopes, reach));
      const bool has_settled = next.cost > best.cost * (1 - kLeastGain);
      if (next.cost < best.cost) best = std::move(next);
      if (has_settled) break;
    }
    for (size_t knob = 0; knob < knobs_.size() && !forgets_idle; ++knob) {
      if (std::ranges::count(matters_[knob], true) == 0) best.figures.erase(std::string(knobs_[knob].key));
    }
    return best.figures;
  }

 private:
  struct Point {
    Figures figures;
    std::vector<Simulated> results;
    Vector residuals;
    double cost = 0;
  };

  // Each family counts alike, however many rows it has, and a usable row a quarter of a good one.
  void add_residuals(size_t index, const Simulated& result, Vector& residuals) const {
    const Measurement& row = *rows_[index];
    const auto siblings = std::ranges::count(rows_, row.family, &Measurement::family);
    const double weight = (row.quality == Quality::Good ? 1 : 0.5) / std::sqrt(static_cast<double>(siblings));
    residuals.push_back(weight * std::log(result.value / row.board));
    for (size_t pipe = 0; pipe < row.busy.size(); ++pipe) {
      if (row.busy[pipe]) residuals.push_back(weight * kBusyWeight * (result.busy[pipe] - *row.busy[pipe]) / 100);
    }
  }

  double distance(const Figures& figures, const Knob& knob) const {
    return std::log(figures.at(std::string(knob.key)) / start_.at(std::string(knob.key)));
  }

  Point evaluate(const Figures& figures) const {
    std::vector<Trial> trials;
    trials.reserve(rows_.size());
    for (const Measurement* row : rows_) trials.push_back({row, figures});
    Point point{figures, run_trials(trials)};
    for (size_t row = 0; row < rows_.size(); ++row) add_residuals(row, point.results[row], point.residuals);
    point.cost = dot(point.residuals, point.residuals);
    for (const Knob& knob : knobs_) point.cost += std::pow(kPull * distance(figures, knob), 2);
    return point;
  }

  // Long runs give their slopes in shortened form. A row that a figure has once left unmoved is not run for it again.
  std::vector<Vector> slopes_at(const Point& point) {
    std::vector<Trial> trials;
    for (const Measurement* row : rows_) {
      if (!row->quick.empty()) trials.push_back({row, point.figures, true});
    }
    Vector steps;
    for (size_t knob = 0; knob < knobs_.size(); ++knob) {
      Figures moved = point.figures;
      double& value = moved.at(std::string(knobs_[knob].key));
      const double raised =
          models::is_whole_figure(knobs_[knob].key) ? std::ceil(value * (1 + kSlopeStep)) : value * (1 + kSlopeStep);
      steps.push_back(std::log(raised / value));
      value = raised;
      for (size_t row = 0; row < rows_.size(); ++row) {
        if (matters_[knob][row]) trials.push_back({rows_[row], moved, true});
      }
    }
    const std::vector<Simulated> results = run_trials(trials);

    auto next = results.begin();
    std::vector<Simulated> base = point.results;
    Vector unmoved;
    for (size_t row = 0; row < rows_.size(); ++row) {
      if (!rows_[row]->quick.empty()) base[row] = *next++;
      add_residuals(row, base[row], unmoved);
    }
    std::vector<Vector> slopes(knobs_.size());
    for (size_t knob = 0; knob < knobs_.size(); ++knob) {
      for (size_t row = 0; row < rows_.size(); ++row) {
        const Simulated& result = matters_[knob][row] ? *next++ : base[row];
        matters_[knob][row] = result.value != base[row].value;
        add_residuals(row, result, slopes[knob]);
      }
      for (size_t i = 0; i < unmoved.size(); ++i) slopes[knob][i] = (slopes[knob][i] - unmoved[i]) / steps[knob];
    }
    return slopes;
  }

  // The linear problem is solved one figure at a time, which keeps each within its range and the reach.
  Figures advance(const Point& point, const std::vector<Vector>& slopes, double reach) const {
    constexpr int kSweeps = 2000;
    Vector moves(knobs_.size()), residuals = point.residuals;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (size_t i = 0; i < knobs_.size(); ++i) {
        const Knob& knob = knobs_[i];
        const double value = point.figures.at(std::string(knob.key));
        const double gradient = dot(slopes[i], residuals) + kPull * kPull * (distance(point.figures, knob) + moves[i]);
        const double wanted = moves[i] - gradient / (dot(slopes[i], slopes[i]) + kPull * kPull);
        const double move = std::clamp(wanted, std::max(-reach, std::log(knob.least / value)),
                                       std::min(reach, std::log(knob.most / value)));
        for (size_t row = 0; row < residuals.size(); ++row) residuals[row] += slopes[i][row] * (move - moves[i]);
        moves[i] = move;
      }
    }
    Figures figures = point.figures;
    for (size_t i = 0; i < knobs_.size(); ++i) {
      double& value = figures.at(std::string(knobs_[i].key));
      value = rounded(knobs_[i], value * std::exp(moves[i]));
    }
    return figures;
  }

  std::vector<const Measurement*> rows_;
  std::vector<Knob> knobs_;
  Figures start_;
  std::vector<std::vector<bool>> matters_;  // by figure and row
};

}  // namespace

// The chip's own figures have seen the family, so the fit starts without them.
FitOptions leave_out(const std::string& family, std::span<Measurement> measurements, bool afresh) {
  if (family.empty()) return {.afresh = afresh};
  bool keeps_micro = std::ranges::count(measurements, Stage::Micro, &Measurement::stage) != 0;
  for (Measurement& row : measurements) {
    if (row.family != family) continue;
    const auto can_stand_in = [&](const Measurement& other) {
      return other.stage == row.stage && other.family != family;
    };
    if (row.stage != Stage::None && std::ranges::none_of(measurements, can_stand_in))
      throw RequestError(fmt::format("'{}' cannot be left out: no other family is fitted in its stage", family));
    keeps_micro = keeps_micro && row.stage != Stage::Micro;
    row.stage = Stage::None;
  }
  return {.afresh = true, .keeps_micro = keeps_micro, .forgets_idle = true};
}

Figures fit(std::span<const Measurement> measurements, const models::ChipSpec& chip, const FitOptions& options,
            std::ostream& progress) {
  const bool has_micro =
      options.keeps_micro || std::ranges::count(measurements, Stage::Micro, &Measurement::stage) != 0;
  Figures figures;
  for (const Stage stage : {Stage::Micro, Stage::Whole}) {
    std::vector<const Measurement*> rows;
    for (const Measurement& row : measurements) {
      if (row.stage == stage) rows.push_back(&row);
    }
    if (rows.empty() || (stage == Stage::Micro && options.keeps_micro)) continue;

    // Without micro-measurements, whole kernels must decide every figure.
    std::vector<Knob> knobs;
    for (const Knob& knob : kKnobs) {
      if (knob.only_on.value_or(chip.architecture) != chip.architecture || (knob.stage != stage && has_micro)) continue;
      knobs.push_back(knob);
      const std::string key(knob.key);
      figures[key] = rounded(knob, options.afresh ? std::sqrt(knob.least * knob.most) : chip.figures.at(key).value);
    }
    if (knobs.empty()) continue;
    progress << fmt::format("fitting {} figures to {} {} rows", knobs.size(), rows.size(),
                            kStageNames[isa::index_of(stage)])
             << std::endl;
    figures = StageFit(rows, knobs, figures).run(options.forgets_idle, progress);
  }
  return figures;
}

}  // namespace ascsim::calibration
