// From an address of code to source lines, by the debugging information that the compiler driver asks for.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "sim/checks/finding.hpp"

namespace ascsim::sim {

class DebugLines {
 public:
  DebugLines();
  ~DebugLines();

  // The line at the address, and then those that it was inlined into. Empty where there is no information.
  const std::vector<SourceLine>& lines_at(uintptr_t address);

  // Where the compiler ran, for the code seen so far: relative file names start there.
  const std::set<std::string>& folders() const { return folders_; }

 private:
  class Module;

  std::map<uintptr_t, std::unique_ptr<Module>> modules_;  // by load address
  std::map<uintptr_t, std::vector<SourceLine>> known_;
  std::set<std::string> folders_;
};

}  // namespace ascsim::sim
