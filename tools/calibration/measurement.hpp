// A time that was measured on a board, with the run that repeats its set-up.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::calibration {

enum class Metric : uint8_t { TaskUs, EventUs, VectorUs, VectorCycles };
enum class Quality : uint8_t { Good, Usable };
// A micro-measurement probes one mechanism. The families of whole kernels are also left out of the fit in turn.
enum class Stage : uint8_t { Micro, Whole, None };

inline constexpr std::array<std::string_view, 4> kMetricNames = {"task_us", "event_us", "vector_us", "vector_cycles"};
inline constexpr std::array<std::string_view, 2> kQualityNames = {"good", "usable"};
inline constexpr std::array<std::string_view, 3> kStageNames = {"micro", "whole", "no"};
inline constexpr std::array<std::string_view, 7> kProfiledPipes = {"cube",   "mte1",   "mte2", "fixpipe",
                                                                   "vector", "scalar", "mte3"};

// Per cent of the time for which a pipe is busy, in the order above: on the cube cores, if the kernel has any.
using BusyShares = std::array<std::optional<double>, kProfiledPipes.size()>;

struct Measurement {
  std::string family;
  std::string name;
  std::string chip;                // empty for that of the command
  std::vector<std::string> run;    // the words after `ascsim run`
  std::vector<std::string> quick;  // further words that shorten the run, for the slopes of a fit
  double scale = 1;                // the board did so many times the run's work
  Metric metric = Metric::TaskUs;
  double board = 0;
  BusyShares busy;
  Quality quality = Quality::Good;
  Stage stage = Stage::Whole;
  std::string improves_on;  // the row of its family and chip from which it was a step of optimisation
  std::string source;
};

// Both throw RequestError, which names the row and the column. What a reader could take otherwise is told to `notes`.
std::vector<Measurement> read_measurements(const std::filesystem::path& csv, std::ostream& notes);
std::vector<Measurement> built_in_measurements();

}  // namespace ascsim::calibration
