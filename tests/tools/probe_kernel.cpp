// A mixed kernel that reports what each core sees, for the tests of the kernel compiler.
#include "probe_kernel.hpp"

#include <pto/pto-inst.hpp>

[[maybe_unused]] const int kHostObject = probe::count_construction();

// One name, and a different body in each pass.
AICORE inline int core_macro() {
#if defined(__DAV_C220_CUBE__) || defined(__DAV_C310_CUBE__)
  return 1;
#elif defined(__DAV_C220_VEC__) || defined(__DAV_C310_VEC__)
  return 2;
#else
  return 0;
#endif
}

AICORE inline int next_ticket() {
  static int ticket = 100;
  return ticket++;
}

template <int Calls>
__global__ AICORE void look_around(__gm__ probe::Sighting* sightings) {
  int ticket = 0;
  for (int i = 0; i < Calls; ++i) {
    ticket = next_ticket();
    pipe_barrier(PIPE_ALL);  // lets the other cores run in between
  }
  const int64_t part = core_macro() == 1 ? 0 : 1 + get_subblockid();
  sightings[3 * block_idx + part] = {core_macro(), __CCE_AICORE__, ticket};
}

// clang-format off
#define LAUNCH_PROBE(calls) look_around<calls><<<blocks, nullptr, nullptr>>>(sightings)
// clang-format on

void probe::launch(int blocks, bool twice, Sighting* sightings) {
  if (twice) {
    LAUNCH_PROBE(2);
  } else {
    LAUNCH_PROBE(5);
  }
}
