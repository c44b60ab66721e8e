// The test finds its lines by the words in capitals.
#include "pointer_kernel.hpp"

#include <pto/pto-inst.hpp>

namespace ascsim::test {
namespace {

using namespace pto;
using Slab = Tile<TileType::Vec, float, 32, 64>;
using Source = GlobalTensor<float, Shape<1, 1, 1, 32, 64>, Stride<1, 1, 1, 64, 1>>;

AICORE void load(Slab& slab, __gm__ float* data) {
  Source source(data);
  TLOAD(slab, source);  // LOAD
}

AICORE void fetch(Slab& slab, __gm__ float* data) {
  load(slab, data);  // FETCH
}

AICORE void publish(bool flushes, __gm__ int32_t* words) {
  if (get_block_idx() == 0) {
    words[0] = 7;  // PUBLISH
    if (flushes) dcci(words, SINGLE_CACHE_LINE);
  }
  SYNCALL();
  if (get_block_idx() == 1) words[16] = words[0];  // TAKE
  SYNCALL();
}

AICORE void reread(bool invalidates, __gm__ int32_t* words) {
  if (get_block_idx() == 1) words[16] = words[1];
  SYNCALL();
  if (get_block_idx() == 0) st_dev(7, words, 0);
  SYNCALL();
  if (invalidates) dcci(words, ENTIRE_DATA_CACHE);
  if (get_block_idx() == 1) words[16] = words[0];  // REREAD
}

// Block 0 stores a tile and says so. Block 1 waits for that, loads the tile, and clears the signal.
template <typename Word>
AICORE void poll(bool invalidates, Slab& slab, __gm__ Word* signal, __gm__ float* data) {
  Source global(data);
  if (get_block_idx() == 0) {
    TEXPANDS(slab, 3.0F);
    pipe_barrier(PIPE_ALL);
    TSTORE(global, slab);
    pipe_barrier(PIPE_ALL);
    *signal = 1;
    return dcci(signal, SINGLE_CACHE_LINE);
  }
  do {
    if (invalidates) dcci(signal, SINGLE_CACHE_LINE);
  } while (*signal == 0);  // POLL
  TLOAD(slab, global);
  *signal = 0;
}

}  // namespace

__global__ AICORE void pointer_case(PointerCase which, bool fixed, __gm__ int32_t* words, __gm__ float* data) {
  Slab slab;
  TASSIGN(slab, 0);
  switch (which) {
    case PointerCase::ReadsLoadedTile:
      load(slab, data);
      if (fixed) PtoSetWaitFlag<PIPE_MTE2, PIPE_S>();
      words[0] = static_cast<int32_t>(slab.data()[3]);  // PEEK
      break;
    case PointerCase::SharesLine:
      words[get_block_idx() * (fixed ? 16 : 1)] += 7;  // SHARE
      break;
    case PointerCase::Publishes: publish(fixed, words); break;
    case PointerCase::Rereads: reread(fixed, words); break;
    case PointerCase::Polls: poll<volatile int32_t>(fixed, slab, words, data); break;
    case PointerCase::PollsPlainly: poll<int32_t>(true, slab, words, data); break;
    case PointerCase::Spins:
      for (volatile uint32_t i = 1; i != 0;) i = i + (fixed ? 1U << 31 | 0x7fffffff : 2);  // SPIN
      break;
    case PointerCase::Overruns:
      words[fixed ? 1023 : 1024] = 7;  // OVERRUN
      break;
    case PointerCase::Misaligned:
      *reinterpret_cast<__gm__ int32_t*>(reinterpret_cast<__gm__ char*>(words) + (fixed ? 4 : 1)) = 7;  // ASKEW
      break;
    case PointerCase::Counts:
      for (int i = 0; i < words[1]; ++i) get_sys_cnt();
      break;
    case PointerCase::Copies:
      __builtin_memcpy(words + 256, words + (fixed ? 0 : 1000), 200 + get_block_idx());  // COPY
      break;
    case PointerCase::Helper:
      fetch(slab, data);  // OUTER
      if (fixed) PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
      TEXP(slab, slab);  // EXP
      break;
  }
}

void launch_pointer_case(PointerCase which, bool fixed, int blocks, int32_t* words, float* data) {
  pointer_case<<<blocks, nullptr, nullptr>>>(which, fixed, words, data);
}

}  // namespace ascsim::test
