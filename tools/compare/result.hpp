// One side of a comparison: a simulated run, or a profile from a board. All times are in microseconds.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "traces/timeline.hpp"

namespace ascsim::compare {

enum class Section : uint8_t { Total, Cores, Busy, Waits, CriticalPath, Stages };

// Names a time that both sides may have, such as {Busy, "cube", "mte2"}.
struct Measure {
  Section section = Section::Total;
  std::string core;  // its kind; empty for the whole run
  std::string name;

  auto operator<=>(const Measure&) const = default;
};

inline Measure task_duration() { return {Section::Total, "", "time"}; }
inline Measure time_in_blocks(const std::string& core) { return {Section::Cores, core, "in blocks"}; }

using Times = std::map<Measure, double>;

struct Launch {
  std::string kernel;
  Times times;  // only on a board
};

struct Line {
  std::string file;
  int64_t number = 0;
  std::string source;
  std::string op;
  std::string pipe;
  int64_t count = 0;
  double busy_us = 0;
  double wait_us = 0;
  double critical_us = 0;
};

struct Result {
  std::string path;  // as the user gave it
  bool is_from_board = false;
  std::string description;
  std::map<std::string, std::string> settings;  // the kernel's parameters, the chip and its changed figures
  std::vector<Launch> launches;
  Times times;                    // of all launches
  std::vector<Section> sections;  // those in which a missing time is zero, and not unknown
  std::string bound;              // what the verdict names
  std::optional<std::vector<Line>> lines;
  std::optional<std::string> trace_file;  // unless the summary is too old to say
  std::optional<traces::Timeline> timeline;
  std::vector<std::string> notes;  // what it lacks, and what else bears on the comparison
};

}  // namespace ascsim::compare
