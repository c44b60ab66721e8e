#include "tools/run/request_words.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"
#include "kernels/builtin.hpp"
#include "kernels/option_rules.hpp"
#include "tools/compiler/compile_options.hpp"
#include "tools/run/parsing.hpp"

namespace ascsim::runner {
namespace {

using sim::Request;
using sim::Words;
using Span = std::span<const std::string>;

void add_run_options(CLI::App& command, sim::RunOptions& options, bool has_tensors) {
  for (const sim::Option& option : sim::option_table()) {
    // A program is told why it cannot have these, so they are only hidden from its help.
    const bool is_shown = has_tensors || option.scope != sim::Option::Scope::Tensors;
    add_run_option(command, option, options)->group(is_shown ? "Options of every run" : "");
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

bool takes_a_value(const CLI::App& app, const std::string& word) {
  const CLI::Option* option = word.starts_with("--") ? app.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_expected_min() > 0;
}

std::optional<Request> parse_builtin(Span words, std::ostream& out) {
  CLI::App app("Run a built-in kernel, FILE.pto, or FILE.cpp... [-D...] [-I...] [-- ARGS]", "ascsim run");
  app.allow_extras()->require_subcommand(0, 1)->option_defaults()->take_last();
  sim::RunOptions options;
  const auto builtins = kernels::make_builtins();
  for (const auto& kernel : builtins) {
    CLI::App* command = app.add_subcommand(kernel->name, kernel->description)->footer("Examples:\n" + kernel->examples);
    if (std::ranges::count(words, kernel->name) == 0) continue;
    for (const kernels::Option& option : kernel->options) add_kernel_option(*command, option);
    add_run_options(*command, options, true);
  }
  if (!parse(app, words, out)) return std::nullopt;
  reject_leftovers(app, app.get_name());
  for (const auto& kernel : builtins) {
    if (app.got_subcommand(kernel->name)) return Request{sim::BuiltinKernel{kernel->name, kernel->settings()}, options};
  }
  throw RequestError("`ascsim run` needs a kernel or a file, as in `ascsim run fa`; see `ascsim run --help`");
}

std::optional<Request> parse_text(Span words, std::ostream& out) {
  CLI::App app("Interpret a kernel in .pto text. A pointer without a file gets seeded data", "ascsim run FILE.pto");
  app.allow_extras()->option_defaults()->take_last();
  sim::TextKernel kernel;
  add_kernel_option(app, {"--blocks", "Blocks to launch", &kernel.blocks});
  add_kernel_option(app, {"--function", "The kernel, if the file has several", &kernel.function});
  const auto add_list = [&](const char* name, Words& list, const char* form, const char* help) {
    app.add_option(name, list, help)->type_name(form)->take_all()->allow_extra_args(false);
  };
  add_list("--arg", kernel.scalars, "NAME=VALUE", "Give a scalar argument");
  add_list("--expect", kernel.expected, "NAME=FILE", "Compare a pointer's data after the run with a file");
  add_kernel_option(
      app, {"--tolerance", "For --expect, as a share of 1 + |expected|; by default it follows the type and the data",
            &kernel.tolerance});
  sim::RunOptions options;
  add_run_options(app, options, true);

  Words own, files;
  for (const std::string& word : words)
    ((!own.empty() && takes_a_value(app, own.back())) || word.starts_with('-') ? own : files).push_back(word);
  if (!parse(app, own, out)) return std::nullopt;
  reject_leftovers(app, app.get_name());
  if (files.size() != 1) {
    throw RequestError(
        fmt::format("`ascsim run` takes one .pto file and no other file, but was given {}", files.size()));
  }
  kernel.file = files.front();
  return Request{kernel, options};
}

// What is neither an option of the run nor after "--" is for the compiler, or for `exec` starts the command.
std::optional<Request> parse_program(bool compiles, Span words, std::ostream& out) {
  CLI::App app(
      compiles ? "Compile the files (cached) and run their main(). Flags are those of `ascsim cc`; arguments follow --"
               : "Run the COMMAND after --: a program that `ascsim cc` built, or one that loads such a library",
      compiles ? "ascsim run FILE.cpp" : "ascsim exec");
  app.allow_extras()->option_defaults()->take_last();
  sim::RunOptions options;
  add_run_options(app, options, false);

  Words own, compile_words;
  auto word = words.begin();
  for (; word != words.end() && *word != "--" && (compiles || word->starts_with('-')); ++word) {
    const std::string name = word->substr(0, word->find('='));
    const bool is_vendor_flag = name.starts_with("--cce-") || name == "--npu-arch" || name == "--std";
    const bool is_own = !compiles || name == "-h" || (name.starts_with("--") && !is_vendor_flag);
    (is_own ? own : compile_words).push_back(*word);
    if (is_own && takes_a_value(app, *word) && word + 1 != words.end()) own.push_back(*++word);
  }
  const Words rest(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  if (!parse(app, own, out)) return std::nullopt;
  reject_leftovers(app, app.get_name());
  if (compiles) return Request{sim::Sources{compile_words, rest}, options};
  return Request{sim::Program{rest}, options};
}

Request without_help(std::optional<Request> (*parse_words)(Span, std::ostream&), Span words) {
  std::ostringstream help;
  if (std::optional<Request> request = parse_words(words, help)) return std::move(*request);
  throw RequestError("--help names no run");
}

bool is_pto(const std::string& word) { return lower_case(word).ends_with(".pto"); }

bool names_a_source(Span words) {
  const auto is_first = [&](const auto& kernel) { return kernel->name == words.front(); };
  if (words.empty() || std::ranges::any_of(kernels::make_builtins(), is_first)) return false;
  return std::ranges::any_of(words,
                             [](const std::string& word) { return compiler::is_source_name(word) || is_pto(word); });
}

}  // namespace

std::optional<Request> parse_run(Span words, std::ostream& out) {
  if (!names_a_source(words)) return parse_builtin(words, out);
  return std::any_of(words.begin(), std::ranges::find(words, "--"), is_pto) ? parse_text(words, out)
                                                                            : parse_program(true, words, out);
}

std::optional<Request> parse_exec(Span words, std::ostream& out) { return parse_program(false, words, out); }

Request parse_run(Span words) { return without_help(parse_run, words); }
Request parse_exec(Span words) { return without_help(parse_exec, words); }

}  // namespace ascsim::runner
