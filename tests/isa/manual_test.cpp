#include <fstream>
#include <set>
#include <sstream>

#include "isa/machine/definition.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("the manual lists exactly the instructions that are defined") {
  // The first cell of each row of the table of instructions that reach a pipe.
  std::set<std::string> listed;
  std::ifstream page(source_folder() + "/docs/instructions.md");
  bool is_in_table = false;
  for (std::string line; std::getline(page, line);) {
    is_in_table = line.starts_with("| Instructions | Pipe |") || (is_in_table && line.starts_with('|'));
    std::istringstream cell(is_in_table ? line.substr(0, line.find('|', 1)) : "");
    for (std::string before, name; std::getline(cell, before, '`') && std::getline(cell, name, '`');)
      listed.insert(name);
  }

  std::set<std::string> defined;
  for (const isa::Definition* definition : isa::definitions()) defined.emplace(definition->name);
  defined.erase("");
  defined.erase("scalar code");  // no instruction: it gives a line to a loop of .pto text that issues nothing
  REQUIRE(defined.size() > 100);
  for (const std::string& name : defined) {
    CAPTURE(name);
    CHECK(listed.erase(name) == 1);
  }
  CHECK(listed == std::set<std::string>{});
}

}  // namespace
}  // namespace ascsim::test
