// Works through points several at a time, with a progress bar.
#pragma once

#include <functional>
#include <ostream>
#include <span>

namespace ascsim::sweep {

// `terminal` takes the bar, unless it is null. The first exception stops the rest, and is thrown again.
void for_each_in_parallel(std::span<const size_t> points, size_t jobs, std::ostream* terminal,
                          const std::function<void(size_t)>& work);

}  // namespace ascsim::sweep
