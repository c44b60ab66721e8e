#include "sim/checks/finding.hpp"

#include <algorithm>

#include "isa/names.hpp"

namespace ascsim::sim {

std::string_view name_of(FindingKind kind) {
  constexpr std::array kNames = {"deadlock", "out-of-bounds", "misaligned", "flag-misuse"};
  return kNames[isa::index_of(kind)];
}

void add_finding(std::vector<Finding>& findings, Finding finding) {
  const auto earlier = std::ranges::find_if(
      findings, [&](const Finding& other) { return other.kind == finding.kind && other.sites == finding.sites; });
  if (earlier == findings.end()) {
    findings.push_back(std::move(finding));
  } else {
    ++earlier->count;
  }
}

}  // namespace ascsim::sim
