// Keeps compiled headers in the build cache. They are made from preprocessed text and found by it, so that no macro,
// include folder or changed file can make them stale.
#pragma once

#include <optional>

#include "tools/compiler/split_text.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

struct HeaderRequest {
  Command compile;  // the compiler and its flags, as they will be for the rest of the text
  bool is_for_clang = false;
  const SplitText& libraries;
  const std::optional<SplitText>& all_headers;
  Rewrite rewrite;  // what it makes of headers must follow from their text alone
};

struct PrecompiledHeaders {
  Command flags;     // they name a file that may be gone by the time it is used
  std::string rest;  // of the text, to compile with these flags
};

// Nothing if they do not compile in silence, if the cache cannot be written, or if it is too early to tell that they
// would pay. Throws RequestError if the compiler cannot run.
std::optional<PrecompiledHeaders> precompiled_headers(const HeaderRequest& request);

}  // namespace ascsim::compiler
