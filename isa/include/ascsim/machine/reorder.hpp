// The vector instructions that put elements in another order: gathers, sorts and transpositions.
#pragma once

#include "ascsim/machine/scalar.hpp"
#include "ascsim/machine/vector.hpp"

namespace ascsim::isa {

// Each lane that the mask selects, or else each of a repeat's eight blocks, comes from `source` plus a byte offset.
// The offsets have 32 bits and follow each other without a gap.
struct VectorGather {
  DType type;
  bool takes_blocks;
  VectorOperand dst;
  Address offsets;
  Address source;
  int64_t repeats;
  int64_t source_bytes = 0;  // of the tile that the offsets must stay in; without one they may reach all of UB
};

// A sorted list holds pairs, largest first: a value, and from byte 4 on a 32-bit index.
inline constexpr int64_t kPairBytes = 8, kSortedRun = 32;
inline constexpr int kMergedLists = 4;

// Each repeat makes a sorted list of the next 32 values and indices. No mask applies.
struct RunSort {
  DType type;
  Address dst;
  Address values;
  Address indices;
  int64_t repeats;
};

// Each repeat lies the lists' joint length further on. No mask applies.
struct ListMerge {
  DType type;
  Address dst;
  Address lists[kMergedLists] = {};
  int64_t pairs[kMergedLists] = {};
  int64_t list_bits = 0b1111;  // which lists take part
  int64_t repeats = 1;
  bool until_exhausted = false;  // stops when a list runs out, and leaves what it took in results::kMergedCounts
};

// 16 x 16 elements of 16 bits.
struct SquareTranspose {
  Address dst;
  Address source;
};

// Each of the registers VA0 to VA7 holds the addresses of eight blocks.
inline constexpr int kAddressesPerRegister = 8;

struct AddressListWrite {
  int64_t which;
  uint32_t addresses[kAddressesPerRegister] = {};
};

// The same from a table of 64-bit addresses in UB.
struct AddressListLoad {
  int64_t which;
  Address table;
};

// Transposes the 16 blocks that two address registers name into those that two others name. Of bytes it takes half of
// each block. Strides count blocks; a single repeat lies one stride from the addresses.
struct ListTranspose {
  struct Side {
    int64_t first_register;
    int64_t repeat_stride;
    bool is_high_half = false;
    uint8_t tile = 0;    // as in Address
    int64_t origin = 0;  // what block numbers cannot hold of the stand-in for a tile that is not placed yet
  };

  int64_t element_bytes;
  Side dst;
  Side source;
  int64_t repeats;
  int64_t meant_blocks = 16;  // a lowering leaves the other source addresses at 0, and wants nothing of those blocks
};

namespace ops {
extern const DefinitionOf<VectorGather> vector_gather;
extern const DefinitionOf<RunSort> run_sort;
extern const DefinitionOf<ListMerge> list_merge;
extern const DefinitionOf<ElementAccess> read_merged_counts;
extern const DefinitionOf<SquareTranspose> square_transpose;
extern const DefinitionOf<AddressListWrite> address_list_write;
extern const DefinitionOf<AddressListLoad> address_list_load;
extern const DefinitionOf<ListTranspose> list_transpose;
}  // namespace ops

}  // namespace ascsim::isa
