// The return addresses between a call of the kernel and its entry, from which reports name the callers.
#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/plain_access.hpp"

namespace ascsim::sim {

using CallStack = boost::container::static_vector<uintptr_t, 24>;  // innermost first

// Follows the frame pointers, as long as they rise within `stack`: code without them only cuts the list short.
[[gnu::always_inline]] inline void capture_calls(isa::AddressRange stack, CallStack& calls) {
  struct Frame {
    const Frame* caller;
    uintptr_t return_address;
  };
  calls.clear();
  const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
  while (calls.size() < calls.capacity()) {
    calls.push_back(frame->return_address);
    if (frame->caller <= frame || !stack.holds(reinterpret_cast<uintptr_t>(frame->caller + 1))) return;
    frame = frame->caller;
  }
}

}  // namespace ascsim::sim
