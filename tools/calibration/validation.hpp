// How far simulated times are from measured ones, by row and by family.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

using Json = nlohmann::ordered_json;

// `rows`, `families`, `steps`, and whether all is `within_bounds`; docs/formats.md has the fields.
Json validate(std::span<const Measurement> measurements, const Figures& figures, const CommandRunner& run_command);

std::string format_validation(const Json& validation);

// Simulated against measured time, as SVG.
std::string plot_validation(const Json& validation);

}  // namespace ascsim::calibration
