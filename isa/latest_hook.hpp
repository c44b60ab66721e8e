// Where kernel code last called something that the driver put into it, so that the spin guard can name the loop.
#pragma once

namespace ascsim::isa {

inline const void* volatile latest_hook_caller = nullptr;

}  // namespace ascsim::isa
