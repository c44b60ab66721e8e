#include "sim/journal/archive.hpp"

#include <boost/interprocess/streams/bufferstream.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <mutex>
#include <sstream>

#include "sim/journal/journal_entries.hpp"
#include "sim/run/request.hpp"
#include "traces/archive_fields.hpp"

namespace cereal {

using namespace ascsim;

// The few names that records hold as views, such as the reasons for stalls, are kept for good on arrival.
template <typename Archive>
void save(Archive& archive, const std::string_view& name) {
  archive(std::string(name));
}

template <typename Archive>
void load(Archive& archive, std::string_view& name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  std::string text;
  archive(text);
  const std::scoped_lock lock(mutex);
  name = *names.insert(text).first;
}

template <typename Archive>
void save(Archive& archive, const models::ChipSpec& chip) {
  archive(chip.name, chip.description, chip.validation, chip.unseen_error, chip.architecture, chip.figures);
}

template <typename Archive>
void load(Archive& archive, models::ChipSpec& chip) {
  std::map<std::string, models::Figure> figures;
  archive(chip.name, chip.description, chip.validation, chip.unseen_error, chip.architecture, figures);
  for (const auto& [key, figure] : figures) chip.set(key, figure);
}

template <typename Archive>
void serialize(Archive& archive, sim::RunOptions& options) {
  for (const sim::Option& option : sim::option_table())
    std::visit([&](auto member) { archive(options.*member); }, option.field);
}

template <typename Archive>
void serialize(Archive& archive, sim::FindingSite& site) {
  archive(site.file, site.line, site.callers, site.note, site.text);
}

ASCSIM_FIELDS(models::Figure, value, origin, source)
ASCSIM_FIELDS(models::EventId, core, pipe, sequence)
ASCSIM_FIELDS(models::Traffic, lines_read, lines_missed, from_hbm, to_hbm, splits)
ASCSIM_FIELDS(models::Waste, cause, percent, figures)

ASCSIM_FIELDS(traces::PipeTotals, busy, bytes, stalls)
ASCSIM_FIELDS(traces::CoreTotals, first_block, blocks, in_blocks, start, end, pipes, held_by_queue, scalar_waits)
ASCSIM_FIELDS(traces::LaunchRecord, kernel, blocks, begin, duration, usage, outcome)
ASCSIM_FIELDS(traces::Caller, file, line)
ASCSIM_FIELDS(traces::CallSite, file, line, name, stage, core, pipe, kind, limit, is_in_library, callers, figure, waste,
              is_held_back)
ASCSIM_FIELDS(traces::CallTotals, count, busy, waiting, scalar_accesses, bytes, splits, has_result)
ASCSIM_FIELDS(traces::AwaitedSync, sync, core, pipe)
ASCSIM_FIELDS(traces::SourceTimes, calls, waits, critical_path, callers)

ASCSIM_FIELDS(sim::SourceLine, file, line)
ASCSIM_FIELDS(sim::FindingMark, id, time)
ASCSIM_FIELDS(sim::RaceTiming, kind, cycles)
ASCSIM_FIELDS(sim::Finding, kind, headline, fix, sites, marks, severity, count, timing)
ASCSIM_FIELDS(sim::DumpFacts, file_name, where, op, launch, block, pass, core, space, type, rows, cols)
ASCSIM_FIELDS(sim::Dump, facts, bytes)
ASCSIM_FIELDS(sim::DumpTally, left_out, matched, chosen)
ASCSIM_FIELDS(sim::InsertedSync, before, after, from, to, is_in_ascend_c)
ASCSIM_FIELDS(sim::PlacedTile, space, declared, size)
ASCSIM_FIELDS(sim::AutomaticLog, inserts_flags, dropped_syncs, inserted, unwritten_reads, addresses)

ASCSIM_FIELDS(sim::TimesInCalls, busy, waiting, critical)
ASCSIM_FIELDS(sim::CallerTime, caller, critical)
ASCSIM_FIELDS(sim::LineTimes, where, source, op, pipe, part, count, busy, waiting, critical, in_calls, callers)
ASCSIM_FIELDS(sim::SlowLine, where, op, cause, lost, why, fix)
ASCSIM_FIELDS(sim::WaitTimes, awaited, count, waiting)
ASCSIM_FIELDS(sim::StageTimes, busy, critical)
ASCSIM_FIELDS(sim::PathPart, name, time, pipe, core)
ASCSIM_FIELDS(sim::Roofline, flops, gm_bytes, hbm_bytes, peak_tflops, floor, roof)
ASCSIM_FIELDS(sim::CoreTimes, blocks, in_blocks, start, end, busy)
ASCSIM_FIELDS(sim::Explanation, time, launch, has_hung, critical_lines, by_pipe, by_resource, by_assumption, lines,
              waits, slow_lines, stages, cores, roofline, in_library)
ASCSIM_FIELDS(sim::Verdict, bound, lines)
ASCSIM_FIELDS(sim::Trust, unseen_error, assumed_share, notes)
ASCSIM_FIELDS(sim::WhatIf, resource, time_us, gain)

ASCSIM_FIELDS(sim::Param, name, value)
ASCSIM_FIELDS(sim::WrongElements::Run, first, end)
ASCSIM_FIELDS(sim::WrongElements, tensor, address, element_bytes, rows, cols, runs, has_more)
ASCSIM_FIELDS(sim::CheckResult, status, max_abs_err, detail, wrong, where)
ASCSIM_FIELDS(sim::RunFacts, kernel, params, flops, check, host_seconds, simd, is_program, was_interrupted)
ASCSIM_FIELDS(sim::Timing, cycles, time_us, launch_us, event_us, blocks, instructions)
ASCSIM_FIELDS(sim::PipeTimes, busy_us, stalls_us, idle_us)
ASCSIM_FIELDS(sim::CoreKindTimes, count, time_us, pipes)
ASCSIM_FIELDS(sim::MemoryUse, traffic, path_bytes)
ASCSIM_FIELDS(sim::LaunchSummary, kernel, timing, memory)
ASCSIM_FIELDS(sim::ProcessNote, folder, launches, is_at_fault)
ASCSIM_FIELDS(sim::Summary, facts, chip, options, timing, tflops, pipes, cores, memory, findings, silenced, automatic,
              explanation, verdict, trust, launches, trace_note, dumps, dump_notes, processes, own_flags_time_us,
              what_if, remark, folder, files)
ASCSIM_FIELDS(sim::Failure, status, kind, message, cause)
ASCSIM_FIELDS(sim::Result, summaries, failure)

ASCSIM_FIELDS(sim::BuiltinKernel, name, options)
ASCSIM_FIELDS(sim::TextKernel, file, function, blocks, scalars, expected, tolerance)
ASCSIM_FIELDS(sim::Sources, compile_words, arguments)
ASCSIM_FIELDS(sim::Program, command)
ASCSIM_FIELDS(sim::Request, subject, options, writes_files)

ASCSIM_FIELDS(sim::FileIdentity, device, inode)
ASCSIM_FIELDS(sim::JournalOpening, program, chip, options, simd)
ASCSIM_FIELDS(sim::JournalNews, launches, times, sources, dumps, automatic, findings, silenced, dump_tally,
              faults_shown_on, host_seconds, was_cut_short)

}  // namespace cereal

namespace ascsim::sim {

template <typename Record>
std::string pack(const Record& record) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(record);
  return std::move(stream).str();
}

template <typename Record>
Record unpack(std::string_view bytes) {
  boost::interprocess::ibufferstream stream(bytes.data(), bytes.size());
  Record record;
  cereal::BinaryInputArchive{stream}(record);
  return record;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in them
#define ASCSIM_TRAVELS(Record)              \
  template std::string pack(const Record&); \
  template Record unpack<Record>(std::string_view)
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_TRAVELS(Request);
ASCSIM_TRAVELS(Result);
ASCSIM_TRAVELS(Failure);
ASCSIM_TRAVELS(JournalOpening);
ASCSIM_TRAVELS(JournalNews);

}  // namespace ascsim::sim
