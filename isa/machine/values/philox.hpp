// Philox 4x32, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
#pragma once

#include <array>
#include <cstdint>

namespace ascsim::isa {

inline constexpr int64_t kPassesOfPhiloxRound = 8;

// The four words of the counter that lies `steps` after the given one.
inline std::array<uint32_t, 4> philox(const uint32_t (&key)[2], const uint32_t (&counter)[4], int64_t rounds,
                                      uint64_t steps) {
  std::array<uint32_t, 4> state = {};
  for (size_t word = 0; word < state.size(); ++word) {
    steps += counter[word];
    state[word] = static_cast<uint32_t>(steps);
    steps >>= 32;
  }
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint64_t first = uint64_t{0xd2511f53} * state[0], second = uint64_t{0xcd9e8d57} * state[2];
    state = {
        static_cast<uint32_t>(second >> 32) ^ state[1] ^ (key[0] + round * 0x9e3779b9), static_cast<uint32_t>(second),
        static_cast<uint32_t>(first >> 32) ^ state[3] ^ (key[1] + round * 0xbb67ae85), static_cast<uint32_t>(first)};
  }
  return state;
}

}  // namespace ascsim::isa
