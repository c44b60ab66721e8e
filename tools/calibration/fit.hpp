// Moves a chip's few free figures until its times agree with measurements.
#pragma once

#include <ostream>

#include "models/chips/chip_spec.hpp"
#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

struct FitOptions {
  bool afresh = false;        // start from the middle of each figure's range, and not from the chip's
  bool keeps_micro = false;   // leave the first stage's figures as the chip has them
  bool forgets_idle = false;  // a figure that moves no row takes its starting value, and not the chip's
};

// Takes a family, if one is named, out of the fit, and says how the fit must then go. Throws RequestError.
FitOptions leave_out(const std::string& family, std::span<Measurement> measurements, bool afresh);

// Returns the figures on which the measurements depend.
Figures fit(std::span<const Measurement> measurements, const models::ChipSpec& chip, const FitOptions& options,
            std::ostream& progress);

}  // namespace ascsim::calibration
