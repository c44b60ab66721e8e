#pragma once

namespace ascsim::sim {

// Asks for huge pages under what malloc hands out next. A simulation hops about in its heap, and each hop would
// otherwise miss the host's TLB. Only the first call counts.
void prefer_huge_pages_for_heap();

}  // namespace ascsim::sim
