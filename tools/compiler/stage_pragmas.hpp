#pragma once

#include <string>
#include <string_view>

namespace ascsim::compiler {

// Turns each `#pragma ascsim stage NAME` of preprocessed text into an object of ascsim/stage.hpp, on the same line.
// Throws RequestError on one that is malformed, or that stands where no declaration can.
std::string rewrite_stage_pragmas(std::string_view source);

}  // namespace ascsim::compiler
