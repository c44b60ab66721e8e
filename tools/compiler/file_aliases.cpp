#include "tools/compiler/file_aliases.hpp"

#include <fmt/format.h>

#include "tools/compiler/split_text.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

FileAliases::FileAliases(std::string_view headers) {
  for (const Marker& marker : markers_in(headers)) {
    const std::string file = file_in_marker(marker.line);
    const bool is_tidy =
        file.starts_with('/') && file.find("/./") == std::string::npos && file.find("//") == std::string::npos;
    if (!is_tidy && !file.starts_with('<'))
      aliases_.try_emplace(file, fmt::format("{}/{}.h", kIncluderOfHeaders, aliases_.size()));
  }
}

std::string FileAliases::applied_to(std::string_view headers) const {
  std::string text;
  size_t copied = 0;
  for (const auto& [offset, line] : markers_in(headers)) {
    const auto alias = aliases_.find(file_in_marker(line));
    if (alias == aliases_.end()) continue;
    text.append(headers.substr(copied, offset + line.find('"') + 1 - copied)).append(alias->second);
    copied = offset + line.rfind('"');
  }
  return text.append(headers.substr(copied));
}

Command FileAliases::flags() const {
  if (aliases_.empty()) return {};
  // A map would otherwise make clang tidy the names as well.
  Command flags = {"-Xclang", "-fno-file-reproducible"};
  for (const auto& [file, alias] : aliases_) {
    for (const std::string_view use : {"macro", "debug"})
      flags.insert(flags.end(), {"-Xclang", fmt::format("-f{}-prefix-map={}={}", use, alias, file)});
  }
  return flags;
}

}  // namespace ascsim::compiler
