// All that is known of a run's launches, as plain data. The summary and every file are made from it, in the process
// that simulated or in another.
#pragma once

#include <memory>
#include <vector>

#include "sim/automatic/log.hpp"
#include "sim/checks/source/source_files.hpp"
#include "sim/options/run_options.hpp"
#include "sim/values/dump.hpp"
#include "traces/launch_record.hpp"
#include "traces/source_profile.hpp"

namespace ascsim::traces {
class Recording;
}

namespace ascsim::sim {

struct RunRecord {
  models::ChipSpec chip;
  RunOptions options;
  std::vector<traces::LaunchRecord> launches;
  traces::SourceTimes times;
  SourceTexts sources;
  AutomaticLog automatic;
  std::vector<Finding> findings;  // errors, warnings, and then advice
  int64_t silenced_findings = 0;
  std::vector<Dump> dumps;
  DumpTally dump_tally;
  std::shared_ptr<traces::Recording> recording;  // null unless the options draw
};

}  // namespace ascsim::sim
