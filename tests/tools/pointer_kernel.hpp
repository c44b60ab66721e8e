// Kernels that follow plain pointers, which only a build by the driver shows to the simulator.
#pragma once

#include <cstdint>

namespace ascsim::test {

enum class PointerCase : uint8_t {
  ReadsLoadedTile,
  SharesLine,
  Publishes,
  Rereads,
  Polls,
  PollsPlainly,
  Spins,
  Overruns,
  Misaligned,
  Counts,
  Copies,
  Helper
};

// `words` has 1024 elements, and `data` 2048.
void launch_pointer_case(PointerCase which, bool fixed, int blocks, int32_t* words, float* data);

}  // namespace ascsim::test
