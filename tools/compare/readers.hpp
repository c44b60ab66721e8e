// Results from their files. Everything here throws RequestError, with the file's name and the cause.
#pragma once

#include <filesystem>

#include "tools/compare/result.hpp"

namespace ascsim::compare {

// A run's folder or its summary.json, or a profiler's CSV or the folder that holds it.
Result read_result(const std::filesystem::path& path);

// Without the timeline.
Result parse_summary(std::string_view text);

// The first traced AI core of a trace.json or trace.json.gz: the slices' times, kinds and stages.
traces::Timeline read_trace(const std::filesystem::path& path);

// The launches in an op_summary.csv, an OpBasicInfo.csv or a PipeUtilization.csv, which are told by their columns.
struct Profile {
  bool is_per_core = false;
  std::vector<Launch> launches;
  std::vector<std::string> notes;
};
Profile parse_profile(std::string_view text);

}  // namespace ascsim::compare
