#include "tools/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "models/chips/chip_catalog.hpp"
#include "sim/run/interruption.hpp"
#include "sim/run/result.hpp"
#include "tools/cli/calibration_commands.hpp"
#include "tools/cli/chip_listing.hpp"
#include "tools/cli/compare_command.hpp"
#include "tools/cli/gdb_command.hpp"
#include "tools/cli/run_command.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/compiler/toolkit.hpp"
#include "tools/run/parsing.hpp"
#include "tools/run/request_words.hpp"
#include "tools/run/worker.hpp"
#include "tools/sweep/sweep.hpp"

namespace ascsim::cli {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  ascsim run fa --s1 1024 --preload 4
  ascsim run matmul --chip 950 --m 1024 --k 2048 --n 4096 --no-unit-flag
  ascsim run add.asc
  ascsim run kernel.cpp main.cpp -DTILE=128 --chip 950 -- its-own-arguments
  ascsim run kernel.pto --in x=x.npy --arg rows=64 --save
  ascsim exec -- python3 test_kernel.py
  ascsim run fa --help
  ascsim chips 910b2

Open a run's report.html in a browser, and its trace.json in Perfetto or MindStudio Insight.
Exit status: 0 all is well, 1 the kernel is at fault, 2 the request is, 3 ascsim is.)";

std::pair<CLI::App*, CLI::App*> add_calibration_commands(CLI::App& app, CalibrationRequest& request) {
  CLI::App* validate = app.add_subcommand("validate", "Compare simulated times with those of boards")
                           ->footer("Exit status: 1 if a family's error passes its bound.");
  CLI::App* fit = app.add_subcommand("fit", "Fit a chip's free figures to measurements")
                      ->footer("Example:\n  ascsim fit board.csv --chip 910b3 --out my-board.json");
  for (CLI::App* command : {validate, fit}) {
    command->add_option("FILE", request.table, "A CSV of your own measurements, in place of the published ones");
  }
  validate->add_option("--chip", request.chip, "Only this chip's rows, and those that name none")->type_name("CHIP");
  validate->add_option("--family", request.family, "Only this family's rows")->type_name("NAME");
  validate->add_option("--plot", request.output, "Draw simulated against measured time")->type_name("FILE.svg");
  validate->add_flag("--json", request.json, "Print the result as JSON, and nothing else");
  fit->add_option("--chip", request.chip, "The chip to start from; 910b1 by default")->type_name("CHIP");
  fit->add_option("--out", request.output, "Write the fitted chip")->type_name("FILE.json");
  fit->add_option("--leave-out", request.leave_out, "Fit without this family, and show its error")->type_name("NAME");
  fit->add_flag("--afresh", request.afresh, "Start from the middle of each figure's range");
  fit->add_flag("--leave-out-each", request.leaves_out_each, "Leave out each family of whole kernels in turn");
  return {validate, fit};
}

ExitStatus dispatch(const std::vector<std::string>& words, const Console& console) {
  if (!words.empty()) {
    const std::string& command = words.front();
    const auto rest = std::span(words).subspan(1);
    if (command == "run" || command == "exec") {
      const auto request =
          command == "run" ? runner::parse_run(rest, console.out) : runner::parse_exec(rest, console.out);
      return request ? run_and_print(*request, console) : ExitStatus::Success;
    }
    if (command == "sweep") return sweep::run_sweep(rest, console.out, console.err, console.shows_progress);
    if (command == "compare") return run_compare(rest, console);
    if (command == "gdb") become_gdb(rest);
    if (command == "cc") {
      compiler::run_driver({rest.begin(), rest.end()}, console.out, console.err);
      return ExitStatus::Success;
    }
    if (command == runner::kWorkerCommand && rest.size() == 2) {
      runner::serve_request(rest[0], rest[1]);
      return ExitStatus::Success;
    }
  }
  CLI::App app("ascsim runs Ascend C and PTO kernels on a simulated chip: values, synchronisation and time.", "ascsim");
  app.footer(std::string(kExamples))->allow_extras()->require_subcommand(0, 1);
  app.option_defaults()->take_last();
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);

  app.add_subcommand("run", "Run a built-in kernel, FILE.pto, or FILE.asc or FILE.cpp... [-D...] [-I...] [-- ARGS]");
  app.add_subcommand("sweep", "Run a kernel for every combination of option lists, and rank the points");
  app.add_subcommand("cc", "Compile kernels, with bisheng's flags");
  app.add_subcommand("gdb", "Start gdb on a program that `ascsim cc -g -O0` built, so that tiles and tensors print");
  app.add_subcommand("exec", "Run a build script, a program or a test suite, with ascsim in the place of CANN");
  CLI::App* env = app.add_subcommand("env", "Print the variables that put ascsim in the place of CANN")
                      ->footer("Example:\n  eval \"$(ascsim env)\" && cmake -B build && cmake --build build");
  app.add_subcommand("compare", "Show what differs between two runs, or a run and a board's profile");

  std::string chip_name;
  bool as_json = false;
  CLI::App* chips = app.add_subcommand("chips", "List the chips, or show one chip's figures")->footer("");
  CLI::Option* named = chips->add_option("NAME", chip_name, "A chip, a vendor's SoC name, or a JSON file");
  chips->add_flag("--json", as_json, "Print the chip as a file to edit")->needs(named);

  CalibrationRequest calibration;
  const auto [validate, fit] = add_calibration_commands(app, calibration);

  if (!runner::parse(app, words, console.out)) return ExitStatus::Success;
  runner::reject_leftovers(app, "ascsim");
  if (validate->parsed()) return run_validation(calibration, console);
  if (fit->parsed()) return run_fit(calibration, console);

  if (env->parsed()) {
    console.out << compiler::toolkit_script();
    return ExitStatus::Success;
  }
  if (chips->parsed()) {
    console.out << (chip_name.empty() ? list_chips()
                    : as_json         ? chip_to_json(models::load_chip(chip_name)) + "\n"
                                      : list_figures(models::load_chip(chip_name)));
    return ExitStatus::Success;
  }
  console.err << app.help();
  return ExitStatus::BadRequest;
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& arguments, const Console& console) {
  ExitStatus status = ExitStatus::Success;
  try {
    status = dispatch(arguments, console);
    if (!console.out.flush()) throw RequestError("cannot write to standard output");
  } catch (const std::exception& error) {
    const sim::Failure failure = sim::Failure::of(error);
    console.err << "ascsim: " << failure.message << '\n';
    status = failure.status;
  }
  if (sim::is_interrupted()) sim::end_by_interrupt();
  return status;
}

}  // namespace ascsim::cli
