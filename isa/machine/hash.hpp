// A hash of a few integers for tables that look at its low bits only. Boost's of 1.74 leaves those bits unmixed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::isa {

template <typename... Integers>
size_t hash_of(Integers... fields) {
  uint64_t hash = 0;
  ((hash = (hash ^ static_cast<uint64_t>(fields)) * 0x9e3779b97f4a7c15U, hash ^= hash >> 32), ...);
  return hash;
}

}  // namespace ascsim::isa
