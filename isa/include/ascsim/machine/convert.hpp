// The conversions of A2/A3 that a VectorOperation alone does not describe.
#pragma once

#include "ascsim/machine/vector.hpp"

namespace ascsim::isa {

// int32 to half, times the half in the low bits of Register::DequantScale.
struct DequantiseToHalf {
  VectorOperand dst;
  VectorOperand source;
  int64_t repeats;
};

// int16 to bytes, by a scale, an offset and a signedness. A block of the source gives half a block of the result.
struct DequantiseToBytes {
  VectorOperand dst;
  VectorOperand a;
  VectorOperand b;
  int64_t repeats;
  bool to_upper_halves;
  bool by_table;  // Register::DequantScale numbers the block in UB where each lane of a block has its word
  bool takes_relu_of_a_plus_b = false;
};

// A sum or a difference with ReLU and a narrower result.
struct NarrowedRelu {
  VectorOperation operation;
  bool to_upper_halves;  // which is not supported
};

namespace ops {
extern const DefinitionOf<DequantiseToHalf> dequantise_to_half;
extern const DefinitionOf<DequantiseToBytes> dequantise_to_bytes;
extern const DefinitionOf<NarrowedRelu> narrowed_relu;
}  // namespace ops

}  // namespace ascsim::isa
