#include "isa/machine/simd/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cctype>

#include "isa/errors.hpp"

namespace ascsim::isa::simd {
namespace {

// Read once, as a choice hides the others from Highway.
const std::vector<int64_t>& host_targets() {
  static const std::vector<int64_t> kTargets = hwy::SupportedAndGeneratedTargets();
  return kTargets;
}

std::string name_of(int64_t target) {
  // Highway builds one of these two, depending on the compiler. Both are plain C++.
  if (target == HWY_SCALAR || target == HWY_EMU128) return "scalar";
  std::string name = hwy::TargetName(target);
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

}  // namespace

std::vector<std::string> available_targets() {
  std::vector<std::string> names;
  for (const int64_t target : host_targets()) names.push_back(name_of(target));
  return names;
}

void choose_target(const std::string& name) {
  const auto found = std::ranges::find(host_targets(), name, name_of);
  if (found == host_targets().end()) {
    throw RequestError(
        fmt::format("ASCSIM_SIMD is '{}', but this host has: {}", name, fmt::join(available_targets(), " ")));
  }
  hwy::DisableTargets(~*found);
}

}  // namespace ascsim::isa::simd
