// Finds chips by name or file, and reads and writes the chip file format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/chips/chip_spec.hpp"

namespace ascsim::models {

inline constexpr int kChipFormat = 1;

std::vector<std::string> built_in_chips();
std::vector<std::string> vendor_soc_names();

// Takes a built-in name or a vendor's SoC name in any letter case, or the path of a chip file.
// This and the next two throw RequestError.
ChipSpec load_chip(std::string_view name_or_path);

ChipSpec parse_chip(std::string_view json_text, std::string_view default_name);

// Applies "KEY=VALUE".
void apply_setting(ChipSpec& spec, std::string_view setting);

// A chip file that gives this spec again.
std::string chip_to_json(const ChipSpec& spec);

std::string_view name_of(Origin origin);

}  // namespace ascsim::models
