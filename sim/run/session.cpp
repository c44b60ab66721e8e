#include "sim/run/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "isa/machine/simd/target.hpp"
#include "isa/spelling.hpp"
#include "sim/automatic/assembler.hpp"
#include "sim/checks/launch_checks.hpp"
#include "sim/checks/nan/nan_findings.hpp"
#include "sim/checks/nan/nan_trap.hpp"
#include "sim/host_threads.hpp"
#include "sim/kernel_context/execution.hpp"
#include "sim/kernel_context/stop_request.hpp"
#include "sim/options/trace_choice.hpp"
#include "sim/out_of_memory.hpp"
#include "sim/run/interruption.hpp"
#include "sim/run/warm_l2.hpp"
#include "sim/values/dumper.hpp"

namespace ascsim::sim {
namespace {

Session* open_session = nullptr;

// A launch that is interrupted during its rehearsal has not begun. It runs for a moment, to have a start to show.
class BriefStart : public models::Listener {
 public:
  BriefStart() { is_stop_requested = false; }
  void on_event(const models::Event& /*event*/) override {
    if (--events_left_ == 0) is_stop_requested = true;
  }

 private:
  int events_left_ = 50'000;
};

traces::Callers callers_of(const Places& places, models::PlaceId place) {
  traces::Callers callers;
  for (const SourceLine& line : std::span(places.lines(place)).subspan(1)) callers.push_back({line.file, line.line});
  return callers;
}

// It looks from the end, where a loop's last pass is.
bool is_repeat(const LaunchRecord& launch, std::span<const LaunchRecord> earlier) {
  return std::any_of(earlier.rbegin(), earlier.rend(), [&](const LaunchRecord& other) {
    return other.blocks == launch.blocks && other.kernel == launch.kernel;
  });
}

}  // namespace

void require_valid(const RunOptions& options, const models::ChipSpec& chip) {
  options.l2_start();
  choose_trace(options, chip);
  for (const std::string& text : options.silence) Silence::parse(text);
  choose_dumps(options);
  const char* needs_values = options.save          ? "--save"
                             : !options.in.empty() ? "--in"
                             : options.trap_nan    ? "--trap-nan"
                                                   : "--dump";
  if (options.timing_only && (options.save || !options.in.empty() || options.trap_nan || !options.dump.empty())) {
    throw RequestError(
        fmt::format("--timing-only computes no values, so {} has no use; drop one of them", needs_values),
        RequestError::Kind::NeedsValues);
  }
}

Session::Session(models::ChipSpec chip, RunOptions options)
    : record_{std::move(chip), std::move(options)},
      memory_(record_.chip.capacity[isa::index_of(isa::Space::Gm)]),
      l2_(record_.chip, record_.options.l2_start()),
      checks_(std::make_unique<RunChecks>(record_.options)) {
  if (open_session != nullptr)
    throw std::logic_error(
        "a simulation is open already; create a Simulation before any launch or aclrtMalloc, and one at a time");
  if (const char* target = std::getenv("ASCSIM_SIMD"); target != nullptr && *target != '\0')
    isa::simd::choose_target(lower_case(target));
  configure_chip(record_.chip);
  set_host_threads(record_.options.threads);
  start_recording();
  open_session = this;
}

Session::~Session() { open_session = nullptr; }

Session* Session::open() { return open_session; }

void Session::start_recording() {
  const traces::TraceChoice choice = choose_trace(options(), chip());
  const auto find_tensor = [this](int64_t address) {
    const DeviceMemory::Allocation* tensor = memory_.holding(address);
    return tensor == nullptr ? traces::TensorPlace{} : traces::TensorPlace{tensor->name, address - tensor->address};
  };
  if (options().draws()) record_.recording = std::make_shared<traces::Recording>(choice, find_tensor);
}

void Session::forget_launches() {
  record_ = {record_.chip, record_.options};
  checks_ = std::make_unique<RunChecks>(record_.options);
  start_recording();
}

void Session::launch(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
  if (blocks < 1 || blocks > kMaxBlocks) {
    throw RequestError(
        fmt::format("{} is launched with {} blocks, but a launch has from 1 to {}", kernel.name, blocks, kMaxBlocks));
  }
  if (!kernel.cube && !kernel.vector) {
    throw RequestError(fmt::format(
        "{} was not compiled for the architecture of {}; choose another chip, or compile it with --npu-arch={}",
        kernel.name, chip().name, chip().architecture == isa::Architecture::A5 ? "dav-3510" : "dav-2201"));
  }

  if (is_interrupted()) return;

  const OutOfMemoryGuard guard;
  LaunchRecord record{kernel.name, blocks, next_begin_};
  traces::SourceProfile profile([this](models::PlaceId place) { return callers_of(checks_->places, place); });
  const RunOptions& options = record_.options;
  Launch launch{.cube = kernel.cube,
                .vector = kernel.vector,
                .blocks = blocks,
                .arguments = arguments,
                .begin = next_begin_,
                .compute_values = !options.timing_only,
                .locates_calls = !options.no_checks || !options.dump.empty(),
                .jitter_seed = options.jitter,
                .runaway_limit = runaway_limit_of(options),
                .l2 = &l2_,
                .memory = &memory_,
                .listeners = listeners_,
                .always_assembles = options.auto_sync,
                .runs_in_steps = options.step};
  launch.make_assembler = [&](isa::CoreKind core) {
    return make_assembler(chip(), core, kernel.cube && kernel.vector, options.auto_sync, record_.automatic);
  };
  const bool is_l2_known = l2_.start() == models::L2Start::Cold ||
                           warm_l2_for(launch, launches().size(), is_repeat(record, launches()), chip(), memory_);
  std::optional<BriefStart> brief_start;
  if (is_interrupted()) launch.listeners.push_back(&brief_start.emplace());
  LaunchChecks checks(chip(), memory_, launch, *checks_);
  launch.monitor = &checks;
  launch.listeners.insert(launch.listeners.end(), {&record.usage, &profile});
  if (record_.recording) launch.listeners.push_back(record_.recording.get());

  launch.watchers = watchers_;
  const int64_t number = std::ssize(launches()) + 1;
  std::optional<Dumper> dumper;
  if (!options.dump.empty()) {
    const Dumper::Setting setting{choose_dumps(options), chip(), checks_->places, number, launch.is_mixed()};
    launch.watchers.push_back(&dumper.emplace(setting, record_.dumps, record_.dump_tally));
  }
  std::optional<NanTrap> trap;
  if (options.trap_nan) launch.watchers.push_back(&trap.emplace());
  for (ValueWatcher* watcher : launch.watchers) watcher->on_launch_begin();

  Execution execution(launch);
  const LaunchResult result = execution.run_to_end();
  if (dumper) dumper->end_launch();
  next_begin_ = result.end + models::whole_cycles(chip().launch.gap_us * chip().clock_mhz);
  if (result.refusal) throw RequestError(*result.refusal);
  if (result.first_read && !std::exchange(has_told_of_values_, true)) {
    fmt::print(stderr, "ascsim: {}:{} reads a value, so --timing-only computes those of each launch that does\n",
               result.first_read->file, result.first_read->line);
  }
  if (!is_l2_known && l2_.has_overflowed() && !is_interrupted()) {
    fmt::print(stderr,
               "ascsim: warning: the rehearsal of {} died, so its time counts too many hits in L2; free memory, or use "
               "--l2 cold\n",
               kernel.name);
  }
  for (const auto& [before, after, from, to, count] : result.compiler_syncs) {
    record_.automatic.inserts_flags = true;
    record_.automatic.inserted[{{before.file, before.line}, {after.file, after.line}, from, to, true}] += count;
  }
  // What a stopped kernel leaves waiting or unwritten is not its fault.
  if (!is_interrupted()) checks.conclude(result, kernel.name);
  if (!is_interrupted() && trap) report_nans(trap->taints(), number, memory_, checks_->findings);
  for (const auto& [use, declared] : std::exchange(record_.automatic.unwritten_reads, {})) {
    if (options.no_checks) break;
    checks_->findings.add(
        {.kind = FindingKind::Uninitialized,
         .headline = "this reads a tile that was never written, and gets what another tile left there",
         .fix = "load or fill the tile first",
         .sites = {{use}, {declared, {}, "the tile is declared here"}},
         .severity = Severity::Warning});
  }
  if (checks.has_dropped_an_instruction()) record.outcome = LaunchOutcome::Faulted;
  if (result.runaway || !result.deadlocked.empty()) record.outcome = LaunchOutcome::Hung;
  if (result.stop)
    record.outcome = result.stop == isa::Problem::Kind::Hangs ? LaunchOutcome::Hung : LaunchOutcome::Faulted;
  if (result.crash) record.outcome = LaunchOutcome::Crashed;
  worst_outcome_ = std::max(worst_outcome_, record.outcome);
  record.duration = result.end - launch.begin;
  last_times_ = profile.times();
  add_to_record(std::move(record));
}

void Session::add_to_record(LaunchRecord launch) {
  record_.launches.push_back(std::move(launch));
  record_.times += last_times_;
  const auto keep_source = [&](const std::string& file) {
    if (!record_.sources.contains(file)) record_.sources[file] = checks_->places.source(file);
  };
  for (const auto& [call, totals] : last_times_.calls) keep_source(call.file);
  for (const auto& [call, cycles] : last_times_.critical_path) keep_source(call.file);
  for (const auto& [place, callers] : last_times_.callers) {
    for (const traces::Caller& caller : callers) keep_source(caller.file);
  }
  for (const Finding& finding : faults()) {
    for (const FindingSite& site : finding.sites) {
      keep_source(site.file);
      for (const SourceLine& caller : site.callers) keep_source(caller.file);
    }
  }
}

void Session::add_host_finding(Finding finding, std::span<const CallStack> stacks) {
  if (options().no_checks) return;
  for (size_t i = 0; i < stacks.size(); ++i)
    finding.sites[i] = checks_->places.host_site(stacks[i], std::move(finding.sites[i].note));
  checks_->findings.add(std::move(finding));
}

bool Session::release(const void* data) {
  if (const DeviceMemory::Allocation* allocation = memory_.holding(reinterpret_cast<intptr_t>(data));
      allocation != nullptr && allocation->address == reinterpret_cast<intptr_t>(data)) {
    l2_.forget(allocation->address, allocation->size);
  }
  return memory_.release(data);
}

double Session::host_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - opened_).count();
}

bool Session::has_hung() const {
  return std::ranges::count(launches(), LaunchOutcome::Hung, &LaunchRecord::outcome) != 0;
}

const std::vector<Finding>& Session::faults() const { return checks_->findings.list(); }
bool Session::has_errors() const { return checks_->findings.has(Severity::Error); }

// What a faulty kernel could do without is no advice worth having.
std::vector<Finding> Session::advice() const {
  Findings advice = checks_->imprecise_calls;
  if (!has_errors() && !is_interrupted()) checks_->redundancy.advise(advice);
  return advice.list();
}

const RunRecord& Session::record() {
  record_.findings = faults();
  std::ranges::stable_sort(record_.findings, {}, &Finding::severity);
  std::ranges::move(advice(), std::back_inserter(record_.findings));
  record_.silenced_findings = checks_->findings.silenced();
  return record_;
}

}  // namespace ascsim::sim
