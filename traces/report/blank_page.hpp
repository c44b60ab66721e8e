#pragma once

#include <string_view>

namespace ascsim::traces {

// The report's HTML, with its style and script, and with empty elements for the summary and the timeline.
std::string_view blank_page();

}  // namespace ascsim::traces
