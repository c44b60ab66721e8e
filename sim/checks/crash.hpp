#pragma once

#include "models/launch.hpp"
#include "sim/checks/finding.hpp"

namespace ascsim::sim {

// Filed as out-of-bounds, which most crashes are.
Finding explain_crash(const models::Crash& crash, std::string_view kernel);

}  // namespace ascsim::sim
