// What a process of a user's program writes into its journal.
#pragma once

#include "sim/run/result.hpp"

namespace ascsim::sim {

// Tells whether two descriptors, of any processes, lead to the same terminal, pipe or file.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;

  static FileIdentity of(int descriptor);
  bool operator==(const FileIdentity&) const = default;
};

struct JournalOpening {
  std::string program;
  models::ChipSpec chip;
  RunOptions options;
  std::string simd;
};

struct JournalNews {
  // These add to the earlier entries.
  std::vector<traces::LaunchRecord> launches;
  traces::SourceTimes times;
  SourceTexts sources;
  std::vector<Dump> dumps;

  // These replace them.
  AutomaticLog automatic;
  std::vector<Finding> findings;
  int64_t silenced_findings = 0;
  DumpTally dump_tally;
  std::optional<FileIdentity> faults_shown_on;  // if the process has just printed new ones
  double host_seconds = 0;
  bool was_cut_short = false;
};

}  // namespace ascsim::sim
