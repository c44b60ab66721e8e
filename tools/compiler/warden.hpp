// Linux can end a child with its parent, but not the child's own children. A warden stands between ascsim and a
// user's command, and outlives ascsim just long enough to end them all.
#pragma once

#include <sys/types.h>

#include <functional>

namespace ascsim::compiler {

// For a child that `parent` has just forked. It forks again, and returns the warden's id in the new child alone.
// The warden passes on its parent's SIGINT, SIGTERM and SIGHUP, and ends as that child did, once no descendant
// is left, or `is_awaited` has been false for a second.
pid_t stay_behind_as_warden(pid_t parent, const std::function<bool()>& is_awaited);

}  // namespace ascsim::compiler
