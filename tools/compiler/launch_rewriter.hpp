#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ascsim::compiler {

// Whether a kernel runs on the kind of core that this pass is for. `callee` is all that the launch says of it.
using RunsHere = std::function<bool(std::string_view kernel, std::span<const std::string_view> callee)>;

// Turns each `kernel<<<blocks, l2, stream>>>(args)` into the call that ascsim/launch.hpp defines, and the device
// assembly that reads SYS_CNT or PC into C++. Every line keeps its number. Launches inside macros are found only in
// preprocessed text. Throws RequestError on a malformed launch.
std::string rewrite_launches(std::string_view source, uint64_t unit, const RunsHere& runs_here);

}  // namespace ascsim::compiler
