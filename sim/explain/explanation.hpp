// Why a run takes the time that it does: its critical path and its other figures, grouped as an engineer reads them.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/checks/finding.hpp"
#include "sim/checks/source/source_files.hpp"
#include "traces/launch_record.hpp"
#include "traces/source_profile.hpp"

namespace ascsim::sim {

// Times are in microseconds. Busy and waiting times are means over the cores of a kind.
struct TimesInCalls {
  double busy = 0;
  double waiting = 0;
  double critical = 0;
};

struct CallerTime {
  SourceLine caller;
  double critical = 0;
};

struct LineTimes {
  SourceLine where;
  std::string source;
  std::string op;  // with the next two, what makes up most of the line's time
  isa::Pipe pipe = isa::Pipe::Scalar;
  std::string part;  // the name of a PathPart
  int64_t count = 0;
  double busy = 0;
  double waiting = 0;
  double critical = 0;
  std::optional<TimesInCalls> in_calls;  // the times inside the helpers that the line calls
  std::vector<CallerTime> callers;       // only a line on the critical path has them, largest first
};

// A line that is slower than its work needs, and the faster form.
struct SlowLine {
  SourceLine where;
  std::string op;
  std::string cause;  // one of the names in docs/tuning.md
  double lost = 0;    // an estimate, on the critical path
  std::string why;    // continues the call's name
  std::string fix;
};

struct WaitTimes {
  traces::AwaitedSync awaited;
  int64_t count = 0;
  double waiting = 0;
};

struct StageTimes {
  double busy = 0;
  double critical = 0;
};

// A pipe, a shared bandwidth, signals on their way, or the dispatch of blocks.
struct PathPart {
  std::string name;
  double time = 0;
  std::optional<isa::Pipe> pipe;
  isa::CoreKind core = isa::CoreKind::Cube;  // the kind of core that has most of it
};

struct Roofline {
  double flops = 0;
  double gm_bytes = 0;
  double hbm_bytes = 0;
  double peak_tflops = 0;
  double floor = 0;
  std::string roof;
};

struct CoreTimes {
  int64_t blocks = 0;
  double in_blocks = 0;
  double start = 0;
  double end = 0;
  std::array<double, isa::kPipeCount> busy = {};
};

struct Explanation {
  double time = 0;
  double launch = 0;
  bool has_hung = false;                  // or crashed
  std::vector<LineTimes> critical_lines;  // largest first, like the next six
  std::vector<PathPart> critical_by_pipe;
  std::vector<PathPart> critical_by_resource;    // L2 and HBM take from the pipes what they held back
  std::vector<PathPart> critical_by_assumption;  // named by the figures that nobody measured
  std::vector<LineTimes> lines;
  std::vector<WaitTimes> waits;
  std::vector<SlowLine> slow_lines;
  std::map<std::string, StageTimes> stages;
  std::map<models::CoreId, CoreTimes> cores;
  Roofline roofline;
  std::optional<double> in_library;  // the critical path inside Matmul<> and the advanced calls, if any ran
};

struct Evidence {
  const models::ChipSpec& chip;
  traces::Launches launches;
  const traces::SourceTimes& times;
  const SourceTexts& sources;
};

Explanation explain(const Evidence& run);

}  // namespace ascsim::sim
