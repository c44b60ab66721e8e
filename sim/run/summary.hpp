// What one case, or one process of a program, amounts to. Times are in microseconds; docs/formats.md explains the rest.
#pragma once

#include <filesystem>
#include <map>

#include "sim/explain/trust.hpp"
#include "sim/explain/verdict.hpp"
#include "sim/explain/what_if.hpp"
#include "sim/run/check_result.hpp"
#include "sim/run/params.hpp"
#include "sim/run/record.hpp"

namespace ascsim::sim {

// What the record of the launches cannot know.
struct RunFacts {
  std::string kernel;
  Params params;
  std::optional<double> flops;  // by default those of the matrix products that ran
  CheckResult check;
  double host_seconds = 0;
  std::string simd;
  bool is_program = false;  // a user's own, whose launches get a track in the trace
  bool was_interrupted = false;
};

struct Timing {
  models::Cycles cycles;
  double time_us = 0;
  double launch_us = 0;
  double event_us = 0;
  int64_t blocks = 0;
  int64_t instructions = 0;
};

struct PipeTimes {
  double busy_us = 0;
  std::map<std::string, double> stalls_us;
  std::map<std::string, double> idle_us;
};

// Means over the cores of one kind.
struct CoreKindTimes {
  int64_t count = 0;
  double time_us = 0;
  std::map<isa::Pipe, PipeTimes> pipes;
};

struct MemoryUse {
  models::Traffic traffic;
  std::array<isa::Bytes, isa::kPathCount> path_bytes = {};

  std::optional<double> l2_hit_rate() const;
  isa::Bytes gm_read() const;
  isa::Bytes gm_written() const;
};

struct LaunchSummary {
  std::string kernel;
  Timing timing;
  MemoryUse memory;
};

// One of the processes of a program that has several.
struct ProcessNote {
  std::string folder;  // relative to that of the first
  int64_t launches = 0;
  bool is_at_fault = false;
};

struct Summary {
  RunFacts facts;
  models::ChipSpec chip;
  RunOptions options;
  Timing timing;
  double tflops = 0;
  std::map<isa::Pipe, PipeTimes> pipes;
  std::map<isa::CoreKind, CoreKindTimes> cores;  // the kinds that ran
  MemoryUse memory;
  std::vector<Finding> findings;
  int64_t silenced_findings = 0;
  AutomaticLog automatic;
  Explanation explanation;
  Verdict verdict;
  Trust trust;
  std::vector<LaunchSummary> launches;
  std::string trace_note;
  std::vector<DumpFacts> dumps;
  Words dump_notes;

  // These are added as the run is concluded.
  std::vector<ProcessNote> processes;
  std::optional<double> own_flags_time_us;
  std::vector<WhatIf> what_if;
  std::string remark;  // the kernel's own line for the terminal
  std::string folder;  // empty if no file was written
  Words files;

  int64_t count(Severity severity) const;
  // It has an error, or its values are wrong.
  bool is_at_fault() const { return count(Severity::Error) > 0 || facts.check.status == CheckStatus::Fail; }
  // The chip's figures that the user gave.
  Params chip_overrides() const;
};

Summary summarise(const RunRecord& record, RunFacts facts);

}  // namespace ascsim::sim
