// Seeded programs for several vector cores, and their order worked out the slow way, as a graph.
#pragma once

#include <random>
#include <set>
#include <span>
#include <vector>

#include "ascsim/cce.hpp"

namespace ascsim::test {

struct RandomStep {
  enum class Kind : uint8_t { Load, Store, Add, SetValue, Set, Wait, Barrier, MeetPair, MeetAll };

  Kind kind;
  pipe_t pipe = PIPE_S;  // that runs it
  pipe_t peer = PIPE_S;  // of a flag
  int id = 0;
  int target = 0;  // tiles of UB, as the first of their blocks of 32 bytes
  int source = 0;
  int shift = 0;  // a core reaches the part of global memory that belongs to the core so much further on
};

// A step's line is its index, counted from 1. Every core runs the same steps.
using RandomProgram = std::vector<RandomStep>;
using LinePairs = std::set<std::pair<int, int>>;

inline constexpr int kRandomCores = 4;
inline constexpr size_t kFloatsPerCore = 8 * 32;

RandomProgram make_random_program(std::mt19937& random);
void run_random_program(const RandomProgram& program, std::span<float> memory);

// The pairs of lines that touch the same bytes with no path between them. With `strict`, also those where the vector
// pipe overwrites what it has just read or written.
LinePairs unordered_conflicts(const RandomProgram& program, bool strict = false);

}  // namespace ascsim::test
