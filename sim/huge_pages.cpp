#include "sim/huge_pages.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <utility>

namespace ascsim::sim {

void prefer_huge_pages_for_heap() {
#ifdef M_TRIM_THRESHOLD
  thread_local bool is_done = false;
  rlimit addresses{};
  if (std::exchange(is_done, true) || getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur != RLIM_INFINITY)
    return;

  // Takes the room from the top of the heap, and gives it back to malloc but not to the system. Another thread's heap
  // is at most 64 MiB in one piece.
  constexpr int kMainRoom = 256 << 20, kThreadRoom = 48 << 20, kLargestFromHeap = 16 << 20, kUsualMappings = 1 << 16;
  constexpr size_t kHugePage = 2 << 20;
  const size_t size = gettid() == getpid() ? kMainRoom : kThreadRoom;
  mallopt(M_TRIM_THRESHOLD, 2 * kMainRoom);
  mallopt(M_MMAP_THRESHOLD, kLargestFromHeap);
  mallopt(M_MMAP_MAX, 0);
  const std::unique_ptr<void, decltype(&std::free)> room(std::aligned_alloc(kHugePage, size), &std::free);
  mallopt(M_MMAP_MAX, kUsualMappings);
  if (room) madvise(room.get(), size, MADV_HUGEPAGE);
#endif
}

}  // namespace ascsim::sim
