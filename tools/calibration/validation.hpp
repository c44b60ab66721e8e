// How far simulated times are from measured ones, by row and by family.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/calibration/trials.hpp"

namespace ascsim::calibration {

using Json = nlohmann::ordered_json;

// `rows`, `families`, `steps`, and whether all is `within_bounds`; docs/formats.md has the fields.
Json validate(std::span<const Measurement> measurements, const Figures& figures);

std::string format_validation(const Json& validation);

// Simulated against measured time, as SVG.
std::string plot_validation(const Json& validation);
inline constexpr std::string_view kPlotMark = R"(viewBox="0 0 780 550" font-family="sans-serif" font-size="12">)";

}  // namespace ascsim::calibration
