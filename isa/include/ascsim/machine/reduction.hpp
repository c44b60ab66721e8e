// The vector instructions of A2/A3 that leave fewer elements than they take.
#pragma once

#include "ascsim/machine/scalar.hpp"
#include "ascsim/machine/vector.hpp"

namespace ascsim::isa {

// Each group of neighbouring lanes becomes one result. A group whose lanes are all masked out writes nothing.
struct VectorReduction {
  enum class Group : uint8_t { Pair, Block, Repeat };
  // An index counts the lanes of its repeat. It has the value's size, or alone 32 bits.
  enum class Result : uint8_t {
    ValueAndIndex,
    IndexAndValue,
    Value,
    Index,
    Total,  // the sums of all repeats are added up in results::kSum, and `dst` is not written
  };

  VectorOpcode opcode;  // Add, Max or Min
  Group group;
  DType type;
  Address dst;
  int64_t dst_stride;  // in the results of one repeat
  VectorOperand source;
  int64_t repeats = 1;
  Result result = Result::Value;
};

// Packs the elements that a pattern picks, and leaves their number in results::kKeptCount. The mask's bits do not
// apply. In count mode each repeat has that many elements, however many blocks they fill.
struct VectorCompaction {
  enum Pattern : uint8_t { ByBits, Even, Odd, FirstOfFour, SecondOfFour, ThirdOfFour, LastOfFour, All };

  DType type;
  Address dst;
  VectorOperand source;
  int64_t pattern;
  int64_t repeats = 1;
  Address bits = {};
  int64_t bits_stride = 0;     // in blocks, from repeat to repeat
  bool is_older_form = false;  // vreduce, whose count is that of all repeats together
};

namespace ops {
extern const DefinitionOf<VectorReduction> vector_reduction;
extern const DefinitionOf<VectorCompaction> vector_compaction;
extern const DefinitionOf<ElementAccess> get_acc_val, get_max_min_cnt, get_rsvd_cnt;
}  // namespace ops

}  // namespace ascsim::isa
