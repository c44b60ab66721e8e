#include "pto/instructions/random.hpp"

#include <cstring>

#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

using Words = std::array<uint32_t, 4>;
constexpr int64_t kLanes = 64, kWords = 4, kStepsOfRound = 8;

// Philox 4x32, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
Words philox(const RandomFill& call, uint64_t steps) {
  Words state;
  for (size_t word = 0; word < state.size(); ++word) {
    steps += call.counter[word];
    state[word] = static_cast<uint32_t>(steps);
    steps >>= 32;
  }
  for (uint32_t round = 0; round < call.rounds; ++round) {
    const uint64_t first = uint64_t{0xd2511f53} * state[0], second = uint64_t{0xcd9e8d57} * state[2];
    state = {static_cast<uint32_t>(second >> 32) ^ state[1] ^ (call.key[0] + round * 0x9e3779b9),
             static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ state[3] ^ (call.key[1] + round * 0xbb67ae85),
             static_cast<uint32_t>(first)};
  }
  return state;
}

// A pass gives each of 64 lanes a counter and four elements. A row's last pass moves the counter on by the columns
// of its last vector, and not by the lanes that it has used, so rows of ragged tiles can share numbers, as on a board.
void lower_random(Lowering& out, const RandomFill& call) {
  const Rectangle part = valid_part(call.dst);
  const int64_t passes = ceil_div(part.cols, kLanes * kWords);
  const int64_t counters_of_row = (passes - 1) * kLanes + (part.cols - 1) % kLanes + 1;
  emit(out, VectorFunction{{region_of_rows(call.dst, Access::Write, part)},
                           {{VectorClass::Binary, false, part.rows, passes * call.rounds * kStepsOfRound}},
                           [=](const CoreMemory& memory) {
                             for (int64_t row = 0; row < part.rows; ++row) {
                               for (int64_t col = 0; col < part.cols; col += kWords) {
                                 const Words words =
                                     philox(call, static_cast<uint64_t>(row * counters_of_row + col / kWords));
                                 std::memcpy(element(memory, call.dst, row, col), words.data(),
                                             sizeof(uint32_t) * static_cast<size_t>(std::min(kWords, part.cols - col)));
                               }
                             }
                           }});
}

}  // namespace

const DefinitionOf<RandomFill> ops::trandom = define<RandomFill>(signatures::trandom, lower_random);

}  // namespace ascsim::isa
