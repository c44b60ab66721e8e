#include "sim/host/run_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <sstream>

#include "isa/errors.hpp"
#include "models/chip_catalog.hpp"
#include "models/host_threads.hpp"
#include "models/spelling.hpp"
#include "sim/host/trace_choice.hpp"

namespace ascsim::sim {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_on(const char* name) {
  const std::string value = models::lower_case(variable(name));
  if (value == "1" || value == "true" || value == "on" || value == "yes") return true;
  if (value.empty() || value == "0" || value == "false" || value == "off" || value == "no") return false;
  throw RequestError(fmt::format("{} is '{}', but must be 1 or 0", name, value));
}

std::vector<std::string> list_in(const char* name) {
  std::vector<std::string> items;
  std::istringstream list(variable(name));
  for (std::string item; std::getline(list, item, ',');) items.push_back(item);
  return items;
}

uint64_t parse_count(std::string_view option, const std::string& text, uint64_t least, uint64_t most) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return value;
  throw RequestError(fmt::format("{} is '{}', but must be a whole number from {} to {}", option, text, least, most));
}

}  // namespace

RunSettings RunSettings::from_environment() {
  return {.chip = variable("ASCSIM_CHIP"),
          .settings = list_in("ASCSIM_SET"),
          .folder = variable("ASCSIM_OUT"),
          .timing_only = is_on("ASCSIM_TIMING_ONLY"),
          .trace = !is_on("ASCSIM_NO_TRACE"),
          .trace_gzip = is_on("ASCSIM_TRACE_GZIP"),
          .trace_cores = variable("ASCSIM_TRACE_CORES"),
          .trace_window = variable("ASCSIM_TRACE_WINDOW"),
          .svg = is_on("ASCSIM_SVG"),
          .timeline = is_on("ASCSIM_TIMELINE"),
          .l2 = variable("ASCSIM_L2"),
          .checks = !is_on("ASCSIM_NO_CHECKS"),
          .warnings_as_errors = is_on("ASCSIM_WARNINGS_AS_ERRORS"),
          .silences = list_in("ASCSIM_SILENCE"),
          .jitter = variable("ASCSIM_JITTER"),
          .runaway_limit = variable("ASCSIM_RUNAWAY_LIMIT"),
          .threads = variable("ASCSIM_THREADS"),
          .auto_sync = is_on("ASCSIM_AUTO_SYNC"),
          .mailbox = variable("ASCSIM_MAILBOX")};
}

models::L2Start RunSettings::l2_start() const {
  const std::string name = models::lower_case(l2);
  if (name == "cold") return models::L2Start::Cold;
  if (name.empty() || name == "warm") return models::L2Start::Warm;
  throw RequestError(fmt::format("--l2 is '{}', but must be warm or cold", l2));
}

ResultOptions RunSettings::result_options(const models::ChipSpec& spec) const {
  if (!trace && (trace_gzip || (!svg && !timeline && !(trace_cores + trace_window).empty())))
    throw RequestError("--no-trace writes no trace, so the --trace-... options have no use; drop one of them");
  return {trace, trace_gzip, svg, timeline, choose_trace(trace_cores, trace_window, spec)};
}

CheckOptions RunSettings::check_options() const {
  CheckOptions options{.enabled = checks, .warnings_are_errors = warnings_as_errors, .replaces_flags = auto_sync};
  for (const std::string& silence : silences) options.silences.push_back(Silence::parse(silence));
  if (!threads.empty())
    options.host_threads = static_cast<int>(parse_count("--threads", threads, 1, models::kMostHostThreads));
  if (!jitter.empty()) options.jitter_seed = parse_count("--jitter", jitter, 0, UINT64_MAX);
  if (!runaway_limit.empty()) {
    options.runaway_limit =
        static_cast<int64_t>(parse_count("--runaway-limit", runaway_limit, 1000, 1'000'000'000'000'000));
  }
  return options;
}

models::ChipSpec RunSettings::load_chip() const {
  models::ChipSpec spec = models::load_chip(chip.empty() ? "910b1" : chip);
  for (const std::string& setting : settings) apply_setting(spec, setting);
  return spec;
}

std::vector<std::string> RunSettings::to_environment() const {
  // The program may change its working folder.
  std::error_code ignored;
  const std::string portable_chip =
      std::filesystem::is_regular_file(chip, ignored) ? std::filesystem::absolute(chip).string() : chip;
  return {"ASCSIM_CHIP=" + portable_chip,
          fmt::format("ASCSIM_SET={}", fmt::join(settings, ",")),
          "ASCSIM_OUT=" + std::filesystem::absolute(folder).string(),
          fmt::format("ASCSIM_TIMING_ONLY={:d}", timing_only),
          fmt::format("ASCSIM_NO_TRACE={:d}", !trace),
          fmt::format("ASCSIM_TRACE_GZIP={:d}", trace_gzip),
          "ASCSIM_TRACE_CORES=" + trace_cores,
          "ASCSIM_TRACE_WINDOW=" + trace_window,
          fmt::format("ASCSIM_SVG={:d}", svg),
          fmt::format("ASCSIM_TIMELINE={:d}", timeline),
          "ASCSIM_L2=" + l2,
          fmt::format("ASCSIM_NO_CHECKS={:d}", !checks),
          fmt::format("ASCSIM_WARNINGS_AS_ERRORS={:d}", warnings_as_errors),
          fmt::format("ASCSIM_SILENCE={}", fmt::join(silences, ",")),
          "ASCSIM_JITTER=" + jitter,
          "ASCSIM_RUNAWAY_LIMIT=" + runaway_limit,
          fmt::format("ASCSIM_AUTO_SYNC={:d}", auto_sync),
          "ASCSIM_THREADS=" + threads,
          "ASCSIM_MAILBOX=" + mailbox.string()};
}

}  // namespace ascsim::sim
