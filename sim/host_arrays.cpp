#include "sim/host_arrays.hpp"

#include <map>
#include <mutex>

namespace ascsim::sim {
namespace {

struct Arrays {
  std::mutex mutex;
  std::map<int64_t, HostArray> by_first;
};

// Python frees arrays until the very end of its process.
Arrays& arrays() {
  static auto* const kArrays = new Arrays;
  return *kArrays;
}

}  // namespace

std::optional<HostArray> host_array_at(int64_t address) {
  const std::lock_guard lock(arrays().mutex);
  auto above = arrays().by_first.upper_bound(address);
  if (above == arrays().by_first.begin() || address >= (--above)->second.slack_end) return std::nullopt;
  return above->second;
}

// With 0 bytes it forgets the array.
extern "C" void ascsim_note_array(int64_t first, int64_t bytes, int64_t slack) {
  const std::lock_guard lock(arrays().mutex);
  arrays().by_first.erase(first);
  if (bytes > 0) arrays().by_first.emplace(first, HostArray{first, first + bytes, first + bytes + slack});
}

}  // namespace ascsim::sim
