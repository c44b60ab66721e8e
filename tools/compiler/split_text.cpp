#include "tools/compiler/split_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/compiler/independence.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

// One #include, with all that it includes.
struct Inclusion {
  size_t begin;  // of the marker that enters it
  size_t body;
  size_t end;  // the marker that returns from it begins here
};

// The outermost of those whose markers are wanted.
template <typename IsWanted>
std::vector<Inclusion> inclusions_in(std::string_view text, IsWanted is_wanted) {
  std::vector<Inclusion> inclusions;
  const std::vector<Marker> markers = markers_in(text);
  for (auto marker = markers.begin(); marker != markers.end(); ++marker) {
    if (!marker->has_flag('1') || !is_wanted(*marker)) continue;
    const Marker& entry = *marker;
    for (int depth = 1; depth > 0; depth += marker->has_flag('1') ? 1 : marker->has_flag('2') ? -1 : 0) {
      if (++marker == markers.end()) return inclusions;
    }
    inclusions.push_back({entry.offset, entry.offset + entry.line.size() + 1, marker->offset});
  }
  return inclusions;
}

// ascsim's headers have the marks of a launch in their messages, where they do not count.
bool has_launch(std::string_view text) {
  for (size_t at = text.find("<<<"); at != std::string_view::npos; at = text.find("<<<", at + 3)) {
    const size_t line = text.rfind('\n', at) + 1;
    const Tokens tokens = tokenise(text.substr(line, at + 1 - line));
    if (!tokens.empty() && tokens.back() == "<") return true;
  }
  return false;
}

SplitText split_off(std::string_view preprocessed, const std::vector<Inclusion>& inclusions) {
  SplitText split{.headers = fmt::format("# 1 \"{}\"\n", kIncluderOfHeaders)};
  EarlierCode earlier;
  size_t copied = 0;
  for (const auto& [begin, body, end] : inclusions) {
    const std::string_view header = preprocessed.substr(begin, end - begin);
    earlier.add(preprocessed.substr(copied, begin - copied));
    // The later headers may need this one, so they stay behind with it.
    if (has_launch(header) || !earlier.is_independent_of(header)) break;
    if (copied == 0) split.gap = begin;
    split.headers.append(header).append(fmt::format("# 1 \"{}\" 2\n", kIncluderOfHeaders));
    split.rest.append(preprocessed.substr(copied, body - copied));
    copied = end;
  }
  split.rest.append(preprocessed.substr(copied));
  return split;
}

}  // namespace

SplitText split_off_libraries(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers) {
  const auto is_library = [&](const Marker& marker) {
    const std::string file = file_in_marker(marker.line);
    return marker.has_flag('3') || std::ranges::any_of(own_headers, [&](const auto& folder) {
             return file.starts_with(folder.native() + '/');
           });
  };
  return split_off(preprocessed, inclusions_in(preprocessed, is_library));
}

std::optional<SplitText> split_off_all_headers(std::string_view preprocessed, const SplitText& libraries) {
  const auto is_file = [](const Marker& marker) { return !file_in_marker(marker.line).starts_with('<'); };
  const auto has_text = [](const Inclusion& inclusion) { return inclusion.end > inclusion.body; };
  // Libraries undo their pragmas. A user's header need not, and g++ does not precompile their effect.
  if (std::ranges::none_of(inclusions_in(libraries.rest, is_file), has_text) || has_lasting_pragma(libraries.rest))
    return std::nullopt;
  SplitText split = split_off(preprocessed, inclusions_in(preprocessed, is_file));
  if (split.rest.size() >= libraries.rest.size()) return std::nullopt;
  return split;
}

}  // namespace ascsim::compiler
