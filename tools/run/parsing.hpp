// What the commands' parsers share. Everything here throws RequestError.
#pragma once

#include <CLI/CLI.hpp>
#include <ostream>
#include <span>

#include "sim/options/run_options.hpp"

namespace ascsim::runner {

// Returns false if the words only asked for help or the version, which has then been printed.
bool parse(CLI::App& app, std::span<const std::string> words, std::ostream& out);

// Names the first word that no command took, and what may have been meant. `path` is the command as it is typed.
void reject_leftovers(CLI::App& command, const std::string& path);

// Offers one row of the table of options.
CLI::Option* add_run_option(CLI::App& command, const sim::Option& option, sim::RunOptions& options);

}  // namespace ascsim::runner
