#include "tools/run/parsing.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"

namespace ascsim::runner {

bool parse(CLI::App& app, std::span<const std::string> words, std::ostream& out) {
  try {
    app.parse(sim::Words(words.rbegin(), words.rend()));
    return true;
  } catch (const CLI::Success& success) {
    app.exit(success, out);
    return false;
  } catch (const CLI::ArgumentMismatch& error) {
    throw RequestError(fmt::format("an option needs a value ({}); see `{} --help`", error.what(), app.get_name()));
  } catch (const CLI::ParseError& error) {
    throw RequestError(fmt::format("{}; see `{} --help`", error.what(), app.get_name()));
  }
}

void reject_leftovers(CLI::App& command, const std::string& path) {
  const auto refuse = [](const std::string& message) { throw RequestError(message, RequestError::Kind::UnknownName); };
  if (const sim::Words words = command.remaining(); !words.empty()) {
    const std::string word = words.front().substr(0, words.front().find('='));
    const bool is_option = word.starts_with('-');
    sim::Words known;
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : is_option ? option->get_lnames() : sim::Words{}) known.push_back("--" + name);
    }
    const auto subcommands = command.get_subcommands([](const CLI::App*) { return true; });
    if (is_option && !subcommands.empty())
      refuse(fmt::format("`{}` has no option '{}'; options follow the kernel, as in `ascsim run fa --chip 950`", path,
                         word));
    for (const CLI::App* subcommand : subcommands) known.push_back(subcommand->get_name());
    if (known.empty()) refuse(fmt::format("`{}` does not expect '{}'; see `{} --help`", path, word, path));
    refuse(fmt::format("`{}` has no {} '{}'; the nearest is '{}' (see `{} --help`)", path,
                       is_option          ? "option"
                       : path == "ascsim" ? "command"
                                          : "built-in kernel",
                       word, nearest_name(word, known), path));
  }
  for (CLI::App* chosen : command.get_subcommands()) reject_leftovers(*chosen, path + " " + chosen->get_name());
}

CLI::Option* add_run_option(CLI::App& command, const sim::Option& option, sim::RunOptions& options) {
  const std::string flag = option.flag(), help(option.help);
  if (option.is_switch()) return command.add_flag(flag, options.*std::get<bool sim::RunOptions::*>(option.field), help);
  const auto assign = [&option, &options](const sim::Words& values) {
    for (const std::string& value : values) option.assign(options, value, option.flag());
  };
  return command.add_option_function<sim::Words>(flag, assign, help)
      ->type_name(std::string(option.value_name))
      ->expected(1)
      ->take_all()
      ->allow_extra_args(false);
}

}  // namespace ascsim::runner
