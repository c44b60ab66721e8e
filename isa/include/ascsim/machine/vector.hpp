// The vector instructions of A2/A3 that go lane by lane. Fields are wider than the chip's, so that a value which does
// not fit can be reported.
#pragma once

#include "ascsim/definition.hpp"
#include "ascsim/machine/address.hpp"

namespace ascsim::isa {

// A repeat is eight blocks of 32 bytes of the widest operand. Strides count blocks.
struct VectorOperand {
  Address address = {};
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;
};

// clang-format off
enum class VectorOpcode : uint8_t {
  // Of a and b, or of a and the scalar
  Add, Subtract, Multiply, Divide, Max, Min, And, Or, AddRelu, SubtractRelu, ShiftLeft, ShiftRight,
  RoundingShiftRight, LeakyRelu,
  AddProduct,   // a * b + dst
  ScaleAndAdd,  // a * dst + b
  ScaleAndAddRelu,
  // Of a
  Abs, Relu, Not, Exp, Log, Sqrt, Rsqrt, Reciprocal, Copy, Convert,
  // Of the scalar
  Duplicate,
};
// clang-format on

struct VectorOperation {
  VectorOpcode opcode;
  DType type;  // of the sources and the scalar
  DType result_type = type;
  Rounding rounding = Rounding::Default;
  VectorOperand dst = {};
  VectorOperand a = {};
  VectorOperand b = {};
  ScalarOperand scalar = {};
  int64_t repeats = 1;
  bool has_stride_modes = false;  // which are not supported
};

// Each repeat takes the next eight elements of the source, and fills a block with each. No mask applies.
struct BlockBroadcast {
  DType type;
  VectorOperand dst;
  Address source;
  int64_t repeats;
};

enum class Relation : uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

// A bit for each lane goes to `dst`, packed. In UB these are whole repeats, whatever the mask; results::kCompareMask
// gets the last repeat.
struct VectorCompare {
  Relation relation;
  DType type;
  Address dst;
  VectorOperand a;
  VectorOperand b = {};
  ScalarOperand scalar = {};
  int64_t repeats = 1;
};

// Takes `a` where a lane's bit is set.
struct VectorSelect {
  enum class Mode : uint8_t {
    ByRegister,  // the compare mask has the bits of every repeat
    OrScalar,    // b has the bits, and the compare mask the other value
    ByAddress,   // the compare mask has the address of the bits
  };

  Mode mode;
  DType type;
  VectorOperand dst;
  VectorOperand a;
  VectorOperand b;
  int64_t repeats = 1;
  // For ByAddress, a lowering that has put the address there says so. The footprint is then known before the run.
  bool knows_bits = false;
  Address bits = {};
  ScalarOperand scalar = {};  // on A5, the other value of OrScalar. There ByRegister may know its bits too
};

// The 16 bytes of the compare mask, from or to UB.
struct CompareMaskMove {
  Address address;
  bool is_into_register;
};

// Bursts from UB to UB. Lengths and gaps count blocks.
struct UbCopy {
  Address dst;
  Address source;
  int64_t bursts;
  int64_t length;
  int64_t source_gap = 0;
  int64_t dst_gap = 0;
};

namespace ops {
extern const DefinitionOf<VectorOperation> vector_operation;
extern const DefinitionOf<BlockBroadcast> block_broadcast;
extern const DefinitionOf<VectorCompare> vector_compare;
extern const DefinitionOf<VectorSelect> vector_select;
extern const DefinitionOf<CompareMaskMove> compare_mask_move;
extern const DefinitionOf<UbCopy> ub_copy;
}  // namespace ops

}  // namespace ascsim::isa
