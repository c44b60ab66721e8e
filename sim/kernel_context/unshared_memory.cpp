#include "sim/kernel_context/unshared_memory.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

namespace ascsim::sim {
namespace {

// Each part becomes a mapping, of which a process has only some 65,000, and a huge page cannot be split.
constexpr uintptr_t kPartBytes = 2 << 20;

struct SharedRange {
  uintptr_t first = 0, end = 0;
};
std::vector<SharedRange> shared_ranges;

const SharedRange* range_at(uintptr_t address) {
  const auto found = std::ranges::upper_bound(shared_ranges, address, {}, &SharedRange::end);
  return found != shared_ranges.end() && found->first <= address ? &*found : nullptr;
}

}  // namespace

bool protect_shared_memory() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    SharedRange range;
    char dash = 0;
    std::string permissions;
    std::istringstream(line) >> std::hex >> range.first >> dash >> range.end >> permissions;
    if (permissions.starts_with("rw") && permissions.ends_with('s')) shared_ranges.push_back(range);
  }
  return std::ranges::all_of(shared_ranges, [](SharedRange range) {
    return mprotect(reinterpret_cast<void*>(range.first), range.end - range.first, PROT_READ) == 0;
  });
}

bool was_shared(uintptr_t address) { return range_at(address) != nullptr; }

bool unshare_around(uintptr_t address) {
  // If a copy did not help, as for a jump into data, this is a real crash.
  static uintptr_t last_address = 0;
  const SharedRange* const range = range_at(address);
  if (range == nullptr || std::exchange(last_address, address) == address) return false;

  const uintptr_t aligned = address / kPartBytes * kPartBytes, first = std::max(aligned, range->first);
  const size_t bytes = std::min(aligned + kPartBytes, range->end) - first;
  const iovec shared{reinterpret_cast<void*>(first), bytes};
  const iovec own{mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), bytes};
  // A mapping may be longer than its file. This copy stops at the file's end, where memcpy would crash.
  return own.iov_base != MAP_FAILED &&
         process_vm_readv(getpid(), &own, 1, &shared, 1, 0) > static_cast<ssize_t>(address - first) &&
         mremap(own.iov_base, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, shared.iov_base) != MAP_FAILED;
}

}  // namespace ascsim::sim
