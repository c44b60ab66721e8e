// summary.json. It is written for users and their scripts; ascsim's own parts pass each other a Summary.
#pragma once

#include <span>
#include <string>

#include "sim/run/summary.hpp"

namespace ascsim::sim {

inline constexpr int kSummaryFormat = 1;

std::string to_json_text(const Summary& summary);
// One alone is an object, and several are an array.
std::string to_json_text(std::span<const Summary> summaries);

}  // namespace ascsim::sim
