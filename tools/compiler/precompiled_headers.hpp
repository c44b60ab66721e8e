// Keeps compiled headers in the build cache. They are made from preprocessed text and found by it, so that no macro,
// include folder or changed file can make them stale.
#pragma once

#include <functional>
#include <optional>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

struct HeaderRequest {
  Command compile;  // the compiler and its flags, as they will be for the code that uses the headers
  bool is_for_clang = false;
  std::string_view text;
  std::function<std::string()> text_to_compile;  // asked for only if they must be made; it follows from `text`
};

// Nothing if they do not compile in silence, if the cache cannot be written, or if it is too early to tell that they
// would pay. The file may be gone by the time it is used. Throws RequestError if the compiler cannot run.
std::optional<std::filesystem::path> precompiled_headers(const HeaderRequest& request);

}  // namespace ascsim::compiler
