#include "tools/cli/runner.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <chrono>
#include <map>

#include "sim/files/matrix_file.hpp"
#include "sim/files/trace_file.hpp"
#include "sim/progress.hpp"
#include "sim/terminal_summary.hpp"
#include "tools/cli/tensors.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using kernels::Verdict;
using kernels::Workload;

struct Outcome {
  sim::Json summary;
  Verdict verdict;
};

struct Folders {
  fs::path shared;  // for tables that span runs
  fs::path own;
};

void launch_and_trace(Workload& workload, sim::Session& session, const RunOptions& options, const fs::path& folder,
                      const Console& console) {
  std::optional<sim::TraceFile> trace;
  if (options.trace) trace.emplace(folder, session);
  sim::Progress progress(console.err, options.chip.clock_mhz, workload.name);
  if (console.shows_progress) session.listen(progress);

  workload.launch(session);
  if (trace) trace->commit();
}

// Takes the road of a user's kernel: through the driver and its cache, into a library that is then loaded.
void compile_on_demand(kernels::OnDemand& wanted, const models::ChipSpec& chip, const Console& console) {
  compiler::CompileOptions options{
      .sources = {{compiler::installation().kernels / wanted.source, compiler::Language::Device}},
      .flags = {"-O1", "-D" + wanted.definition,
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

Outcome run_one(const std::string& kernel, Workload& workload, const RunOptions& options, const Folders& folders,
                const Console& console) {
  if (workload.on_demand) compile_on_demand(*workload.on_demand, options.chip, console);
  const auto began = std::chrono::steady_clock::now();
  sim::CheckOptions checks = options.checks;
  for (const sim::FindingKind kind : workload.expected) checks.silences.push_back({kind});
  sim::Session session(options.chip, options.timing_only ? sim::Values::Skipped : sim::Values::Computed, checks,
                       options.l2);
  prepare_tensors(workload, session.memory(), options.inputs, !options.timing_only);
  // Opened first, so that a folder that cannot be written is refused before a long run.
  sim::OutputFile summary_file(folders.own / "summary.json");
  launch_and_trace(workload, session, options, folders.own, console);

  const sim::CheckResult check = check_values(workload, session, options);
  const Verdict verdict = check.status == sim::CheckStatus::Fail || session.has_errors() ? Verdict::Failure
                          : check.status == sim::CheckStatus::Pass                       ? Verdict::Success
                                                                                         : Verdict::Unchecked;
  std::vector<std::string> written = sim::result_files(options.trace);
  for (const kernels::Tensor& tensor : workload.tensors) {
    if (!options.save || tensor.role == kernels::Tensor::Role::Workspace) continue;
    sim::write_npy(folders.own / written.emplace_back(tensor.name + ".npy"), tensor);
  }

  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
  Outcome outcome{summarise(session, {kernel, workload.params, workload.flops, check, elapsed.count()}), verdict};
  summary_file.write(sim::to_text(outcome.summary));
  summary_file.commit();
  const std::string remark = workload.report(session, verdict, folders.shared);

  // Advice on a built-in kernel is of little use to whoever runs it, and stays in the summary.
  console.err << sim::format_findings(session.faults());
  if (options.json) return outcome;
  console.out << sim::format_summary(outcome.summary, remark, folders.own, written);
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
