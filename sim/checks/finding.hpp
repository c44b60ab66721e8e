// A fault in the kernel, with where it is and how to mend it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascsim/vocabulary.hpp"

namespace ascsim::sim {

enum class FindingKind : uint8_t { Deadlock, OutOfBounds, Misaligned, FlagMisuse };

struct SourceLine {
  std::string file;
  int line = 0;

  explicit SourceLine(isa::Site site) : file(site.file), line(site.line) {}
  bool operator==(const SourceLine&) const = default;
};

// Every kind so far is an error: the run ends with exit status 1.
struct Finding {
  FindingKind kind;
  std::string message;
  std::string fix;
  std::vector<SourceLine> sites;
  int64_t count = 1;
};

std::string_view name_of(FindingKind kind);

// A fault that repeats on its line, in a loop or on other cores, only raises the count of the first.
void add_finding(std::vector<Finding>& findings, Finding finding);

}  // namespace ascsim::sim
