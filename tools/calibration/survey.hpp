// How each row's result changes with each figure, near one set of figures. This is where a fit spends its time.
#pragma once

#include "tools/calibration/knobs.hpp"
#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

class Survey {
 public:
  // With one figure raised a little.
  struct Raised {
    double log_step = 0;
    std::vector<Simulated> results;  // by row
  };

  Survey(std::vector<const Measurement*> rows, std::vector<Knob> knobs, const Figures& figures);

  // A row that a figure has once left unmoved is not run for it again.
  void move_to(const Figures& figures);

  const std::vector<const Measurement*>& rows() const { return rows_; }
  std::span<const Knob> knobs() const { return knobs_; }
  const Figures& figures() const { return figures_; }
  const std::vector<Simulated>& results() const { return results_; }
  const Raised& raised(size_t knob) const { return raised_[knob]; }

  // The results at other figures. Only the chosen rows are run, in their shortened form; the others stay as they are.
  std::vector<Simulated> estimate(const Figures& figures, std::span<const size_t> chosen) const;

 private:
  std::vector<const Measurement*> rows_;
  std::vector<Knob> knobs_;
  std::vector<std::vector<size_t>> moved_rows_;  // by figure
  Figures figures_;
  std::vector<Simulated> results_;
  std::vector<Simulated> shortened_;
  std::vector<Raised> raised_;
};

}  // namespace ascsim::calibration
