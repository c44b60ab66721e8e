#include "sim/checks/silence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"

namespace ascsim::sim {

Silence Silence::parse(std::string_view text) {
  const size_t first = text.find(':'), last = text.rfind(':');
  const std::string name = lower_case(text.substr(0, first));
  const auto* const known = std::ranges::find(kFindingKindNames, name);
  if (known == kFindingKindNames.end()) {
    throw RequestError(
        fmt::format("--silence: there is no kind of finding '{}'; the nearest is '{}'", name,
                    nearest_name(name, std::vector<std::string>(kFindingKindNames.begin(), kFindingKindNames.end()))));
  }
  Silence silence{static_cast<FindingKind>(known - kFindingKindNames.begin())};
  if (!can_be_silenced(silence.kind)) {
    throw RequestError(fmt::format("--silence: a {} cannot be silenced, as the kernel did not finish", name));
  }
  if (first == std::string_view::npos) return silence;

  if (last > first) silence.file = text.substr(first + 1, last - first - 1);
  const auto [end, error] = std::from_chars(text.data() + last + 1, text.data() + text.size(), silence.line);
  if (error != std::errc() || end != text.data() + text.size() || silence.line < 1) {
    throw RequestError(
        fmt::format("--silence takes KIND, KIND:LINE or KIND:FILE:LINE, such as race:add.cpp:31, not '{}'", text));
  }
  return silence;
}

bool Silence::covers(const SourceLine& where) const { return line == 0 || where.is_named_by({file, line}); }

}  // namespace ascsim::sim
