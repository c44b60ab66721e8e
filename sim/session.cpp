#include "sim/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "isa/simd/target.hpp"
#include "models/chip.hpp"
#include "models/host_threads.hpp"
#include "models/spelling.hpp"
#include "sim/automatic/assembler.hpp"
#include "sim/checks/launch_checks.hpp"
#include "sim/interruption.hpp"
#include "sim/out_of_memory.hpp"
#include "sim/warm_l2.hpp"

namespace ascsim::sim {
namespace {

Session* open_session = nullptr;

}  // namespace

Session::Session(models::ChipSpec chip, Values values, CheckOptions checks, models::L2Start l2)
    : chip_(std::move(chip)),
      values_(values),
      memory_(chip_.capacity[isa::index_of(isa::Space::Gm)]),
      l2_(chip_, l2),
      checks_(std::make_unique<RunChecks>(std::move(checks))) {
  if (open_session != nullptr)
    throw std::logic_error(
        "a simulation is open already; create a Simulation before any launch or aclrtMalloc, and one at a time");
  if (const char* target = std::getenv("ASCSIM_SIMD"); target != nullptr && *target != '\0')
    isa::simd::choose_target(models::lower_case(target));
  models::configure_chip(chip_);
  models::set_host_threads(checks_->options.host_threads);
  open_session = this;
}

Session::~Session() { open_session = nullptr; }

Session* Session::open() { return open_session; }

void Session::launch(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
  if (blocks < 1 || blocks > kMaxBlocks) {
    throw RequestError(
        fmt::format("{} is launched with {} blocks, but a launch has from 1 to {}", kernel.name, blocks, kMaxBlocks));
  }
  if (!kernel.cube && !kernel.vector) {
    throw RequestError(fmt::format(
        "{} was not compiled for the architecture of {}; choose another chip, or compile it with --npu-arch={}",
        kernel.name, chip_.name, chip_.architecture == isa::Architecture::A5 ? "dav-3510" : "dav-2201"));
  }

  if (is_interrupted()) return;

  const OutOfMemoryGuard guard;
  LaunchRecord record{kernel.name, blocks, next_begin_};
  const CheckOptions& options = checks_->options;
  models::Launch launch{.cube = kernel.cube,
                        .vector = kernel.vector,
                        .blocks = blocks,
                        .arguments = arguments,
                        .begin = next_begin_,
                        .compute_values = values_ == Values::Computed,
                        .locates_calls = options.enabled,
                        .jitter_seed = options.jitter_seed,
                        .runaway_limit = options.runaway_limit,
                        .l2 = &l2_,
                        .listeners = listeners_,
                        .always_assembles = options.replaces_flags};
  launch.make_assembler = [&](isa::CoreKind core) {
    return make_assembler(chip_, core, kernel.cube && kernel.vector, options.replaces_flags, automatic_);
  };
  if (l2_.start() == models::L2Start::Warm) warm_l2_for(launch, launches_.size(), chip_, memory_);
  LaunchChecks checks(chip_, memory_, launch, *checks_);
  launch.monitor = &checks;
  launch.listeners.insert(launch.listeners.end(), {&record.usage, &profile_});

  const models::LaunchResult result = models::run_on_chip(launch);
  next_begin_ = result.end + models::whole_cycles(chip_.launch.gap_us * chip_.clock_mhz);
  if (result.refusal) throw RequestError(*result.refusal);
  // What a stopped kernel leaves waiting or unwritten is not its fault.
  if (!is_interrupted()) checks.conclude(result, kernel.name);
  for (const auto& [use, declared] : std::exchange(automatic_.unwritten_reads, {})) {
    if (!options.enabled) break;
    checks_->findings.add(
        {.kind = FindingKind::Uninitialized,
         .headline = "this reads a tile that was never written, and gets what another tile left there",
         .fix = "load or fill the tile first",
         .sites = {{use}, {declared, {}, "the tile is declared here"}},
         .severity = Severity::Warning});
  }
  if (checks.has_dropped_an_instruction()) record.outcome = LaunchOutcome::Faulted;
  if (result.runaway || !result.deadlocked.empty()) record.outcome = LaunchOutcome::Hung;
  if (result.crash) record.outcome = LaunchOutcome::Crashed;
  worst_outcome_ = std::max(worst_outcome_, record.outcome);
  record.duration = result.end - launch.begin;
  launches_.push_back(std::move(record));
}

void Session::add_host_finding(Finding finding, std::span<const models::CallStack> stacks) {
  if (!checks_->options.enabled) return;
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

bool Session::has_hung() const {
  return std::ranges::count(launches_, LaunchOutcome::Hung, &LaunchRecord::outcome) != 0;
}

const std::vector<std::string>& Session::source(const std::string& file) const { return checks_->places.source(file); }
const CheckOptions& Session::check_options() const { return checks_->options; }
const std::vector<Finding>& Session::faults() const { return checks_->findings.list(); }
bool Session::has_errors() const { return checks_->findings.has(Severity::Error); }
int64_t Session::silenced_findings() const { return checks_->findings.silenced(); }

// What a faulty kernel could do without is no advice worth having.
std::vector<Finding> Session::advice() const {
  Findings advice(checks_->options, checks_->places);
  if (!has_errors() && !is_interrupted()) checks_->redundancy.advise(advice);
  return advice.list();
}

std::vector<Finding> Session::findings() const {
  std::vector<Finding> all = faults();
  std::ranges::stable_sort(all, {}, &Finding::severity);
  std::ranges::move(advice(), std::back_inserter(all));
  return all;
}

Cycles Session::cycles() const {
  Cycles total;
  for (const LaunchRecord& launch : launches_) total += launch.duration;
  return total;
}

}  // namespace ascsim::sim
