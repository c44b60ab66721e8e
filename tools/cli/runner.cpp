#include "tools/cli/runner.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <map>

#include "models/chip_catalog.hpp"
#include "sim/files/matrix_file.hpp"
#include "sim/files/staging.hpp"
#include "sim/interruption.hpp"
#include "sim/progress.hpp"
#include "sim/terminal_summary.hpp"
#include "tools/cli/reruns.hpp"
#include "tools/cli/tensors.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/instrumentation.hpp"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using kernels::Verdict;
using kernels::Workload;

struct Outcome {
  sim::Json summary;
  Verdict verdict;
  std::string remark;
  std::vector<std::string> written;
};

struct Folders {
  fs::path shared;  // for tables that span runs
  fs::path own;
};

void launch(Workload& workload, sim::Session& session, const Console& console) {
  sim::Progress progress(console.err, session.chip().clock_mhz, workload.name);
  if (console.shows_progress) session.listen(progress);
  workload.launch(session);
}

sim::Json rerun(const Variation& variation, sim::Values values, Workload& workload, const RunOptions& options,
                const Console& console) {
  models::ChipSpec chip = options.chip;
  for (const std::string& setting : variation.figures) apply_setting(chip, setting);
  sim::CheckOptions checks = options.checks;
  checks.enabled = false;
  checks.replaces_flags = variation.replaces_flags;
  sim::Session session(chip, values, checks, options.l2);
  const bool has_values = values == sim::Values::Computed;
  prepare_tensors(workload, session.memory(), has_values ? options.inputs : std::vector<std::string>{}, has_values);
  launch(workload, session, console);
  return summarise(session, {});
}

// Without values, unless the kernel's scalar code turns out to read them.
sim::Json rerun(const Variation& variation, Workload& workload, const RunOptions& options, const Console& console) {
  try {
    if (options.timing_only || options.inputs.empty())
      return rerun(variation, sim::Values::Skipped, workload, options, console);
  } catch (const RequestError&) {
    if (options.timing_only) throw;
  }
  return rerun(variation, sim::Values::Computed, workload, options, console);
}

// Takes the road of a user's kernel: through the driver and its cache, into a library that is then loaded.
void compile_on_demand(kernels::OnDemand& wanted, const models::ChipSpec& chip, const Console& console) {
  compiler::CompileOptions options{
      .sources = {{compiler::installation().kernels / wanted.source, compiler::Language::Device}},
      .flags = {"-O1", std::string(compiler::kNoPlainPointers), "-D" + wanted.definition,
                "-ffile-prefix-map=" + compiler::installation().kernels.string() + "=kernels"},
      .architectures = {chip.architecture},
      .product = compiler::Product::SharedLibrary};
  const fs::path library = compiler::build_cached(options, "kernel.so", console.err);
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  wanted.launcher = handle == nullptr ? nullptr : dlsym(handle, wanted.symbol.c_str());
  if (wanted.launcher == nullptr) throw RequestError(fmt::format("cannot load the compiled kernel: {}", dlerror()));
}

sim::CheckResult check_values(const Workload& workload, const sim::Session& session, const RunOptions& options) {
  if (options.timing_only) return {.detail = "--timing-only computes no values"};
  if (session.has_hung()) return {.detail = "the kernel did not finish"};
  return workload.check();
}

[[noreturn]] void keep_interrupted_run(sim::Json summary, sim::Results& results, const RunOptions& options,
                                       const fs::path& folder, const Console& console) {
  sim::mark_as_interrupted(summary);
  try {
    results.commit(summary);
    console.out << (options.json ? sim::to_text(summary)
                                 : sim::format_summary(summary, {}, sim::folder_of_result(folder, summary),
                                                       options.results.file_names()));
  } catch (const RequestError& error) {
    console.err << "ascsim: " << error.what() << '\n';
  }
  sim::end_by_interrupt();
}

Outcome simulate(const std::string& kernel, Workload& workload, const RunOptions& options, const Folders& folders,
                 const Console& console) {
  const auto began = std::chrono::steady_clock::now();
  sim::CheckOptions checks = options.checks;
  for (const sim::FindingKind kind : workload.expected) checks.silences.push_back({kind});
  sim::Session session(options.chip, options.timing_only ? sim::Values::Skipped : sim::Values::Computed, checks,
                       options.l2);
  prepare_tensors(workload, session.memory(), options.inputs, !options.timing_only);
  sim::Results results(folders.own, session, options.results);
  const bool is_users = static_cast<bool>(options.save_users_data);
  const auto summary_of = [&](std::optional<double> flops, const sim::CheckResult& check) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
    return summarise(session, {kernel, workload.params, flops, check, elapsed.count()});
  };

  const sim::InterruptGuard interrupt_guard;
  launch(workload, session, console);
  if (sim::is_interrupted()) {
    console.err << sim::format_findings(session.faults());
    keep_interrupted_run(summary_of(std::nullopt, {}), results, options, folders.own, console);
  }

  const sim::CheckResult check = check_values(workload, session, options);
  const Verdict verdict = check.status == sim::CheckStatus::Fail || session.has_errors() ? Verdict::Failure
                          : check.status == sim::CheckStatus::Pass                       ? Verdict::Success
                                                                                         : Verdict::Unchecked;
  std::vector<std::string> written = options.results.file_names();
  const sim::Staging staging(folders.own);  // the tensors appear together with the results
  for (const kernels::Tensor& tensor : workload.tensors) {
    if (!options.save || tensor.role == kernels::Tensor::Role::Workspace) continue;
    sim::write_npy(staging.path() / written.emplace_back(tensor.name + ".npy"), tensor);
  }
  if (is_users && options.save) std::ranges::move(options.save_users_data(staging.path()), std::back_inserter(written));

  sim::Json summary = summary_of(is_users ? std::nullopt : std::optional(workload.flops), check);
  results.commit(summary);
  // Advice on a built-in kernel is of little use to whoever runs it, and stays in the summary.
  console.err << sim::format_findings(is_users ? session.findings() : session.faults());
  return {std::move(summary), verdict, workload.report(session, verdict, folders.shared), std::move(written)};
}

Outcome run_one(const std::string& kernel, Workload& workload, const RunOptions& options, const Folders& folders,
                const Console& console) {
  if (workload.on_demand) compile_on_demand(*workload.on_demand, options.chip, console);
  Outcome outcome = simulate(kernel, workload, options, folders, console);
  if (options.what_if || options.checks.replaces_flags) {
    answer_by_reruns(
        outcome.summary, options.chip, {options.what_if, options.checks.replaces_flags},
        [&](const Variation& variation) { return rerun(variation, workload, options, console); }, console.err);
    sim::replace_summary(folders.own, outcome.summary, options.results);
  }
  if (options.json) return outcome;
  const Verdict verdict = outcome.verdict;
  console.out << sim::format_summary(outcome.summary, outcome.remark, folders.own, outcome.written);
  if (verdict != Verdict::Unchecked)
    console.out << (verdict == Verdict::Success ? "test success" : "test failed") << std::endl;
  return outcome;
}

}  // namespace

ExitStatus run_workloads(const std::string& kernel, std::span<const std::unique_ptr<Workload>> workloads,
                         const RunOptions& options, const Console& console) {
  if (options.timing_only && (options.save || !options.inputs.empty())) {
    throw RequestError(fmt::format("--timing-only computes no values, so {} has no use; drop one of them",
                                   options.save ? "--save" : "--in"));
  }
  const fs::path shared = options.folder.empty() ? "ascsim-out" : options.folder;
  const bool is_alone = workloads.size() == 1;
  std::map<std::string, int> uses;
  sim::Json summaries = sim::Json::array();
  int failures = 0;

  for (const auto& workload : workloads) {
    // Cases that differ in their tiling alone have one name.
    const int use = ++uses[workload->name];
    const std::string leaf = use == 1 ? workload->name : fmt::format("{}_{}", workload->name, use);
    if (!options.json && !summaries.empty()) console.out << '\n';
    Outcome outcome = run_one(kernel, *workload, options,
                              {shared, is_alone && !options.folder.empty() ? shared : shared / leaf}, console);
    failures += outcome.verdict == Verdict::Failure ? 1 : 0;
    summaries.push_back(std::move(outcome.summary));
  }

  if (options.json) {
    console.out << sim::to_text(is_alone ? summaries.front() : summaries);
  } else if (!is_alone) {
    console.out << fmt::format("\n{} cases, {} at fault\n", workloads.size(), failures);
  }
  return failures == 0 ? ExitStatus::Success : ExitStatus::KernelFault;
}

}  // namespace ascsim::cli
