// report.html: one page that holds a run's summary and timeline, and all the code that draws them.
#pragma once

#include <string>
#include <string_view>

namespace ascsim::traces {

struct Timeline;

std::string render_report(const Timeline& timeline, std::string_view summary_json);

}  // namespace ascsim::traces
