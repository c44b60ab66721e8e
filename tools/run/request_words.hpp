// The words of a command line, as a request. Both throw RequestError.
#pragma once

#include <optional>
#include <ostream>
#include <span>

#include "sim/run/request.hpp"

namespace ascsim::runner {

// Of the words after `ascsim run`, and after `ascsim exec`. Nothing if they ask for help, which goes to `out`.
std::optional<sim::Request> parse_run(std::span<const std::string> words, std::ostream& out);
std::optional<sim::Request> parse_exec(std::span<const std::string> words, std::ostream& out);

// For words that must name a run, such as those of a sweep's point.
sim::Request parse_run(std::span<const std::string> words);
sim::Request parse_exec(std::span<const std::string> words);

}  // namespace ascsim::runner
