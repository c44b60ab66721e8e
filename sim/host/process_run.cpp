#include "sim/host/process_run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <iostream>

#include "sim/host/acl_state.hpp"
#include "sim/host/kernel_registry.hpp"
#include "sim/host/mailbox.hpp"
#include "sim/host/run_settings.hpp"
#include "sim/interruption.hpp"
#include "sim/out_of_memory.hpp"
#include "sim/progress.hpp"
#include "sim/terminal_summary.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void leave(ExitStatus status) {
  std::cout.flush();
  std::fflush(nullptr);
  _exit(static_cast<int>(status));
}

OutOfMemoryGuard guard_memory(const Ticket& ticket) {
  return OutOfMemoryGuard([&ticket] { post(ticket, {ExitStatus::BadRequest}); });
}

class ProcessRun {
 public:
  ProcessRun(RunSettings settings, Ticket ticket)
      : settings_(std::move(settings)),
        ticket_(std::move(ticket)),
        folder_(folder_of_process(
            fs::absolute(settings_.folder.empty() ? fs::path("ascsim-out") / program_invocation_short_name
                                                  : settings_.folder),
            ticket_.number)),
        session_(settings_.load_chip(), settings_.timing_only ? Values::Skipped : Values::Computed,
                 settings_.check_options(), settings_.l2_start()),
        result_options_(settings_.result_options(session_.chip())),
        results_(folder_, session_, result_options_) {
    results_.show_launches();
    if (isatty(STDERR_FILENO) != 0)
      session_.listen(progress_.emplace(std::cerr, session_.chip().clock_mhz, program_invocation_short_name));
    // The program may be anywhere in its own code when Ctrl-C comes.
    interrupt_guard_.watch(notice_in(settings_.mailbox), [this] {
      const auto lock = lock_device();
      keep_if_interrupted();
    });
  }

  void launch(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
    const auto guard = guard_memory(ticket_);
    const size_t known = session_.faults().size();
    const auto report = [&] {
      if (progress_) progress_->clear();
      std::cerr << format_findings(std::span(session_.faults()).subspan(known));
    };
    try {
      session_.launch(kernel, blocks, arguments);
    } catch (const RequestError& error) {
      report();
      stop(ExitStatus::BadRequest, error.what());
    }
    report();
    keep_if_interrupted();
    if (session_.faults().size() > known && session_.has_errors()) sim::post(ticket_, {ExitStatus::KernelFault});
    if (session_.launches().back().outcome == LaunchOutcome::Crashed)
      stop(ExitStatus::KernelFault, "the kernel crashed, so the program was stopped");
  }

  void add_host_finding(Finding finding, std::span<const models::CallStack> stacks) {
    const size_t known = session_.faults().size();
    session_.add_host_finding(std::move(finding), stacks);
    if (session_.faults().size() == known) return;
    std::cerr << format_findings(std::span(session_.faults()).subspan(known));
    if (session_.has_errors()) sim::post(ticket_, {ExitStatus::KernelFault});
  }

  // Returns the status that the simulation calls for, whatever the program's own.
  ExitStatus finish(const CheckResult& check, ExitStatus status) {
    if (getpid() != owner_) return ExitStatus::Success;  // a forked child leaves the files to its parent
    const auto guard = guard_memory(ticket_);
    if (session_.has_errors()) status = std::max(status, ExitStatus::KernelFault);
    has_finished_ = true;
    std::cerr << format_findings(session_.advice());
    try {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began_;
      Json summary = summarise(
          session_,
          {.kernel = kernel_name(), .params = Json::object(), .check = check, .host_seconds = elapsed.count()});
      if (has_heard_of_interrupt()) mark_as_interrupted(summary);
      results_.commit(summary);
      if (has_mailbox()) {
        write_file(posted_summary(settings_.mailbox, ticket_.number), to_text(summary));
      } else {
        std::cerr << format_summary(summary, {}, folder_of_result(folder_, summary), result_options_.file_names());
      }
    } catch (const RequestError& error) {
      std::cerr << "ascsim: " << error.what() << '\n';
      status = ExitStatus::BadRequest;
    }
    return status;
  }

  void post(ExitStatus status) const {
    if (getpid() == owner_) sim::post(ticket_, {status, true});
  }

  bool has_mailbox() const { return !ticket_.path.empty(); }
  bool is_timing_only() const { return settings_.timing_only; }

 private:
  bool has_heard_of_interrupt() const {
    return is_interrupted() || (has_mailbox() && access(notice_in(settings_.mailbox).c_str(), F_OK) == 0);
  }

  // A program with a handler of its own goes on, but may end without its exit handlers, as Python does.
  void keep_if_interrupted() {
    if (!has_finished_ && has_heard_of_interrupt()) post(finish({}, ExitStatus::Success));
    if (is_interrupted()) end_by_interrupt();
  }

  [[noreturn]] void stop(ExitStatus status, const std::string& reason) {
    std::cerr << "ascsim: " << reason << '\n';
    status = finish({.detail = "the program was stopped"}, status);
    post(status);
    leave(status);
  }

  // The kernel's, if the program launched only one; else the program's.
  std::string kernel_name() const {
    const auto& launches = session_.launches();
    const auto is_first = [&](const LaunchRecord& launch) { return launch.kernel == launches.front().kernel; };
    return !launches.empty() && std::ranges::all_of(launches, is_first) ? launches.front().kernel
                                                                        : program_invocation_short_name;
  }

  RunSettings settings_;
  Ticket ticket_;
  fs::path folder_;
  Session session_;
  ResultOptions result_options_;
  Results results_;
  std::optional<Progress> progress_;
  InterruptGuard interrupt_guard_;
  bool has_finished_ = false;
  pid_t owner_ = getpid();
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

// Never destroyed: destructors of the program's globals may still free device memory.
ProcessRun* process_run = nullptr;

void at_exit(int program_status, void* /*unused*/) {
  const auto lock = lock_device();
  const ExitStatus status =
      process_run->finish(check_by_exit_status(program_status, process_run->is_timing_only()), ExitStatus::Success);
  process_run->post(status);
  if (is_interrupted()) end_by_interrupt();
  // `ascsim exec` hears of findings by the mailbox, and takes the exit status for the check of the values.
  if (status != ExitStatus::Success && program_status == 0 && !process_run->has_mailbox()) leave(status);
}

void start_process_run() {
  const char* mailbox = std::getenv("ASCSIM_MAILBOX");
  const Ticket ticket = take_ticket(mailbox == nullptr ? "" : mailbox);
  const auto guard = guard_memory(ticket);
  try {
    RunSettings settings = RunSettings::from_environment();
    if (settings.chip.empty() && has_only_kernels_for(isa::Architecture::A5)) settings.chip = "950";
    process_run = new ProcessRun(std::move(settings), ticket);
  } catch (const RequestError& error) {
    std::cerr << "ascsim: " << error.what() << '\n';
    post(ticket, {ExitStatus::BadRequest});
    leave(ExitStatus::BadRequest);
  }
  on_exit(at_exit, nullptr);
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_device() {
  static auto* const kMutex = new std::recursive_mutex;
  return std::unique_lock(*kMutex);
}

Session& device_session() {
  if (Session::open() == nullptr) start_process_run();
  // A program that never called aclInit is a library in a framework, which brings tensors of its own.
  if (process_run != nullptr) Session::open()->memory().accept_host_memory(!acl_state().is_initialised);
  return *Session::open();
}

void launch_on_device(const KernelCode& kernel, int64_t blocks, void* const* arguments) {
  Session& session = device_session();
  process_run != nullptr ? process_run->launch(kernel, blocks, arguments) : session.launch(kernel, blocks, arguments);
}

void report_host_finding(Finding finding, std::span<const models::CallStack> stacks) {
  Session& session = device_session();
  process_run != nullptr ? process_run->add_host_finding(std::move(finding), stacks)
                         : session.add_host_finding(std::move(finding), stacks);
}

CheckResult check_by_exit_status(int status, bool timing_only) {
  if (timing_only) return {.detail = "--timing-only computes no values"};
  return {.status = status == 0 ? CheckStatus::Pass : CheckStatus::Fail,
          .detail = fmt::format("by the program's exit status of {}; ascsim compared no values", status)};
}

}  // namespace ascsim::sim
