#pragma once

#include <string>

namespace ascsim::traces {

struct Timeline;

// The timeline in the compact form that page/trace.js reads, and whose types it gives. It is private to the report.
std::string timeline_json(const Timeline& timeline);

}  // namespace ascsim::traces
