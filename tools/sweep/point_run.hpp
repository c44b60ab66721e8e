// Runs one point as `ascsim run` would, in a process of its own. An unknown kernel or option throws RequestError.
#pragma once

#include "tools/sweep/point_watch.hpp"
#include "tools/sweep/request.hpp"
#include "tools/sweep/result.hpp"

namespace ascsim::sweep {

// Timing-only, unless the point turns out to need values.
Result time_point(const Request& request, size_t point, const Workplace& place);

// With values, as far as the request allows them. The run's files go to `folder`, or nowhere if that is empty.
Result check_point(const Request& request, size_t point, const Workplace& place,
                   const std::filesystem::path& folder = {});

}  // namespace ascsim::sweep
