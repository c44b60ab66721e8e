#pragma once

namespace ascsim::sim {

// Asks for huge pages under what malloc next hands out to this thread. A simulation hops about in its heap, and each
// hop would otherwise miss the host's TLB. Only a thread's first call counts.
void prefer_huge_pages_for_heap();

}  // namespace ascsim::sim
