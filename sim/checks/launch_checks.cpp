#include "sim/checks/launch_checks.hpp"

#include <fmt/format.h>

#include "sim/checks/host/footprint.hpp"
#include "sim/checks/stopped_code.hpp"
#include "sim/checks/sync/deadlock.hpp"

namespace ascsim::sim {
namespace {

// A fault within a vector function has a line of its own.
models::Event at_inner_line(models::Event event, const isa::Site& inner) {
  if (inner.line == 0) return event;
  event.site.file = inner.file;
  event.site.line = inner.line;
  event.place = models::PlaceId::Unknown;
  return event;
}

}  // namespace

using models::EventKind;

LaunchChecks::LaunchChecks(const models::ChipSpec& chip, DeviceMemory& memory, const Launch& launch, RunChecks& run)
    : chip_(chip),
      memory_(memory),
      run_(run),
      operands_(chip, (launch.vector ? launch.vector : launch.cube).value_or(CoreCode{}).freed_ub, memory,
                run.findings),
      flags_(chip.cores, run.options.no_checks ? nullptr : &run.findings),
      unit_flags_(run.options.no_checks ? nullptr : &run.findings) {
  if (!run.options.no_checks) thorough_.emplace(chip, memory, launch.cube && launch.vector, run);
}

// A rehearsal of a poll follows the code of one core, and must not let the simulation move on.
void LaunchChecks::on_code_end() {
  if (run_.polls.is_rehearsing()) run_.polls.end_rehearsal();
}

bool LaunchChecks::admit(const Operation& operation) {
  if (run_.polls.is_rehearsing()) {
    run_.polls.follow(operation);
    return false;
  }
  const bool may_run = operands_.admit(operation);
  has_dropped_ = has_dropped_ || !may_run;
  return may_run;
}

void LaunchChecks::on_issue(const Issue& issue) {
  const bool is_sync = !issue.instruction->part;
  if (is_sync) flags_.on_issue(issue);
  if (!thorough_) return;
  thorough_->order.on_issue(issue.id);
  if (!is_sync && issue.id.core.kind() == isa::CoreKind::Cube) thorough_->pitches.on_issue(issue);
}

void LaunchChecks::on_effect(const Operation& operation) {
  const models::Event& event = operation.event;
  if (event.kind == EventKind::Sync) {
    flags_.on_effect(*operation.instruction, event.id);
  } else if (event.id.pipe == isa::Pipe::Cube || event.id.pipe == isa::Pipe::Fix) {
    unit_flags_.on_effect(operation);
  }
  if (!thorough_) return;
  thorough_->order.begin(operation);
  if (event.kind == EventKind::Work) {
    thorough_->races.on_work(operation);
    thorough_->garbage.on_work(operation);
    if (memory_.addresses().has_guarded()) note_footprint(operation, memory_);
  }
  thorough_->order.finish(operation);
}

void LaunchChecks::on_block_end(const models::Event& block) {
  flags_.on_block_end(block);
  if (thorough_) thorough_->races.on_block_end(block);
}

void LaunchChecks::on_core_identity_read() {
  if (thorough_) thorough_->races.on_core_identity_read();
}

void LaunchChecks::on_problem(const models::Event& event, const isa::Problem& problem) {
  using enum isa::Problem::Kind;
  const models::Event inner = at_inner_line(event, problem.site);
  if (problem.races_with.line != 0) {
    if (!thorough_) return;
    return run_.findings.add(
        {.kind = FindingKind::Race,
         .headline = problem.text + ", in one vector function",
         .fix = problem.fix,
         .sites = {run_.findings.site_of(inner),
                   run_.findings.site_of(at_inner_line(event, problem.races_with), "the earlier access")},
         .marks = {{event.id, event.begin}},
         .severity = problem.kind == isa::Problem::Kind::Risky ? Severity::Warning : Severity::Error});
  }
  const bool is_error = problem.kind == Harmful || problem.stops_kernel();
  if (!thorough_ && !is_error) return;
  if (problem.kind == Coarse)
    return run_.imprecise_calls.add(FindingKind::Precision, inner, problem.text, problem.fix, Severity::Advice);
  // What the call leaves unwritten would only hide the cause.
  has_dropped_ = has_dropped_ || is_error;
  const FindingKind kind = problem.kind == Hangs   ? FindingKind::Deadlock
                           : problem.leaves_bounds ? FindingKind::OutOfBounds
                                                   : FindingKind::Operand;
  run_.findings.add(kind, inner, problem.text, problem.fix, is_error ? Severity::Error : Severity::Warning);
}

void LaunchChecks::on_operand_error(const models::Event& event, const isa::OperandError& error) {
  constexpr std::array kKinds = {FindingKind::OutOfBounds, FindingKind::Misaligned, FindingKind::Operand};
  has_dropped_ = true;
  run_.findings.add(kKinds[isa::index_of(error.kind())], at_inner_line(event, error.site()),
                    fmt::format("cannot run: {}", error.what()), error.fix());
}

void LaunchChecks::on_flag_misuse(const models::Event& event, const std::string& problem, const std::string& fix) {
  run_.findings.add(FindingKind::FlagMisuse, event, "is wrong: " + problem, fix);
  has_lost_order_ = true;
}

void LaunchChecks::conclude(const LaunchResult& result, std::string_view kernel) {
  Findings& findings = run_.findings;
  // A sync that does not exist orders nothing, and the races that follow from that would only hide the cause.
  if (thorough_ && !has_lost_order_) thorough_->races.log().report(memory_, flags_, chip_.architecture, findings);
  // Likewise, a read that comes too early or a write that was dropped leaves bytes unwritten.
  const bool is_sound = thorough_ && !has_lost_order_ && !has_dropped_ && !thorough_->pitches.has_found_any() &&
                        thorough_->races.log().is_empty();

  if (result.stop) return;  // all that is left waiting follows from that
  if (result.crash) {
    findings.add(explain_crash(*result.crash, kernel));
  } else if (result.runaway) {
    findings.add(explain_runaway(*result.runaway, runaway_limit_of(run_.options), run_.places, findings));
  } else if (!result.deadlocked.empty()) {
    findings.add(
        explain_deadlock({result.deadlocked, result.cores, result.unstarted_blocks, flags_, unit_flags_, findings}));
  } else {
    flags_.on_launch_end(result.untaken);
    unit_flags_.on_launch_end(result.unclaimed);
    if (is_sound) thorough_->garbage.outputs().report(memory_, findings);
  }
}

}  // namespace ascsim::sim
