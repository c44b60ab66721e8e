#include "tools/cli/user_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "sim/host/mailbox.hpp"
#include "sim/host/process_run.hpp"
#include "sim/interruption.hpp"
#include "sim/terminal_summary.hpp"
#include "tools/cli/reruns.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using compiler::Command;

// For a command that never used the device, or ended before it could write: its results must not be an earlier run's.
sim::Json write_empty_results(const std::string& name, const sim::RunSettings& settings, const fs::path& folder,
                              bool was_stopped) {
  sim::Session session(settings.load_chip(), sim::Values::Computed, settings.check_options(), settings.l2_start());
  sim::Json summary = summarise(session, {.kernel = name, .params = sim::Json::object()});
  if (was_stopped) sim::mark_as_interrupted(summary);
  sim::Results(folder, session, settings.result_options(session.chip())).commit(summary);
  return summary;
}

// By somebody else, and not by a fault of its own.
bool was_stopped(const compiler::Ending& ending) {
  constexpr std::array kSignals = {SIGINT, SIGKILL, SIGTERM, SIGHUP};
  return sim::is_interrupted() || std::ranges::count(kSignals, ending.signal) != 0;
}

// The command runs again in full, with its output dropped, as its own code may depend on the values.
class Reruns {
 public:
  Reruns(const Command& command, const sim::RunSettings& settings, const Console& console)
      : command_(command), settings_(settings), workshop_(console.err) {}

  sim::Json summary_of(const Variation& variation, int process) {
    const auto [folder, is_new] = folders_.try_emplace(variation, workshop_.file(".out"));
    if (is_new) run(variation, folder->second);
    const fs::path summary = sim::folder_of_process(folder->second, process) / "summary.json";
    if (!fs::exists(summary))
      throw RequestError("--what-if and --auto-sync run the command again, and then it simulated less");
    return sim::Json::parse(compiler::read_text(summary));
  }

 private:
  void run(const Variation& variation, const fs::path& folder) {
    sim::RunSettings again{.chip = settings_.chip,
                           .settings = compiler::operator+(settings_.settings, variation.figures),
                           .folder = folder,
                           .timing_only = settings_.timing_only,
                           .trace = false,
                           .l2 = settings_.l2,
                           .checks = false,
                           .jitter = settings_.jitter,
                           .runaway_limit = settings_.runaway_limit,
                           .threads = settings_.threads,
                           .auto_sync = variation.replaces_flags,
                           .mailbox = workshop_.file(".mailbox")};
    fs::create_directory(again.mailbox);
    compiler::run_program(command_, {.output_file = workshop_.file(".log"), .variables = again.to_environment()});
  }

  const Command& command_;
  const sim::RunSettings& settings_;
  compiler::Workshop workshop_;
  std::map<Variation, fs::path> folders_;
};

}  // namespace

ExitStatus exec_program(const Command& command, ProgramRun run, const Console& console) {
  if (command.empty()) throw RequestError("there is no command; write `ascsim exec [OPTIONS] -- COMMAND`");
  sim::RunSettings& settings = run.settings;
  // A bad option is refused before the program starts.
  const sim::ResultOptions results = settings.result_options(settings.load_chip());
  settings.check_options();
  settings.l2_start();
  const std::string name = fs::path(command.front()).filename();
  if (settings.folder.empty()) settings.folder = fs::path("ascsim-out") / name;
  std::optional<sim::InterruptGuard> interrupt_guard;  // ends the process only once the workshop is cleared away
  compiler::Workshop workshop(console.err);
  fs::create_directory(settings.mailbox = workshop.file(".mailbox"));
  interrupt_guard.emplace(sim::notice_in(settings.mailbox));

  console.out.flush();
  const compiler::Ending ending =
      compiler::run_program(command, {.output_to_error = run.json, .variables = settings.to_environment()});
  sim::CheckResult check = sim::check_by_exit_status(ending.status, settings.timing_only);
  if (ending.signal != 0)
    check = {.status = sim::CheckStatus::Fail,
             .detail = fmt::format("the program was killed ({})", strsignal(ending.signal))};

  std::vector<sim::Posting> postings = sim::read_postings(settings.mailbox);
  const bool used_the_device = !postings.empty();
  if (!used_the_device) postings.emplace_back();
  ExitStatus status = std::ranges::max(postings, {}, &sim::Posting::status).status;
  if (status == ExitStatus::BadRequest) return status;  // the process has said why

  Reruns reruns(command, settings, console);
  sim::Json summaries = sim::Json::array();
  for (const sim::Posting& posting : postings) {
    const int process = static_cast<int>(summaries.size()) + 1;
    const fs::path own_folder = sim::folder_of_process(settings.folder, process);
    sim::Json summary = posting.has_results
                            ? sim::Json::parse(compiler::read_text(sim::posted_summary(settings.mailbox, process)))
                            : write_empty_results(name, settings, own_folder, was_stopped(ending));
    const fs::path folder = sim::folder_of_result(own_folder, summary);
    sim::CheckResult own_check = check;
    if (summary["launches"].empty() && !was_stopped(ending)) {
      // A failure is then the program's own, also under --timing-only, and a success proves nothing.
      own_check = {
          .status = ending.is_success() ? sim::CheckStatus::Skipped : sim::CheckStatus::Fail,
          .detail = used_the_device && !posting.has_results
                        ? "a process ended without running its exit handlers, so its launches were not recorded"
                        : "the command launched no kernel that `ascsim cc` built"};
      console.err << "ascsim: " << own_check.detail << '\n';
    }
    if (own_check.status == sim::CheckStatus::Fail) status = std::max(status, ExitStatus::KernelFault);

    // A process saw its own status at most; the verdict is that of the whole command, which may be a script around it.
    if (!sim::is_interrupted() || !sim::is_marked_as_interrupted(summary)) summary["check"] = to_json(own_check);
    sim::replace_summary(folder, summary, results);
    // A program without --chip takes the chip that its kernels were built for.
    if (settings.chip.empty()) settings.chip = summary["chip"];
    if ((run.what_if || settings.auto_sync) && !was_stopped(ending)) {
      answer_by_reruns(
          summary, settings.load_chip(), {run.what_if, settings.auto_sync},
          [&](const Variation& variation) { return reruns.summary_of(variation, process); }, console.err);
      sim::replace_summary(folder, summary, results);
    }
    if (!run.json) console.out << sim::format_summary(summary, {}, folder, results.file_names());
    summaries.push_back(std::move(summary));
  }
  if (run.json) console.out << sim::to_text(summaries.size() == 1 ? summaries.front() : summaries);
  return status;
}

ExitStatus compile_and_exec(const Command& compile_words, const Command& arguments, ProgramRun run,
                            const Console& console) {
  compiler::CompileOptions options = compiler::parse_compile_options(compile_words);
  if (options.sources.empty()) throw RequestError("there is no source file to run; see `ascsim run --help`");
  if (options.product != compiler::Product::Program || !options.output.empty()) {
    throw RequestError("`ascsim run` keeps its program in its cache; for -c, -shared or -o, use `ascsim cc`");
  }
  if (options.architectures.empty()) options.architectures = {run.settings.load_chip().architecture};
  options.flags.insert(options.flags.begin(), "-O1");  // a later -O of the user's wins

  const fs::path program = compiler::build_cached(options, options.sources.front().path.stem(), console.err);
  return exec_program(compiler::operator+({program}, arguments), std::move(run), console);
}

}  // namespace ascsim::cli
