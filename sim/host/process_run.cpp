#include "sim/host/process_run.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <iostream>

#include "sim/host/acl_state.hpp"
#include "sim/host/embedded_run.hpp"
#include "sim/host/enclosing_command.hpp"
#include "sim/host/keeper.hpp"
#include "sim/host/kernel_registry.hpp"
#include "sim/out_of_memory.hpp"
#include "sim/run/interruption.hpp"
#include "sim/run/progress.hpp"
#include "sim/run/result_files.hpp"
#include "sim/run/terminal_summary.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

// Nothing here is ever destroyed: destructors of the program's globals may still use the device.
const KeeperLink keeper;
bool is_under_command = false;  // an `ascsim` command started the program, and reads its journals
Journal* journal = nullptr;
Session* own_session = nullptr;
Progress* progress = nullptr;
size_t faults_shown = 0;

bool has_journal() { return journal != nullptr && journal->is_this_processes(); }

[[noreturn]] void leave(ExitStatus status) {
  std::cout.flush();
  std::fflush(nullptr);
  _exit(static_cast<int>(status));
}

[[noreturn]] void stop_program(ExitStatus status) {
  std::cout.flush();
  std::fflush(nullptr);
  leave(std::max(status, keeper.conclude({static_cast<int>(status)})));
}

// Whoever reads the journal shows the reason. Without one, it is shown here.
[[noreturn]] void refuse(const RequestError& error) {
  try {
    if (!has_journal()) throw RequestError(error);
    journal->note_failure(Failure::of(error));
  } catch (const RequestError&) {
    std::cerr << "ascsim: " << error.what() << '\n';
  }
  stop_program(ExitStatus::BadRequest);
}

// Nothing may be thrown into a program that is written for the vendor's C calls.
template <typename Step>
void run_or_refuse(Step step) {
  const OutOfMemoryGuard guard([] {
    if (has_journal()) journal->note_out_of_memory();
    return has_journal() && (is_under_command || keeper.conclude({}) != ExitStatus::Success);
  });
  try {
    step();
  } catch (const RequestError& error) {
    refuse(error);
  }
}

void on_fatal_signal(int signal) {
  if (has_journal()) journal->note_fatal_signal(signal);
  keeper.conclude({.signal = signal});
}

void on_exit_of_process(int status, void* /*unused*/) {
  if (journal != nullptr) std::fflush(stdout);
  const ExitStatus called_for = keeper.conclude({status & 0xff});
  if (status == 0 && called_for != ExitStatus::Success) leave(called_for);
}

std::recursive_mutex& device_mutex() {
  static auto* const kMutex = new std::recursive_mutex;
  return *kMutex;
}

// As the library is loaded, since children that are forked before any launch belong to the same run. An exit handler
// that is registered this early also runs after those of the program.
[[maybe_unused]] const bool kIsSetUp = [] {
  if (const char* journals = std::getenv(kJournalsVariable)) join_writers(journals);
  // A child gets the device between two calls. It has a new thread, which cannot unlock what the parent's locked.
  pthread_atfork([] { device_mutex().lock(); }, [] { device_mutex().unlock(); },
                 [] { new (&device_mutex()) std::recursive_mutex; });
  return on_exit(on_exit_of_process, nullptr) == 0;
}();

RunOptions options_in(const Variables& variables) {
  RunOptions options = RunOptions::from_environment(variables);
  if (options.chip.empty() && has_only_kernels_for(isa::Architecture::A5)) options.chip = "950";
  if (options.out.empty() && !is_under_command) options.out = fs::path("ascsim-out") / program_invocation_short_name;
  if (!options.out.empty()) options.out = fs::absolute(options.out);
  return options;
}

fs::path folder_for_journals(const Variables& variables) {
  if (is_under_command) {
    if (join_writers(variables.at(kJournalsVariable))) return variables.at(kJournalsVariable);
    throw RequestError(fmt::format(
        "the `ascsim` command that started this process has ended; have the command wait for it, or unset {}",
        kJournalsVariable));
  }
  const RunOptions options = own_session != nullptr ? own_session->options() : options_in(variables);
  require_valid(options, options.load_chip());
  require_room(options.out, Product::Run, result_file_names(options));
  return keeper.start(options);
}

void start_session(const RunOptions& options) {
  own_session = new Session(options.load_chip(), options);
  if (isatty(STDERR_FILENO) != 0)
    own_session->listen(
        *(progress = new Progress(std::cerr, own_session->chip().clock_mhz, program_invocation_short_name)));
  call_before_fatal_signals(on_fatal_signal);
}

// Also in a forked child, which goes on with its parent's device.
void start_journal() {
  delete std::exchange(journal, nullptr);
  const Variables variables = variables_of_process();
  is_under_command = variables.contains(kJournalsVariable);
  journal = new Journal(folder_for_journals(variables));
  own_session == nullptr ? start_session(options_in(variables)) : own_session->forget_launches();
  faults_shown = 0;
  journal->open(*own_session);
}

// The journal comes first, as printing may block, or end the process by SIGPIPE.
void report_news() {
  const std::span faults = std::span(own_session->faults()).subspan(faults_shown);
  journal->add_news(*own_session, !faults.empty());
  if (progress != nullptr) progress->clear();
  std::cerr << format_findings(faults);
  faults_shown += faults.size();
}

void launch_in_own_run(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
  {
    const InterruptGuard guard;
    try {
      own_session->launch(kernel, blocks, arguments);
    } catch (const RequestError&) {
      report_news();
      throw;
    }
    report_news();
  }
  if (is_interrupted()) end_by_interrupt();
  // The arrays of a framework are the host's own memory, which it reads unseen.
  if (!acl_state().is_initialised) journal->note_results_seen();
  if (own_session->launches().back().outcome != LaunchOutcome::Crashed) return;
  std::cerr << "ascsim: the kernel crashed, so the program was stopped\n";
  stop_program(ExitStatus::KernelFault);
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_device() { return std::unique_lock(device_mutex()); }

Session& device_session() {
  if (run_of_python() != nullptr) run_of_python()->session.memory().accept_host_memory(true);
  if (Session::open() != own_session) return *Session::open();
  if (!has_journal()) run_or_refuse(start_journal);
  // A program that never called aclInit is a library in a framework, which brings tensors of its own.
  own_session->memory().accept_host_memory(!acl_state().is_initialised);
  return *own_session;
}

void launch_on_device(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
  Session& session = device_session();
  if (&session == own_session) return run_or_refuse([&] { launch_in_own_run(kernel, blocks, arguments); });
  try {
    session.launch(kernel, blocks, arguments);
  } catch (const RequestError& error) {
    if (run_of_python() == nullptr) throw;
    run_of_python()->refusal = run_of_python()->refusal.value_or(error.what());
  }
}

void refuse_program(const RequestError& error) {
  if (&device_session() != own_session) throw RequestError(error);
  refuse(error);
}

void report_host_finding(Finding finding, std::span<const CallStack> stacks) {
  Session& session = device_session();
  session.add_host_finding(std::move(finding), stacks);
  if (&session == own_session) run_or_refuse(report_news);
}

void note_read_of_device_memory() {
  if (&device_session() == own_session && own_session->now() > Cycles(0))
    run_or_refuse([] { journal->note_results_seen(); });
}

}  // namespace ascsim::sim
