#include "sim/host/run_settings.hpp"

#include <fmt/format.h>

#include <sstream>

#include "isa/errors.hpp"
#include "models/chip_catalog.hpp"
#include "models/spelling.hpp"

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

}  // namespace

RunSettings RunSettings::from_environment() {
  RunSettings run{.chip = variable("ASCSIM_CHIP"),
                  .folder = variable("ASCSIM_OUT"),
                  .timing_only = is_on("ASCSIM_TIMING_ONLY"),
                  .trace = !is_on("ASCSIM_NO_TRACE"),
                  .mailbox = variable("ASCSIM_MAILBOX")};
  std::istringstream list(variable("ASCSIM_SET"));
  for (std::string setting; std::getline(list, setting, ',');) run.settings.push_back(setting);
  return run;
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
          "ASCSIM_MAILBOX=" + mailbox.string()};
}

}  // namespace ascsim::sim
