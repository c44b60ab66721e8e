// Least squares on the logarithms of times and figures, by Gauss-Newton steps within a trust region.
#include "tools/calibration/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tools/calibration/survey.hpp"

namespace ascsim::calibration {
namespace {

using Vector = std::vector<double>;

constexpr int kMostSurveys = 5, kMostSteps = 4;
constexpr double kWidestStep = 0.8, kNarrowestStep = 0.05, kLeastGain = 0.05;
// Moving a figure by a factor of e counts as much as this error in a whole family, so idle figures stay put.
constexpr double kPull = 0.01;
constexpr double kBusyWeight = 0.3;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// To three digits, or a whole number.
double rounded(const Knob& knob, double value) {
  value = std::clamp(value, knob.least, knob.most);
  return models::is_whole_figure(knob.key) ? std::round(value) : std::stod(fmt::format("{:.3g}", value));
}

double value_of(const Figures& figures, const Knob& knob) { return figures.at(std::string(knob.key)); }

// Searches near a survey's figures, with its slopes and with shortened runs.
class Search {
 public:
  struct Point {
    Figures figures;
    Vector residuals;
    double cost = 0;
  };

  Search(const Survey& survey, Figures anchor, std::string_view left_out = {})
      : survey_(survey), anchor_(std::move(anchor)) {
    for (size_t row = 0; row < survey.rows().size(); ++row) {
      if (survey.rows()[row]->family != left_out) rows_.push_back(row);
    }
    const Vector unmoved = residuals_of(survey.results());
    for (size_t knob = 0; knob < survey.knobs().size(); ++knob) {
      Vector& slope = slopes_.emplace_back(residuals_of(survey.raised(knob).results));
      for (size_t i = 0; i < slope.size(); ++i) slope[i] = (slope[i] - unmoved[i]) / survey.raised(knob).log_step;
    }
  }

  bool depends_on(size_t knob) const { return dot(slopes_[knob], slopes_[knob]) > 0; }

  Point start() const {
    Figures figures = survey_.figures();
    for (size_t knob = 0; knob < slopes_.size(); ++knob) {
      const std::string key(survey_.knobs()[knob].key);
      if (!depends_on(knob)) figures[key] = anchor_.at(key);
    }
    return point_at(figures, survey_.results());
  }

  Point best() const {
    Point best = start();
    double reach = kWidestStep;
    for (int step = 0; step < kMostSteps && reach >= kNarrowestStep; ++step) {
      const auto [figures, expected_cost] = advance(best, reach);
      if (expected_cost > best.cost * (1 - kLeastGain / 2)) break;
      Point next = point_at(figures, survey_.estimate(figures, rows_));
      if (next.cost < best.cost) {
        best = std::move(next);
      } else {
        reach /= 3;
      }
    }
    return best;
  }

 private:
  // Each family counts alike, however many rows it has, and a usable row a quarter of a good one.
  Vector residuals_of(const std::vector<Simulated>& results) const {
    Vector residuals;
    for (const size_t index : rows_) {
      const Measurement& row = *survey_.rows()[index];
      const Simulated& result = results[index];
      const auto siblings = std::ranges::count(survey_.rows(), row.family, &Measurement::family);
      const double weight = (row.quality == Quality::Good ? 1 : 0.5) / std::sqrt(static_cast<double>(siblings));
      residuals.push_back(weight * std::log(result.value / row.board));
      for (size_t pipe = 0; pipe < row.busy.size(); ++pipe) {
        if (const std::optional<double>& busy = row.busy[pipe])
          residuals.push_back(weight * kBusyWeight * (result.busy[pipe] - *busy) / 100);
      }
    }
    return residuals;
  }

  double distance(const Figures& figures, const Knob& knob) const {
    return std::log(value_of(figures, knob) / value_of(anchor_, knob));
  }

  double cost_of(const Figures& figures, const Vector& residuals) const {
    double cost = dot(residuals, residuals);
    for (const Knob& knob : survey_.knobs()) cost += std::pow(kPull * distance(figures, knob), 2);
    return cost;
  }

  Point point_at(const Figures& figures, const std::vector<Simulated>& results) const {
    const Vector residuals = residuals_of(results);
    return {figures, residuals, cost_of(figures, residuals)};
  }

  // The linear problem is solved one figure at a time, which keeps each within its range and the reach. Also gives the
  // cost that the slopes promise.
  std::pair<Figures, double> advance(const Point& point, double reach) const {
    constexpr int kSweeps = 2000;
    const std::span<const Knob> knobs = survey_.knobs();
    Vector moves(knobs.size()), residuals = point.residuals;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (size_t i = 0; i < knobs.size(); ++i) {
        const Knob& knob = knobs[i];
        const double value = value_of(point.figures, knob);
        const double gradient = dot(slopes_[i], residuals) + kPull * kPull * (distance(point.figures, knob) + moves[i]);
        const double wanted = moves[i] - gradient / (dot(slopes_[i], slopes_[i]) + kPull * kPull);
        const double move = std::clamp(wanted, std::max(-reach, std::log(knob.least / value)),
                                       std::min(reach, std::log(knob.most / value)));
        for (size_t row = 0; row < residuals.size(); ++row) residuals[row] += slopes_[i][row] * (move - moves[i]);
        moves[i] = move;
      }
    }
    Figures figures = point.figures;
    for (size_t i = 0; i < knobs.size(); ++i) {
      double& value = figures.at(std::string(knobs[i].key));
      value = rounded(knobs[i], value * std::exp(moves[i]));
    }
    return {figures, cost_of(figures, residuals)};
  }

  const Survey& survey_;
  Figures anchor_;
  std::vector<size_t> rows_;
  std::vector<Vector> slopes_;  // by figure and residual
};

std::vector<Knob> knobs_of(const models::ChipSpec& chip) {
  std::vector<Knob> knobs(std::begin(kKnobs), std::end(kKnobs));
  std::erase_if(knobs, [&](const Knob& knob) { return knob.only_on.value_or(chip.architecture) != chip.architecture; });
  return knobs;
}

Figures starting_figures(const models::ChipSpec& chip, bool afresh) {
  Figures figures;
  for (const Knob& knob : knobs_of(chip)) {
    const std::string key(knob.key);
    figures[key] = rounded(knob, afresh ? knob.guess() : chip.figures.at(key).value);
  }
  return figures;
}

Survey survey_of(std::span<const Measurement> measurements, const models::ChipSpec& chip, const Figures& figures,
                 std::ostream& progress) {
  std::vector<const Measurement*> rows;
  for (const Measurement& row : measurements) {
    if (row.stage != Stage::None) rows.push_back(&row);
  }
  progress << fmt::format("fitting {} figures to {} rows", figures.size(), rows.size()) << std::endl;
  return {rows, knobs_of(chip), figures};
}

void show(const Search::Point& point, std::string_view when, std::ostream& progress) {
  progress << fmt::format("  {}: weighted error {:.2f}%", when, 100 * std::sqrt(point.cost)) << std::endl;
}

}  // namespace

Figures fit(std::span<const Measurement> measurements, const models::ChipSpec& chip, bool afresh,
            std::ostream& progress) {
  const Figures start = starting_figures(chip, afresh);
  Survey survey = survey_of(measurements, chip, start, progress);
  for (int round = 1;; ++round) {
    const Search search(survey, start);
    const Search::Point before = search.start();
    Search::Point best = search.best();
    show(before, "before", progress);
    show(best, "after", progress);
    if (round < kMostSurveys && best.cost < before.cost * (1 - 4 * kLeastGain)) {
      survey.move_to(best.figures);
      continue;
    }
    for (size_t knob = 0; knob < survey.knobs().size(); ++knob) {
      if (!search.depends_on(knob)) best.figures.erase(std::string(survey.knobs()[knob].key));
    }
    return best.figures;
  }
}

std::vector<Figures> fit_without_each(std::span<const std::string> families, std::span<const Measurement> measurements,
                                      const models::ChipSpec& chip, std::ostream& progress) {
  const Survey survey = survey_of(measurements, chip, starting_figures(chip, false), progress);
  std::vector<Figures> fitted;
  for (const std::string& family : families) {
    const Search::Point best = Search(survey, starting_figures(chip, true), family).best();
    show(best, "without " + family, progress);
    fitted.push_back(best.figures);
  }
  return fitted;
}

}  // namespace ascsim::calibration
