#include "tools/compiler/launch_headers.hpp"

#include <fmt/format.h>

#include "tools/compiler/cache_entry.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

namespace fs = std::filesystem;

Command provide_launch_headers(const fs::path& source, Workshop& workshop) {
  constexpr std::string_view kPrefix = "aclrtlaunch_";
  const std::string text = read_text(source);
  if (text.find(kPrefix) == std::string::npos) return {};
  // A folder that lasts, since Make and the cache look for the headers again.
  const fs::path folder = cache_folder().empty() ? workshop.file(".include") : cache_folder() / "launch-headers";
  fs::create_directories(folder);
  for (size_t at = text.find(kPrefix); at != std::string::npos; at = text.find(kPrefix, at)) {
    std::string name;
    for (at += kPrefix.size(); at < text.size() && is_word_character(text[at]); ++at) name += text[at];
    const fs::path header = folder / fmt::format("{}{}.h", kPrefix, name);
    if (text.compare(at, 2, ".h") != 0 || fs::exists(header)) continue;
    // Under a name of its own first, as another compile may be reading.
    const fs::path draft = header.string() + workshop.file("").parent_path().filename().string();
    write_text(draft,
               fmt::format("#pragma once\n#include \"ascsim/named_launch.hpp\"\nASCSIM_NAMED_LAUNCH({})\n", name));
    fs::rename(draft, header);
  }
  return {"-idirafter", folder};
}

}  // namespace ascsim::compiler
