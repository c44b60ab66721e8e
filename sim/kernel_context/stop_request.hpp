#pragma once

#include <atomic>

namespace ascsim::sim {

// Once it is set, each core gives up its kernel at the next call. A signal handler may set it.
inline std::atomic<bool> is_stop_requested = false;

}  // namespace ascsim::sim
