// The files that a run leaves in its folder.
#pragma once

#include "sim/files/output_file.hpp"
#include "sim/summary.hpp"
#include "traces/recording.hpp"

namespace ascsim::sim {

struct ResultOptions {
  bool trace = true;  // and the report
  bool gzip = false;
  bool svg = false;
  bool timeline = false;
  traces::TraceChoice choice;

  std::vector<std::string> file_names() const;
};

inline constexpr std::string_view kTimelineFile = "timeline.txt";

// All of it throws RequestError.
class Results {
 public:
  // Listens to the session from now on. A folder that cannot be written is refused here, before a long run.
  Results(std::filesystem::path folder, Session& session, ResultOptions options);

  // A user's program gets a track of its launches.
  void show_launches() { shows_launches_ = true; }

  // Writes all files, and notes in the summary what the trace leaves out.
  void commit(Json& summary);

 private:
  void write_trace(OutputFile& file, const std::vector<Finding>& findings) const;
  traces::Timeline timeline() const;

  std::filesystem::path folder_;
  const Session& session_;
  ResultOptions options_;
  OutputFile probe_;  // only shows that the folder can be written
  traces::Recording recording_;
  bool shows_launches_ = false;
};

// For what is learnt after a run's files are written.
void replace_summary(const std::filesystem::path& folder, const Json& summary, const ResultOptions& options);

}  // namespace ascsim::sim
