#include "tools/run/run.hpp"

#include <fmt/format.h>

#include "sim/run/interruption.hpp"
#include "sim/run/result_files.hpp"
#include "sim/run/session.hpp"
#include "sim/run/terminal_summary.hpp"
#include "tools/run/case.hpp"
#include "tools/run/reruns.hpp"

namespace ascsim::runner {
namespace {

namespace fs = std::filesystem;

Plan plan_for(const sim::Request& request, const Audience& audience) {
  Plan plan = std::visit([&](const auto& subject) { return runner::plan_for(subject, request.options, audience); },
                         request.subject);
  plan.inputs.emplace_back(request.options.chip);
  require_valid(plan.options, plan.options.load_chip());
  return plan;
}

// `shared` is also the place for tables that span runs.
sim::Paths folders_of_cases(const Plan& plan, const fs::path& shared) {
  if (plan.cases.size() == 1 && !plan.options.out.empty()) return {shared};
  sim::Paths folders;
  std::map<std::string, int> uses;
  for (const auto& one : plan.cases) {
    // Cases that differ in their tiling alone have one name.
    const int use = ++uses[one->name()];
    folders.push_back(shared / (use == 1 ? one->name() : fmt::format("{}_{}", one->name(), use)));
  }
  return folders;
}

void require_room(const Case& one, const Plan& plan, const fs::path& folder) {
  sim::Words names = sim::result_file_names(plan.options);
  if (plan.options.save) std::ranges::move(one.tensor_files(), std::back_inserter(names));
  sim::require_room(folder, sim::Product::Run, names, plan.inputs);
}

// Several cases write to folders inside the run's own, and a script may send its processes' results elsewhere.
void clear_if_unused(const fs::path& folder, const sim::Result& result, const sim::Paths& inputs) {
  sim::Paths written;
  for (const sim::Summary& summary : result.summaries) {
    if (summary.folder == folder || summary.facts.was_interrupted) return;
    written.emplace_back(summary.folder);
  }
  if (!written.empty()) sim::hand_over(folder, written, inputs);
}

// A launch computes the values that it reads where it can. Where those were skipped long before, all runs again. A
// command under `exec` may do anything, so it is never run twice unasked.
sim::Outcome simulate(Case& one, sim::RunOptions& options, const sim::Request& request, const Plan& plan,
                      const Audience& audience) {
  const bool may_run_again = options.timing_only && !std::holds_alternative<sim::Program>(request.subject);
  try {
    sim::Outcome outcome = one.simulate(options, plan.inputs, audience);
    if (!may_run_again || !outcome.failure || outcome.failure->kind != RequestError::Kind::NeedsValues) return outcome;
  } catch (const RequestError& error) {
    if (!may_run_again || error.kind() != RequestError::Kind::NeedsValues) throw;
  }
  audience.messages
      << "ascsim: the kernel reads a value that --timing-only has skipped, so it runs again with values\n";
  options.timing_only = false;
  return one.simulate(options, plan.inputs, audience);
}

void run_cases(const sim::Request& request, const Audience& audience, sim::Result& result) {
  const Plan plan = plan_for(request, audience);
  const fs::path shared = plan.options.out.empty() ? "ascsim-out" : plan.options.out;
  const sim::Paths folders = folders_of_cases(plan, shared);
  for (size_t i = 0; request.writes_files && i < folders.size(); ++i) require_room(*plan.cases[i], plan, folders[i]);

  const sim::InterruptGuard guard;
  for (size_t i = 0; i < folders.size() && !result.failure && !sim::is_interrupted(); ++i) {
    Case& one = *plan.cases[i];
    sim::RunOptions options = plan.options;
    options.out = folders[i];
    sim::Outcome outcome = simulate(one, options, request, plan, audience);
    for (const sim::Outcome::Part& part : outcome.parts)
      audience.messages << sim::format_findings(part.unshown, options.advice);
    // What the first run found is kept, whatever becomes of the reruns.
    result.failure = outcome.failure ? outcome.failure : answer_by_reruns(outcome, one, options, audience.messages);

    if (request.writes_files) publish(outcome, plan.inputs);
    for (sim::Outcome::Part& part : outcome.parts) {
      sim::Summary& summary = result.summaries.emplace_back(std::move(part.summary));
      if (request.writes_files && !summary.facts.was_interrupted) summary.remark = one.report(summary, shared);
      if (audience.on_summary) audience.on_summary(summary);
    }
  }
  // `ascsim-out` itself is shared by all runs.
  if (request.writes_files && (folders.size() == 1 || !plan.options.out.empty()))
    clear_if_unused(folders.size() == 1 ? folders.front() : shared, result, plan.inputs);
}

}  // namespace

sim::Result run(const sim::Request& request, const Audience& audience) {
  sim::Result result;
  try {
    run_cases(request, audience, result);
  } catch (const std::exception& error) {
    result.failure = sim::Failure::of(error);
  }
  return result;
}

}  // namespace ascsim::runner
