// Moves a chip's few free figures until its times agree with measurements.
#pragma once

#include <ostream>

#include "models/chips/chip_spec.hpp"
#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

// Returns the figures on which the measurements depend. It starts from the chip's, or `afresh` from guesses.
Figures fit(std::span<const Measurement> measurements, const models::ChipSpec& chip, bool afresh,
            std::ostream& progress);

// For each of the families, the figures that the other families give. The chip's own have seen all of them, so they
// only shorten the search: a figure is drawn towards its guess, and takes it if no other family depends on it.
std::vector<Figures> fit_without_each(std::span<const std::string> families, std::span<const Measurement> measurements,
                                      const models::ChipSpec& chip, std::ostream& progress);

}  // namespace ascsim::calibration
