// Help with names that users type.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ascsim {

std::string lower_case(std::string_view text);

// The choice that is fewest edits away, ignoring letter case. There must be at least one choice.
std::string nearest_name(std::string_view given, std::span<const std::string> choices);

}  // namespace ascsim
