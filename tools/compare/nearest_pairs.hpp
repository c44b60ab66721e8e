// Pairs things on a line of numbers, the nearest first, in time n log n.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace ascsim::compare {

// Each of `a` has two places, of which the nearer counts. Gives pairs of indexes into `a` and `b`, which are at most
// `reach` apart. No index is used twice, and of equally near pairs the earlier indexes go first.
std::vector<std::pair<size_t, size_t>> nearest_pairs(std::span<const std::array<int64_t, 2>> a,
                                                     std::span<const int64_t> b, int64_t reach);

}  // namespace ascsim::compare
