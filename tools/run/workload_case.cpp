// A kernel whose data ascsim keeps: it fills the tensors, launches, and checks the values.
#include <dlfcn.h>
#include <fmt/format.h>

#include <sstream>

#include "isa/machine/simd/simd.hpp"
#include "sim/explain/wrong_elements.hpp"
#include "sim/run/interruption.hpp"
#include "sim/run/progress.hpp"
#include "sim/run/session.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/instrumentation.hpp"
#include "tools/run/case.hpp"
#include "tools/run/tensors.hpp"

namespace ascsim::runner {
namespace {

namespace fs = std::filesystem;

// Takes the road of a user's kernel: through the driver and its cache, into a library that is then loaded.
void compile_on_demand(kernels::OnDemand& wanted, const models::ChipSpec& chip, std::ostream& messages) {
  const compiler::CompileOptions options{
      .sources = {{compiler::installation().kernels / wanted.source, compiler::Language::Device}},
      .flags = {"-O1", std::string(compiler::kNoPlainPointers), "-D" + wanted.definition,
                "-ffile-prefix-map=" + compiler::installation().kernels.string() + "=kernels"},
      .architectures = {chip.architecture},
      .product = compiler::Product::SharedLibrary};
  const fs::path library = compiler::build_cached(options, "kernel.so", messages);
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  wanted.launcher = handle == nullptr ? nullptr : dlsym(handle, wanted.symbol.c_str());
  if (wanted.launcher == nullptr) throw RequestError(fmt::format("cannot load the compiled kernel: {}", dlerror()));
}

class WorkloadCase : public Case {
 public:
  WorkloadCase(std::string kernel, std::unique_ptr<kernels::Workload> workload)
      : kernel_(std::move(kernel)), workload_(std::move(workload)) {}

  std::string name() const override { return workload_->name; }
  sim::Words tensor_files() const override { return workload_->saved_files(); }

  sim::Outcome simulate(const sim::RunOptions& asked, const sim::Paths& inputs, const Audience& audience) override {
    sim::RunOptions options = asked;
    for (const sim::FindingKind kind : workload_->expected) options.silence.emplace_back(name_of(kind));
    sim::GlobalStores stores;
    sim::Session session(options.load_chip(), options);
    session.watch(stores);
    launch(session, audience);
    sim::Outcome outcome = conclude(session, check_values(session, stores));
    sim::Outcome::Part& part = outcome.parts.front();
    // Advice on a built-in kernel is of little use to whoever runs it, and stays in the summary.
    part.unshown = workload_->is_users || options.advice ? part.record.findings : session.faults();
    if (options.save && !part.summary.facts.was_interrupted) {
      part.tensors = std::make_unique<sim::Staging>(part.folder, sim::Product::Run, inputs);
      workload_->save(part.tensors->path());
      part.summary.files = tensor_files();
    }
    return outcome;
  }

  // Without values, unless the kernel's scalar code turns out to read them.
  sim::Outcome simulate_again(const sim::RunOptions& options) override {
    sim::RunOptions timed = options;
    timed.timing_only = true;
    timed.in.clear();
    try {
      return time(timed);
    } catch (const RequestError& error) {
      if (error.kind() != RequestError::Kind::NeedsValues) throw;
    }
    return time(options);
  }

  bool may_run_beside_itself() const override { return true; }

  std::string report(const sim::Summary& summary, const fs::path& folder) const override {
    return workload_->report(summary, folder);
  }

 private:
  void launch(sim::Session& session, const Audience& audience) {
    prepare_tensors(*workload_, session.memory(), session.options().in, !session.options().timing_only);
    sim::Progress progress(audience.messages, session.chip().clock_mhz, workload_->name);
    if (audience.shows_progress) session.listen(progress);
    workload_->launch(session);
  }

  sim::Outcome time(const sim::RunOptions& options) {
    sim::Session session(options.load_chip(), options);
    std::ostringstream unseen;
    launch(session, {unseen});
    return conclude(session, {});
  }

  sim::CheckResult check_values(const sim::Session& session, const sim::GlobalStores& stores) const {
    if (sim::is_interrupted()) return {.detail = "the run was interrupted"};
    if (session.options().timing_only) return {.detail = "--timing-only computes no values"};
    if (session.has_hung()) return {.detail = "the kernel did not finish"};
    sim::CheckResult check = workload_->check();
    for (const sim::WrongElements& wrong : std::exchange(check.wrong, {}))
      std::ranges::move(locate(wrong, stores), std::back_inserter(check.where));
    return check;
  }

  sim::Outcome conclude(sim::Session& session, sim::CheckResult check) const {
    const bool was_interrupted = sim::is_interrupted();
    const sim::RunRecord& record = session.record();
    sim::Outcome outcome;
    outcome.parts.push_back({record,
                             summarise(record, {.kernel = kernel_,
                                                .params = workload_->params,
                                                .flops = was_interrupted ? std::nullopt : workload_->flops,
                                                .check = std::move(check),
                                                .host_seconds = session.host_seconds(),
                                                .simd = std::string(isa::simd::target_name()),
                                                .was_interrupted = was_interrupted}),
                             sim::folder_of_run(record.options.out, was_interrupted)});
    return outcome;
  }

  std::string kernel_;
  std::unique_ptr<kernels::Workload> workload_;
};

}  // namespace

std::unique_ptr<Case> make_case(std::string kernel, std::unique_ptr<kernels::Workload> workload) {
  return std::make_unique<WorkloadCase>(std::move(kernel), std::move(workload));
}

sim::Paths files_named_in(const sim::Words& assignments) {
  sim::Paths files;
  for (const std::string& assignment : assignments) files.emplace_back(assignment.substr(assignment.find('=') + 1));
  return files;
}

Plan plan_for(const sim::BuiltinKernel& kernel, const sim::RunOptions& options, const Audience& audience) {
  const std::unique_ptr<kernels::Builtin> builtin = kernels::make_builtin(kernel.name, kernel.options);
  const models::ChipSpec chip = options.load_chip();
  Plan plan{.options = options, .inputs = files_named_in(options.in)};
  for (std::unique_ptr<kernels::Workload>& workload : builtin->plan(chip)) {
    if (workload->on_demand) compile_on_demand(*workload->on_demand, chip, audience.messages);
    plan.cases.push_back(make_case(kernel.name, std::move(workload)));
  }
  return plan;
}

}  // namespace ascsim::runner
