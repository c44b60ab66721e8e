// Cuts preprocessed text into headers, which seldom change, and the rest, which an edit changes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace ascsim::compiler {

// The file that seems to include the headers. A message that names it lacks the user's own lines.
inline constexpr std::string_view kIncluderOfHeaders = "/ascsim-precompiled-headers";

// Compiling the two in turn means the same as compiling the whole. Each keeps its lines' files and numbers.
struct SplitText {
  std::string headers;  // nothing in it tells which source included them, or where
  std::string rest;     // has every launch
  size_t gap = 0;       // the start of the line in `rest` where the first header was
};

// Makes plain C++ of a text, or of either part of it.
using Rewrite = std::function<std::string(std::string_view)>;

// Libraries are system headers and those under `own_headers`. A header that follows the user's code is taken only if
// the two are independent.
SplitText split_off_libraries(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers);

// Takes the user's own headers too. Nothing if that leaves no less to compile than `libraries` does.
std::optional<SplitText> split_off_all_headers(std::string_view preprocessed, const SplitText& libraries);

}  // namespace ascsim::compiler
