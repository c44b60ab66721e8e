#include "sim/options/run_options.hpp"

#include "sim/journal/archive.hpp"
#include "sim/run/request.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

using sim::Option;
using sim::RunOptions;

bool agree(const RunOptions& a, const RunOptions& b, const Option& option) {
  return std::visit([&](auto member) { return a.*member == b.*member; }, option.field);
}

TEST_CASE("each option reaches a program by its variable, and a worker by its request") {
  RunOptions given;
  for (const Option& option : sim::option_table()) {
    const bool is_count = std::holds_alternative<sim::Count RunOptions::*>(option.field);
    const std::string value = option.is_switch() ? "on" : is_count ? std::to_string(option.most) : "/a b=c";
    option.assign(given, value, option.flag());
    option.assign(given, value, option.flag());
    REQUIRE_FALSE(agree(given, {}, option));
  }
  sim::Variables variables;
  for (const std::string& variable : given.to_environment())
    variables[variable.substr(0, variable.find('='))] = variable.substr(variable.find('=') + 1);
  const RunOptions inherited = RunOptions::from_environment(variables);
  const RunOptions sent = sim::unpack<sim::Request>(sim::pack(sim::Request{.options = given})).options;

  for (const Option& option : sim::option_table()) {
    INFO(option.flag());
    CHECK(agree(inherited, option.scope == Option::Scope::Process ? given : RunOptions{}, option));
    CHECK(agree(sent, given, option));
  }
}

TEST_CASE("a bad variable is refused by its own name") {
  const auto [name, value] =
      GENERATE(table<const char*, const char*>({{"ASCSIM_SVG", "maybe"}, {"ASCSIM_THREADS", "0"}}));
  CHECK_THROWS_WITH(RunOptions::from_environment({{name, value}}),
                    Mentions(name) && Mentions(std::string(" is '") + value + "'"));
}

TEST_CASE("the manual names every option") {
  std::ostringstream page;
  page << std::ifstream(source_folder() + "/docs/running.md").rdbuf();
  for (const Option& option : sim::option_table()) CHECK_THAT(page.str(), Mentions("`" + option.flag()));
}

}  // namespace
}  // namespace ascsim::test
