// Numbers the places from which a kernel makes its calls: each a line of the user's, with the lines that called it.
#pragma once

#include <map>

#include "sim/call_stack.hpp"
#include "sim/checks/source/debug_lines.hpp"

namespace ascsim::sim {

class Places {
 public:
  // Code that the compiler has copied, by inlining or unrolling, is still one place. An empty site is filled in.
  models::PlaceId locate(const CallStack& calls, isa::Site& site);
  models::PlaceId locate(uintptr_t address);

  // The place's own line, and then its callers.
  const std::vector<SourceLine>& lines(models::PlaceId place) const { return *lines_[static_cast<size_t>(place) - 1]; }
  FindingSite site(models::PlaceId place, std::string note) const;
  // The innermost line of the user's in a stack of host code, with its callers.
  FindingSite host_site(const CallStack& calls, std::string note);

  // Both are empty if the file cannot be read.
  const std::vector<std::string>& source(const std::string& file);
  std::string text_of(const SourceLine& line);

 private:
  models::PlaceId resolve(const CallStack& calls, const isa::Site& site);

  DebugLines debug_lines_;
  std::map<std::tuple<const char*, int, std::vector<uintptr_t>>, models::PlaceId> calls_;
  std::map<std::vector<SourceLine>, models::PlaceId> by_lines_;
  std::vector<const std::vector<SourceLine>*> lines_;
  std::set<models::PlaceId> in_ascend_c_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace ascsim::sim
