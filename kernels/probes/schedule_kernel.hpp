// A GEMM whose whole schedule is data, and its launcher.
#pragma once

#include <cstdint>

namespace probes {

enum class Input : uint8_t { F16, BF16, MxFp4 };
enum class LayoutOfB : uint8_t { KByN, NByK, Fractals };
enum class TileOrder : uint8_t { Rows, Columns, Windows, Strips };

// How MTE2 and MTE1 hand over the buffers of L1.
enum class Flags : uint8_t {
  Paired,    // a buffer of A and one of B have one flag each way
  Separate,  // each buffer has its own
  Inserted,  // as Separate, with the further waits of a compiler that cannot tell two buffers apart across a loop
};

constexpr int kWindowRows = 4, kStripCols = 5;  // in tiles
constexpr int kScaleGroup = 32;                 // the elements that share a scale

// The buffers of L1 that take one kind of data.
struct Chunks {
  int32_t depth;  // the elements along K that one load brings
  int32_t at[2];
};

struct Schedule {
  int32_t m;
  int32_t k;
  int32_t n;
  int32_t tile_m;
  int32_t tile_k;
  int32_t tile_n;
  int32_t buffers;       // of each kind, in L1, L0A and L0B
  int32_t second_in_l0;  // the address of the second buffer in L0A and L0B
  Chunks a;
  Chunks b;
  Chunks a_scales;
  Chunks b_scales;
  Input input;
  LayoutOfB b_layout;
  TileOrder order;
  Flags flags;
  bool preloads;     // the next chunk is requested before the steps of this one
  bool splits_tail;  // the tiles of a last round that fills at most half of the cores are halved along N
  bool unit_flag;
};

struct Matrices {
  void* a;
  void* b;
  void* c;
  void* a_scales;
  void* b_scales;
};

void launch_schedule(const Schedule& schedule, int blocks, const Matrices& matrices);

}  // namespace probes
