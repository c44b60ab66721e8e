// The named values that say what ran, in the order in which they are shown.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace ascsim::sim {

struct Param {
  using Value = std::variant<bool, int64_t, double, std::string>;

  std::string name;
  Value value;
};

using Params = std::vector<Param>;

}  // namespace ascsim::sim
