// The arrays of a framework that lie in the host's own memory, as far as it has told us of them.
#pragma once

#include <cstdint>
#include <optional>

namespace ascsim::sim {

struct HostArray {
  int64_t first;
  int64_t end;
  int64_t slack_end;  // where the unused bytes behind it end
};

// The one in whose bytes or slack the address lies.
std::optional<HostArray> host_array_at(int64_t address);

}  // namespace ascsim::sim
