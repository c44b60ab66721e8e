#include "tools/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "kernels/option_rules.hpp"
#include "models/chip_catalog.hpp"
#include "models/spelling.hpp"
#include "sim/out_of_memory.hpp"
#include "tools/cli/calibration_commands.hpp"
#include "tools/cli/chip_listing.hpp"
#include "tools/cli/compare_command.hpp"
#include "tools/cli/pto_command.hpp"
#include "tools/cli/user_program.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/sweep/sweep.hpp"

namespace ascsim::cli {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  ascsim run fa --s1 1024 --preload 4
  ascsim run matmul --chip 950 --m 1024 --k 2048 --n 4096 --no-unit-flag
  ascsim run kernel.cpp main.cpp -DTILE=128 --chip 950 -- its-own-arguments
  ascsim run kernel.pto --in x=x.npy --arg rows=64 --save
  ascsim exec -- python3 test_kernel.py
  ascsim run fa --help
  ascsim chips 910b2

Open a run's report.html in a browser, and its trace.json in Perfetto or MindStudio Insight.
Exit status: 0 all is well, 1 the kernel is at fault, 2 the request is, 3 ascsim is.)";

struct RunArguments {
  ProgramRun common;
  std::string folder;
  std::vector<std::string> inputs;
  bool save = false;
};

void add_run_options(CLI::App& command, RunArguments& arguments, bool has_tensors) {
  sim::RunSettings& settings = arguments.common.settings;
  std::vector<CLI::Option*> added = {
      command
          .add_option("--chip", settings.chip,
                      "A chip of `ascsim chips` (910b1 by default), a SoC name, or a JSON file")
          ->type_name("CHIP"),
      command.add_option("--set", settings.settings, "Change one figure of the chip")
          ->type_name("KEY=VALUE")
          ->take_all(),
      command.add_option("--l2", settings.l2, "What L2 holds at the start: warm (the default) or cold")
          ->type_name("STATE"),
      command.add_option("--out", arguments.folder, "Folder for the results; by default ascsim-out/<case>")
          ->type_name("DIR"),
      command.add_flag("--timing-only", settings.timing_only, "Skip the values; the cycles are the same"),
      command.add_flag_callback(
          "--no-trace", [&settings] { settings.trace = false; }, "Write no trace and no report"),
      command.add_option("--trace-cores", settings.trace_cores, "The AI cores to trace: all, or such as 0,2-3")
          ->type_name("LIST"),
      command.add_option("--trace-window", settings.trace_window, "The microseconds to trace")->type_name("FROM:TO"),
      command.add_flag("--trace-gzip", settings.trace_gzip, "Write trace.json.gz in place of trace.json"),
      command.add_flag("--timeline", settings.timeline, "Draw the first traced core's pipes in the terminal"),
      command.add_flag("--svg", settings.svg, "Draw them as DIR/pipeline.svg, coloured by stage"),
      command.add_flag("--auto-sync", settings.auto_sync,
                       "Replace the kernel's flags by those that the data needs, and time both"),
      command
          .add_option("--threads", settings.threads,
                      "Host threads for the values; by default one a processor, up to 16")
          ->type_name("N"),
      command.add_flag("--what-if", arguments.common.what_if, "Rerun with each resource doubled, and rank the gains"),
      command.add_flag_callback(
          "--no-checks", [&settings] { settings.checks = false; }, "Look only for hangs and bad operands"),
      command.add_option("--silence", settings.silences, "Drop findings: KIND, KIND:LINE or KIND:FILE:LINE")
          ->type_name("WHICH")
          ->take_all(),
      command.add_flag("--warnings-as-errors", settings.warnings_as_errors, "Let a warning fail the run"),
      command.add_option("--jitter", settings.jitter, "Delay the pipes at random, to show a race as wrong values")
          ->type_name("SEED"),
      command.add_option("--runaway-limit", settings.runaway_limit, "Calls without progress before a loop is stopped")
          ->type_name("N")
          ->default_str(std::to_string(models::kDefaultRunawayLimit)),
      command.add_flag("--json", arguments.common.json, "Print the summary as JSON, and nothing else")};
  if (has_tensors) {
    added.push_back(command.add_option("--in", arguments.inputs, "Read an input from a .npy or raw .bin file")
                        ->type_name("NAME=FILE")
                        ->take_all());
    added.push_back(command.add_flag("--save", arguments.save, "Write the inputs and outputs as DIR/NAME.npy"));
  }
  for (CLI::Option* option : added) option->group("Options of every run")->allow_extra_args(false);
}

// Returns false if the words only asked for help or the version, which has then been printed.
bool parse(CLI::App& app, std::vector<std::string> words, const Console& console) {
  try {
    std::ranges::reverse(words);
    app.parse(words);
    return true;
  } catch (const CLI::Success& success) {
    app.exit(success, console.out, console.err);
    return false;
  } catch (const CLI::ParseError& error) {
    throw RequestError(fmt::format("{}; see --help", error.what()));
  }
}

// Integers are parsed here, as CLI11 would read 010 as octal.
void add_kernel_option(CLI::App& command, const kernels::Option& option) {
  const auto add = [&]<typename Value>(Value* value) {
    if constexpr (std::is_same_v<Value, bool>) {
      command.add_flag(option.name, *value, option.help);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      const auto not_empty = [](const std::string& text) { return text.empty() ? "the value is empty" : ""; };
      CLI::Option* added =
          command.add_option(option.name, *value, option.help)->capture_default_str()->check(not_empty);
      for (const std::string& other : option.excludes) added->excludes(other);
    } else {
      const auto parse = [value, name = option.name](const std::string& text) {
        *value = kernels::parse_integer(name, text);
      };
      CLI::Option* added = command.add_option_function<std::string>(option.name, parse, option.help)->type_name("N");
      if constexpr (std::is_same_v<Value, int64_t>) added->default_str(std::to_string(*value));
    }
  };
  std::visit(add, option.value);
}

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
  fit->add_option("--leave-out", request.leave_out, "Fit afresh without this family, and show its error")
      ->type_name("NAME");
  fit->add_flag("--afresh", request.afresh, "Start from the middle of each figure's range");
  return {validate, fit};
}

// Names the first word that no command took, and what may have been meant.
void reject_leftovers(CLI::App& command, const std::string& path) {
  if (const std::vector<std::string> words = command.remaining(); !words.empty()) {
    const std::string word = words.front().substr(0, words.front().find('='));
    const bool is_option = word.starts_with('-');
    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : is_option ? option->get_lnames() : std::vector<std::string>{})
        known.push_back("--" + name);
    }
    const auto subcommands = command.get_subcommands([](const CLI::App*) { return true; });
    if (is_option && !subcommands.empty()) {
      throw RequestError(fmt::format(
          "`{}` has no option '{}'; options follow the kernel, as in `ascsim run fa --chip 950`", path, word));
    }
    for (const CLI::App* subcommand : subcommands) known.push_back(subcommand->get_name());
    if (known.empty()) throw RequestError(fmt::format("`{}` does not expect '{}'; see `{} --help`", path, word, path));
    throw RequestError(fmt::format("`{}` has no {} '{}'; the nearest is '{}' (see `{} --help`)", path,
                                   is_option          ? "option"
                                   : path == "ascsim" ? "command"
                                                      : "built-in kernel",
                                   word, models::nearest_name(word, known), path));
  }
  for (CLI::App* chosen : command.get_subcommands()) reject_leftovers(*chosen, path + " " + chosen->get_name());
}

RunOptions options_of(const RunArguments& arguments) {
  const sim::RunSettings& settings = arguments.common.settings;
  const models::ChipSpec chip = settings.load_chip();
  return {.chip = chip,
          .checks = settings.check_options(),
          .l2 = settings.l2_start(),
          .inputs = arguments.inputs,
          .folder = arguments.folder,
          .timing_only = settings.timing_only,
          .results = settings.result_options(chip),
          .what_if = arguments.common.what_if,
          .save = arguments.save,
          .json = arguments.common.json};
}

ExitStatus run_kernel(const kernels::Builtin& kernel, const RunArguments& arguments, const Console& console) {
  const RunOptions options = options_of(arguments);
  return run_workloads(kernel.name, kernel.plan(options.chip), options, console);
}

ExitStatus run_pto_text(std::span<const std::string> words, const Console& console) {
  const std::string path = "ascsim run FILE.pto";
  CLI::App app("Interpret a kernel in .pto text. A pointer without a file gets seeded data", path);
  app.allow_extras()->option_defaults()->take_last();
  PtoRequest request;
  add_kernel_option(app, {"--blocks", "Blocks to launch", &request.blocks});
  add_kernel_option(app, {"--function", "The kernel, if the file has several", &request.function});
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* form, const char* help) {
    app.add_option(name, list, help)->type_name(form)->take_all()->allow_extra_args(false);
  };
  add_list("--arg", request.scalars, "NAME=VALUE", "Give a scalar argument");
  add_list("--expect", request.expected, "NAME=FILE", "Compare a pointer's data after the run with a file");
  add_kernel_option(app, {"--tolerance", "For --expect, as a share of 1 + |expected|; by default by element type",
                          &request.tolerance});
  RunArguments arguments;
  add_run_options(app, arguments, true);

  std::vector<std::string> options;
  for (const std::string& word : words) {
    const CLI::Option* before =
        options.empty() || !options.back().starts_with("--") ? nullptr : app.get_option_no_throw(options.back());
    const bool is_value = before != nullptr && before->get_expected_min() > 0;
    (is_value || word.starts_with('-') ? options : request.files).push_back(word);
  }
  if (!parse(app, options, console)) return ExitStatus::Success;
  reject_leftovers(app, path);
  request.chip = arguments.common.settings.chip;
  const auto options_for = [&](const std::string& chip) {
    arguments.common.settings.chip = chip;
    return options_of(arguments);
  };
  return run_pto(request, options_for, console);
}

// What is neither an option of the run nor after "--" is for the compiler, or for `exec` starts the command.
ExitStatus run_program(bool compiles, std::span<const std::string> words, const Console& console) {
  const std::string path = compiles ? "ascsim run FILE.cpp" : "ascsim exec";
  CLI::App app(
      compiles ? "Compile the files (cached) and run their main(). Flags are those of `ascsim cc`; arguments follow --"
               : "Run the COMMAND after --: a program that `ascsim cc` built, or one that loads such a library",
      path);
  app.allow_extras()->option_defaults()->take_last();
  RunArguments arguments;
  add_run_options(app, arguments, false);

  compiler::Command own, compile_words;
  auto word = words.begin();
  for (; word != words.end() && *word != "--" && (compiles || word->starts_with('-')); ++word) {
    const std::string name = word->substr(0, word->find('='));
    if (name == "--in" || name == "--save")
      throw RequestError(name + " is for the built-in kernels; a program reads and writes its own data");
    const bool is_vendor_flag = name.starts_with("--cce-") || name == "--npu-arch" || name == "--std";
    const bool is_own = !compiles || name == "-h" || (name.starts_with("--") && !is_vendor_flag);
    (is_own ? own : compile_words).push_back(*word);
    const CLI::Option* option = is_own ? app.get_option_no_throw(name) : nullptr;
    if (option != nullptr && option->get_expected_min() > 0 && name == *word && word + 1 != words.end())
      own.push_back(*++word);
  }
  const compiler::Command rest(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  if (!parse(app, own, console)) return ExitStatus::Success;
  reject_leftovers(app, path);
  arguments.common.settings.folder = arguments.folder;
  return compiles ? compile_and_exec(compile_words, rest, arguments.common, console)
                  : exec_program(rest, arguments.common, console);
}

bool is_pto(const std::string& word) { return models::lower_case(word).ends_with(".pto"); }

bool names_a_source(std::span<const std::string> words) {
  const auto is_first = [&](const auto& kernel) { return kernel->name == words.front(); };
  if (words.empty() || std::ranges::any_of(kernels::make_builtins(), is_first)) return false;
  return std::ranges::any_of(words,
                             [](const std::string& word) { return compiler::is_source_name(word) || is_pto(word); });
}

ExitStatus dispatch(const std::vector<std::string>& words, const Console& console) {
  if (!words.empty()) {
    const auto rest = std::span(words).subspan(1);
    if (words.front() == "run" && names_a_source(rest) &&
        std::any_of(rest.begin(), std::ranges::find(rest, "--"), is_pto))
      return run_pto_text(rest, console);
    if (words.front() == "exec" || (words.front() == "run" && names_a_source(rest)))
      return run_program(words.front() == "run", rest, console);
    if (words.front() == "sweep") return sweep::run_sweep(rest, console.out, console.err, console.shows_progress);
    if (words.front() == "compare") return run_compare(rest, console);
    if (words.front() == "cc") {
      compiler::run_driver({rest.begin(), rest.end()}, console.out, console.err);
      return ExitStatus::Success;
    }
  }

  CLI::App app("ascsim runs Ascend PTO kernels on a simulated chip: values, synchronisation and time.", "ascsim");
  app.footer(std::string(kExamples))->allow_extras()->require_subcommand(0, 1);
  app.option_defaults()->take_last();
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);

  RunArguments arguments;
  CLI::App* run = app.add_subcommand("run", "Run a built-in kernel, FILE.pto, or FILE.cpp... [-D...] [-I...] [-- ARGS]")
                      ->require_subcommand(0, 1);
  app.add_subcommand("sweep", "Run a kernel for every combination of option lists, and rank the points");
  app.add_subcommand("cc", "Compile kernels, with bisheng's flags");
  app.add_subcommand("exec", "Run a program that `ascsim cc` built, or one that loads such a library");
  app.add_subcommand("compare", "Show what differs between two runs, or a run and a board's profile");
  const auto builtins = kernels::make_builtins();
  for (const auto& kernel : builtins) {
    CLI::App* command =
        run->add_subcommand(kernel->name, kernel->description)->footer("Examples:\n" + kernel->examples);
    for (const kernels::Option& option : kernel->options) add_kernel_option(*command, option);
    add_run_options(*command, arguments, true);
  }

  std::string chip_name;
  bool as_json = false;
  CLI::App* chips = app.add_subcommand("chips", "List the chips, or show one chip's figures")->footer("");
  CLI::Option* named = chips->add_option("NAME", chip_name, "A chip, a vendor's SoC name, or a JSON file");
  chips->add_flag("--json", as_json, "Print the chip as a file to edit")->needs(named);

  CalibrationRequest calibration;
  const auto [validate, fit] = add_calibration_commands(app, calibration);

  if (!parse(app, words, console)) return ExitStatus::Success;
  reject_leftovers(app, "ascsim");
  if (validate->parsed()) return run_validation(calibration, console);
  if (fit->parsed()) return run_fit(calibration, console);

  if (chips->parsed()) {
    console.out << (chip_name.empty() ? list_chips()
                    : as_json         ? chip_to_json(models::load_chip(chip_name)) + "\n"
                                      : list_figures(models::load_chip(chip_name)));
    return ExitStatus::Success;
  }
  for (const auto& kernel : builtins) {
    if (run->got_subcommand(kernel->name)) return run_kernel(*kernel, arguments, console);
  }
  console.err << app.help();
  return ExitStatus::BadRequest;
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& arguments, const Console& console) {
  try {
    const ExitStatus status = dispatch(arguments, console);
    if (!console.out.flush()) throw RequestError("cannot write to standard output");
    return status;
  } catch (const RequestError& error) {
    console.err << "ascsim: " << error.what() << '\n';
    return ExitStatus::BadRequest;
  } catch (const std::bad_alloc&) {
    console.err << sim::kOutOfMemory;
    return ExitStatus::BadRequest;
  } catch (const std::exception& error) {
    console.err << "ascsim: internal error, please report it: " << error.what() << '\n';
    return ExitStatus::InternalFault;
  }
}

}  // namespace ascsim::cli
