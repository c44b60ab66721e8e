#include <fmt/ranges.h>

#include <bit>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "ascsim/signature.hpp"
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

// Whole groups go by one word.
std::string spell_elements(isa::types::Set elements) {
  using namespace isa::types;
  if (elements == 0 || elements == kAny) return elements == 0 ? "none" : "any";
  std::vector<std::string_view> words;
  for (const auto& [group, word] :
       {std::pair(kIntegers | kInt64, "integers"), std::pair(kIntegers, "integers to 32 bits")}) {
    if ((elements & group) != group) continue;
    words.emplace_back(word);
    elements &= ~group;
  }
  for (; elements != 0; elements &= elements - 1)
    words.push_back(name_of(static_cast<isa::DType>(std::countr_zero(elements))));
  return fmt::format("{}", fmt::join(words, ", "));
}

TEST_CASE("the manual's table of element types is that of the signatures") {
  using Sets = std::pair<isa::types::Set, isa::types::Set>;
  std::map<std::string_view, Sets> of_all_forms;
  for (const isa::Definition* definition : isa::definitions()) {
    if (const isa::Signature* row = definition->signature) {
      of_all_forms[row->name].first |= row->elements.on_a2a3;
      of_all_forms[row->name].second |= row->elements.on_a5;
    }
  }
  std::map<Sets, std::vector<std::string_view>> alike;
  for (const auto& [name, elements] : of_all_forms) alike[elements].push_back(name);
  std::set<std::string> rows;
  for (const auto& [elements, names] : alike) {
    rows.insert(fmt::format("| `{}` | {} | {} |\n", fmt::join(names, "`, `"), spell_elements(elements.first),
                            spell_elements(elements.second)));
  }
  const std::string table = fmt::format("| Instructions | A2/A3 | A5 |\n|---|---|---|\n{}\n", fmt::join(rows, ""));
  std::ostringstream page;
  page << std::ifstream(source_folder() + "/docs/instructions.md").rdbuf();
  if (page.str().find(table) == std::string::npos) {
    std::cout << table;  // unwrapped, to be pasted
    FAIL("docs/instructions.md lacks the table above");
  }
}

}  // namespace
}  // namespace ascsim::test
