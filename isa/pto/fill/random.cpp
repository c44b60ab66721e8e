#include "pto/instructions/random.hpp"

#include <cstring>

#include "isa/machine/values/philox.hpp"
#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kLanes = 64, kWords = 4;

// A pass gives each of 64 lanes a counter and four elements. A row's last pass moves the counter on by the columns
// of its last vector, and not by the lanes that it has used, so rows of ragged tiles can share numbers, as on a board.
void lower_random(Lowering& out, const RandomFill& call) {
  const Rectangle part = valid_part(call.dst);
  const int64_t passes = ceil_div(part.cols, kLanes * kWords);
  const int64_t counters_of_row = (passes - 1) * kLanes + (part.cols - 1) % kLanes + 1;
  emit(out, VectorFunction{{region_of_rows(call.dst, Access::Write, part)},
                           {{VectorClass::Binary, false, part.rows, passes * call.rounds * kPassesOfPhiloxRound}},
                           [=](const CoreMemory& memory) {
                             for (int64_t row = 0; row < part.rows; ++row) {
                               for (int64_t col = 0; col < part.cols; col += kWords) {
                                 const auto words = philox(call.key, call.counter, call.rounds,
                                                           static_cast<uint64_t>(row * counters_of_row + col / kWords));
                                 std::memcpy(element(memory, call.dst, row, col), words.data(),
                                             sizeof(uint32_t) * static_cast<size_t>(std::min(kWords, part.cols - col)));
                               }
                             }
                           }});
}

}  // namespace

const DefinitionOf<RandomFill> ops::trandom = define<RandomFill>(signatures::trandom, lower_random);

}  // namespace ascsim::isa
