// Cuts preprocessed text into the headers of libraries, which seldom change, and the rest, which an edit changes.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ascsim::compiler {

// The file that seems to include the headers. A message that names it lacks the user's own lines.
inline constexpr std::string_view kIncluderOfHeaders = "ascsim-precompiled-headers";

// Compiling the two in turn means the same as compiling the whole. Each keeps its lines' files and numbers.
struct SplitText {
  std::string headers;  // nothing in it tells which source included them, or where
  std::string rest;     // has every launch
  size_t gap = 0;       // the start of the line in `rest` where the first header was
};

// Libraries are system headers and those under `own_headers`. One that follows the user's code is taken only if
// neither has a name that the other declares.
SplitText split_text(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers);

}  // namespace ascsim::compiler
