// The files that a run leaves in its folder.
#pragma once

#include "sim/files/staging.hpp"
#include "sim/run/summary.hpp"

namespace ascsim::sim {

inline constexpr std::string_view kTimelineFile = "timeline.txt";

// Empty under --no-trace.
std::string trace_file_name(const RunOptions& options);
Words result_file_names(const RunOptions& options);

// Adds the files to what is staged, publishes all, and notes them in the summary. Throws RequestError.
void publish_result(const RunRecord& record, Summary& summary, const Staging& staging);

}  // namespace ascsim::sim
