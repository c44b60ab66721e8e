// Bounds on .pto text. They keep the parser and the interpreter within a kernel's stack and the host's memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::isa::text {

inline constexpr size_t kMostTextBytes = size_t{16} << 20;
inline constexpr int kDeepestNesting = 64;  // of regions, and of attributes
inline constexpr int kDeepestCalls = 16;
inline constexpr size_t kMostValues = 100'000;
inline constexpr size_t kMostAttributes = 1'000'000;  // with their aliases expanded
inline constexpr size_t kMostOperands = 16;           // of a tile instruction
inline constexpr size_t kMostDimensions = 5;
inline constexpr int64_t kMostSlots = 16;  // of a !pto.multi_tile_buf
inline constexpr int64_t kMostArrayElements = 32'768;
inline constexpr int64_t kMostTileBytes = int64_t{16} << 20;
inline constexpr int64_t kMostViewBytes = int64_t{1} << 40;

}  // namespace ascsim::isa::text
