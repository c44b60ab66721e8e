// The lines that led to a call.
#pragma once

#include <string>
#include <vector>

namespace ascsim::traces {

struct Caller {
  std::string file;
  int line = 0;

  auto operator<=>(const Caller&) const = default;
};

using Callers = std::vector<Caller>;  // innermost first

}  // namespace ascsim::traces
