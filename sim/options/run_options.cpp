#include "sim/options/run_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <sstream>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"
#include "models/chips/chip_catalog.hpp"
#include "models/memory/l2_cache.hpp"

namespace ascsim::sim {
namespace {

#define ASCSIM_OPTION(Type, member, words, ...) \
  Option{.name = #member, .field = &RunOptions::member, .help = words, __VA_ARGS__},
constexpr std::array kOptions = {ASCSIM_RUN_OPTIONS(ASCSIM_OPTION)};
#undef ASCSIM_OPTION

struct Assignment {
  const Option& option;
  std::string_view text;
  std::string_view spelling;

  void to(std::string& field) const { field = text; }
  void to(Words& field) const { field.emplace_back(text); }

  void to(bool& field) const {
    const std::string word = lower_case(text);
    field = word == "1" || word == "true" || word == "on" || word == "yes";
    if (!field && word != "0" && word != "false" && word != "off" && word != "no")
      throw RequestError(fmt::format("{} is '{}', but must be 1 or 0", spelling, text));
  }

  void to(Count& field) const {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < option.least || value > option.most) {
      throw RequestError(fmt::format("{} is '{}', but must be a whole number from {} to {}", spelling, text,
                                     option.least, option.most));
    }
    field = value;
  }
};

std::string spell(bool field) { return field ? "1" : "0"; }
std::string spell(const Count& field) { return field ? std::to_string(*field) : ""; }
std::string spell(const std::string& field) { return field; }
std::string spell(const Words& field) { return fmt::format("{}", fmt::join(field, ",")); }

}  // namespace

std::span<const Option> option_table() { return kOptions; }

std::string Option::flag() const {
  std::string text = fmt::format("--{}", name);
  std::ranges::replace(text, '_', '-');
  return text;
}

std::string Option::variable() const { return "ASCSIM_" + boost::to_upper_copy(std::string(name)); }

void Option::assign(RunOptions& options, std::string_view text, std::string_view spelling) const {
  std::visit([&](auto member) { Assignment{*this, text, spelling}.to(options.*member); }, field);
}

RunOptions RunOptions::from_environment(const Variables& variables) {
  RunOptions options;
  for (const Option& option : kOptions) {
    if (option.scope != Option::Scope::Process || !variables.contains(option.variable())) continue;
    std::istringstream items(variables.at(option.variable()));
    for (std::string item; std::getline(items, item, option.is_list() ? ',' : '\0');)
      option.assign(options, item, option.variable() + (option.is_switch() ? "" : " for " + option.flag()));
  }
  return options;
}

Words RunOptions::to_environment() const {
  // The program may change its working folder.
  RunOptions portable = *this;
  if (std::error_code ignored; std::filesystem::is_regular_file(chip, ignored))
    portable.chip = std::filesystem::absolute(chip);
  if (!out.empty()) portable.out = std::filesystem::absolute(out);

  Words variables;
  for (const Option& option : kOptions) {
    if (option.scope != Option::Scope::Process) continue;
    variables.push_back(option.variable() + "=" +
                        std::visit([&](auto member) { return spell(portable.*member); }, option.field));
  }
  return variables;
}

models::ChipSpec RunOptions::load_chip() const {
  models::ChipSpec spec = models::load_chip(chip.empty() ? "910b1" : chip);
  for (const std::string& setting : set) apply_setting(spec, setting);
  return spec;
}

models::L2Start RunOptions::l2_start() const {
  const std::string name = lower_case(l2);
  if (name == "cold") return models::L2Start::Cold;
  if (name.empty() || name == "warm") return models::L2Start::Warm;
  throw RequestError(fmt::format("--l2 is '{}', but must be warm or cold", l2));
}

RunOptions RunOptions::without_output() const { return with_output_of({.no_trace = true}); }

RunOptions RunOptions::with_output_of(const RunOptions& other) const {
  RunOptions mixed = *this;
  for (const Option& option : kOptions) {
    if (option.only_adds_output) std::visit([&](auto member) { mixed.*member = other.*member; }, option.field);
  }
  return mixed;
}

}  // namespace ascsim::sim
