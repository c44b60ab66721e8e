// The instructions that copy between global memory, UB and L1, and those that fill the cube core's buffers.
// A gap runs from the end of one burst to the start of the next, and a pitch from start to start.
#pragma once

#include "ascsim/machine/registers.hpp"

namespace ascsim::isa {

inline constexpr Address kGlobalStart{0, Space::Gm};

// Lengths and gaps count blocks of 32 bytes. The spaces choose the path; UB to L1 and back need an Owner.
struct BlockCopy {
  GlobalPointer global = {};
  Address dst;
  Address source;
  int64_t bursts = 1;
  int64_t length = 0;
  int64_t source_gap = 0;
  int64_t dst_gap = 0;
  int64_t pad_mode = 0;  // into L1: 1 to 5 widen 1 to 16 bytes to a block, and 6 to 8 keep 4 to 16 bytes of each
};

// A2/A3's copy of any number of bytes between global memory and UB, where each burst takes whole blocks.
struct ByteCopy {
  GlobalPointer global = {};
  Address dst;
  Address source;
  int64_t element_bytes = 1;
  int64_t bursts = 1;
  int64_t bytes = 0;
  int64_t left_padding = 0;  // in elements
  int64_t right_padding = 0;
  int64_t global_gap = 0;  // in bytes
  int64_t local_gap = 0;   // in blocks
};

// A5's copy between global memory and UB, or into L1. It runs inside the two loops of its path's registers.
struct PitchedCopy {
  GlobalPointer global = {};
  Address dst;
  Address source;
  int64_t element_bytes = 1;
  int64_t bursts = 1;
  int64_t bytes = 0;
  int64_t left_padding = 0;  // in elements
  int64_t right_padding = 0;
  bool pads_with_constant = false;  // or else with the burst's first element
  int64_t global_pitch = 0;         // in bytes
  int64_t local_pitch = 0;
};

// The fields of the registers LoopsToUb, Loop1ToUb and Loop2ToUb, and of their kin. Loop 1 is the inner one.
namespace copy_loops {
inline constexpr BitField kInnerCount{0, 21}, kOuterCount{21, 21}, kGlobalStep{0, 40}, kLocalStep{40, 21};
inline constexpr uint64_t kOnce = kInnerCount.holding(1) | kOuterCount.holding(1);
}  // namespace copy_loops

// A2/A3's load of row-major matrices into L1, as strips that are 32 bytes wide.
struct NdToNz {
  GlobalPointer global = {};
  Address dst;
  Address source;
  int64_t element_bytes = 1;
  int64_t matrices = 1;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t source_matrix_pitch = 0;  // in elements
  int64_t source_pitch = 0;         // in elements
  int64_t strip_pitch = 0;          // in blocks
  int64_t row_pitch = 1;            // in blocks
  int64_t matrix_pitch = 0;         // in elements
};

// A5's, from matrices by rows or by columns. Register::NzParameters says where they go.
struct FractalLoad {
  GlobalPointer global = {};
  Address dst;
  Address source;
  int64_t element_bytes = 1;
  bool is_by_columns = false;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t source_pitch = 0;  // in bytes
  int64_t source_matrix_pitch = 0;
  bool packs_channels = false;  // into groups of four, not of 32 bytes
};

// The pitches count blocks.
namespace nz_parameters {
inline constexpr BitField kMatrices{0, 16}, kRowPitch{16, 16}, kStripPitch{32, 16}, kMatrixPitch{48, 16};
}  // namespace nz_parameters

inline constexpr int kTensorDimensions = 5;

// A5's load of single elements into UB. The strides, and the padding of all dimensions but the first, are in registers.
struct TensorLoad {
  GlobalPointer global;
  Address dst;
  int64_t element_bytes;
  int64_t counts[kTensorDimensions];  // innermost first
  int64_t left_padding;
  int64_t right_padding;
  bool pads_with_constant;  // or else with the nearest element
};

constexpr Register tensor_strides(int dimension) {
  return static_cast<Register>(static_cast<int>(Register::TensorStrides) + dimension);
}

// Length and gap count blocks in L1, and fractals in L0A and L0B.
struct BufferFill {
  Address dst;
  int64_t repeats = 1;
  int64_t length = 0;
  int64_t gap = 0;
  ScalarOperand scalar = {};  // a pattern of 32 bits; if absent, Register::FillValue
};

// An element of 8, 16 or 32 bits, repeated to make such a pattern.
constexpr uint32_t word_pattern(uint64_t bits, int64_t element_bytes) {
  const auto word = static_cast<uint32_t>(bits);
  return element_bytes == 1 ? (word & 0xffU) * 0x01010101U : element_bytes == 2 ? (word & 0xffffU) * 0x10001U : word;
}

// The scalar unit's store to global memory under Register::StoreAtomics.
struct AtomicWord {
  GlobalPointer global;
  int64_t bytes;
  ScalarOperand scalar;
};

namespace store_atomics {
inline constexpr BitField kType{0, 3}, kOperation{3, 2};  // as in the control register
}  // namespace store_atomics

namespace ops {
extern const DefinitionOf<BlockCopy> block_copy;
extern const DefinitionOf<ByteCopy> byte_copy;
extern const DefinitionOf<PitchedCopy> pitched_copy;
extern const DefinitionOf<NdToNz> nd_to_nz;
extern const DefinitionOf<FractalLoad> fractal_load;
extern const DefinitionOf<TensorLoad> tensor_load;
extern const DefinitionOf<BufferFill> buffer_fill;
extern const DefinitionOf<AtomicWord> atomic_word;
}  // namespace ops

}  // namespace ascsim::isa
