#include "tools/compiler/split_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "tools/compiler/independence.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

// `# 12 "file" FLAGS`. Flag 1 enters a file, 2 returns to one, and 3 means a system header.
struct Marker {
  size_t offset;
  std::string_view line;

  bool has_flag(char flag) const { return line.find(flag, line.rfind('"')) != std::string_view::npos; }
};

std::vector<Marker> markers_in(std::string_view text) {
  std::vector<Marker> markers;
  for (size_t at = text.find('#', 1); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (text[at - 1] != '\n') continue;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (line.starts_with("# ") && line.size() > 2 && std::isdigit(static_cast<unsigned char>(line[2])) != 0)
      markers.push_back({at, line});
  }
  return markers;
}

// One #include of a library in the user's files, with all that it includes.
struct Inclusion {
  size_t begin;  // of the marker that enters it
  size_t body;
  size_t end;  // the marker that returns from it begins here
};

std::vector<Inclusion> inclusions_in(std::string_view text, std::span<const std::filesystem::path> own_headers) {
  const auto enters_library = [&](const Marker& marker) {
    if (!marker.has_flag('1')) return false;
    const std::string file = file_in_marker(marker.line);
    return marker.has_flag('3') ||
           std::ranges::any_of(own_headers, [&](const auto& folder) { return file.starts_with(folder.native() + '/'); });
  };
  std::vector<Inclusion> inclusions;
  const std::vector<Marker> markers = markers_in(text);
  for (auto marker = markers.begin(); marker != markers.end(); ++marker) {
    if (!enters_library(*marker)) continue;
    const Marker& entry = *marker;
    for (int depth = 1; depth > 0; depth += marker->has_flag('1') ? 1 : marker->has_flag('2') ? -1 : 0) {
      if (++marker == markers.end()) return inclusions;
    }
    inclusions.push_back({entry.offset, entry.offset + entry.line.size() + 1, marker->offset});
  }
  return inclusions;
}

}  // namespace

SplitText split_text(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers) {
  SplitText split{.headers = fmt::format("# 1 \"{}\"\n", kIncluderOfHeaders)};
  EarlierCode earlier;
  size_t copied = 0;
  for (const auto& [begin, body, end] : inclusions_in(preprocessed, own_headers)) {
    const std::string_view header = preprocessed.substr(begin, end - begin);
    earlier.add(preprocessed.substr(copied, begin - copied));
    // The later headers may need this one, so they stay behind with it.
    if (header.find("<<<") != std::string_view::npos || !earlier.is_independent_of(header)) break;
    if (copied == 0) split.gap = begin;
    split.headers.append(header).append(fmt::format("# 1 \"{}\" 2\n", kIncluderOfHeaders));
    split.rest.append(preprocessed.substr(copied, body - copied));
    copied = end;
  }
  split.rest.append(preprocessed.substr(copied));
  return split;
}

}  // namespace ascsim::compiler
