// How far simulated times are from measured ones, by row and by family. Errors and gains are in per cent.
#pragma once

#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

struct RowError {
  Measurement measured;
  Simulated simulated;

  double error() const { return 100 * (simulated.value / measured.board - 1); }
};

// The rows of one family, chip and quality.
struct FamilyError {
  std::string family;
  std::string chip;
  Quality quality = Quality::Good;
  int64_t rows = 0;
  double mean = 0;
  double mean_bound = 0;
  double worst = 0;
  double worst_bound = 0;
  double worst_busy_gap = 0;

  bool is_within_bounds() const;
};

// From one row to a row that optimises it.
struct StepGain {
  std::string family;
  std::string chip;
  std::string from;
  std::string to;
  double on_board = 0;
  double simulated = 0;

  bool gains() const { return simulated > 1; }
};

struct Validation {
  std::vector<RowError> rows;
  std::vector<FamilyError> families;
  std::vector<StepGain> steps;

  int64_t gaining_steps() const;
  bool is_within_bounds() const;
};

Validation validate(std::span<const Measurement> measurements, const Figures& figures);

std::string format_validation(const Validation& validation);
std::string to_json_text(const Validation& validation);

// Simulated against measured time, as SVG. Every such picture starts with kPlotStart.
std::string plot_validation(const Validation& validation);
inline constexpr std::string_view kPlotStart =
    R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 550" font-family="sans-serif" font-size="12">)";

}  // namespace ascsim::calibration
