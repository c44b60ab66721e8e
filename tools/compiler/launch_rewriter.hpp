#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ascsim::compiler {

// The first three are ascsim/launch.hpp's Presence on the kind of core that a pass is for.
enum class Placement : uint8_t { Absent, Present, OneToOne, InAnotherFile };

// `callee` is all that the launch says of the kernel.
using PlacementOf = std::function<Placement(std::string_view kernel, std::span<const std::string_view> callee)>;

// Turns each `kernel<<<blocks, l2, stream>>>(args)` into the call that ascsim/launch.hpp defines, and the device
// assembly that reads SYS_CNT or PC into C++. Every line keeps its number. Launches inside macros are found only in
// preprocessed text. Throws RequestError on a malformed launch.
std::string rewrite_launches(std::string_view source, uint64_t unit, const PlacementOf& placement_of);

}  // namespace ascsim::compiler
