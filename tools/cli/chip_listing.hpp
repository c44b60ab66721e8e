// What `ascsim chips` prints.
#pragma once

#include <string>

#include "models/chips/chip_spec.hpp"

namespace ascsim::cli {

std::string list_chips();
std::string list_figures(const models::ChipSpec& chip);

}  // namespace ascsim::cli
