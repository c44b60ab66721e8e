#include "sim/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/chip.hpp"
#include "sim/checks/crash.hpp"
#include "sim/checks/deadlock.hpp"
#include "sim/checks/operand_checks.hpp"
#include "traces/block_spans.hpp"

namespace ascsim::sim {
namespace {

Session* open_session = nullptr;

}  // namespace

Session::Session(models::ChipSpec chip, Values values)
    : chip_(std::move(chip)), values_(values), memory_(chip_.capacity[isa::index_of(isa::Space::Gm)]) {
  if (open_session != nullptr)
    throw std::logic_error(
        "a simulation is open already; create a Simulation before any launch or aclrtMalloc, and one at a time");
  models::configure_chip(chip_);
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

  LaunchRecord record{kernel.name, blocks};
  OperandChecks checks(chip_, memory_, findings_);
  models::Launch launch{.cube = kernel.cube,
                        .vector = kernel.vector,
                        .blocks = blocks,
                        .arguments = arguments,
                        .begin = next_begin_,
                        .compute_values = values_ == Values::Computed,
                        .monitor = &checks,
                        .listeners = listeners_};
  traces::BlockSpans started;
  launch.listeners.insert(launch.listeners.end(), {&record.usage, &started});

  const models::LaunchResult result = models::run_on_chip(launch);
  next_begin_ = result.end + models::whole_cycles(chip_.launch.gap_us * chip_.clock_mhz);
  if (result.refusal) throw RequestError(*result.refusal);
  if (checks.has_dropped_an_instruction()) record.outcome = LaunchOutcome::Faulted;
  if (result.crash) {
    record.outcome = LaunchOutcome::Crashed;
    add_finding(findings_, explain_crash(*result.crash, kernel.name));
  } else if (!result.deadlocked.empty()) {
    record.outcome = LaunchOutcome::Deadlocked;
    add_finding(findings_, explain_deadlock(result.deadlocked, blocks - std::ssize(started.spans())));
  }
  worst_outcome_ = std::max(worst_outcome_, record.outcome);
  record.duration = result.end - launch.begin;
  launches_.push_back(std::move(record));
}

bool Session::has_deadlocked() const {
  return std::ranges::find(findings_, FindingKind::Deadlock, &Finding::kind) != findings_.end();
}

Cycles Session::cycles() const {
  Cycles total;
  for (const LaunchRecord& launch : launches_) total += launch.duration;
  return total;
}

}  // namespace ascsim::sim
