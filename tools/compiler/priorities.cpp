#include "tools/compiler/priorities.hpp"

#include <fmt/format.h>

#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

bool has_priority(std::string_view text) {
  return std::ranges::any_of(
      Words{"init_priority", "(constructor(", "(destructor(", "__constructor__", "__destructor__", "gnu::constructor",
            "gnu::destructor"},
      [&](std::string_view attribute) { return text.find(attribute) != std::string_view::npos; });
}

}  // namespace

std::optional<SplitText> with_priorities_in_rest(SplitText split) {
  std::vector<Marker> markers = markers_in(split.headers);
  std::erase_if(markers, [](const Marker& marker) { return !marker.has_flag('1') && !marker.has_flag('2'); });
  // The code follows the header's own includes, which stay.
  const auto last = std::ranges::find_if(markers.rbegin(), markers.rend(), [](const Marker& marker) {
    return marker.line.find("/ascsim/launch.hpp\"") != std::string_view::npos;
  });
  if (last != markers.rend() && last != markers.rbegin()) {
    const size_t begin = last->offset + last->line.size() + 1, size = std::prev(last)->offset - begin;
    // An empty name returns to whichever file is open.
    split.rest.insert(split.gap, fmt::format("# 1 \"{0}\" 1\n{1} 1{2}\n{3}# 1 \"{0}\" 2\n# 0 \"\" 2\n",
                                             kIncluderOfHeaders, last->line.substr(0, last->line.rfind('"') + 1),
                                             last->has_flag('3') ? " 3" : "", split.headers.substr(begin, size)));
    split.headers.erase(begin, size);
  }
  if (has_priority(split.headers)) return std::nullopt;
  return split;
}

}  // namespace ascsim::compiler
