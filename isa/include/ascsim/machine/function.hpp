// The 950's vector functions. The scalar unit passes through one and records each register instruction that it meets;
// the whole then goes to the vector pipe as one instruction.
#pragma once

#include "ascsim/definition.hpp"

namespace ascsim::isa {

inline constexpr int kVectorBytes = 256;

// Which instruction made a register's contents. 0 is none, and reads as zeros.
using ValueId = uint32_t;

// clang-format off
enum class LaneOperation : uint8_t {
  Add, Subtract, Multiply, Divide, Max, Min, And, Or, Xor, Not, ShiftLeft, ShiftRight, Modulo, Abs, Negate, Relu,
  LeakyRelu, Exp, Log, Sqrt,
  AddProduct,   // a * b + c
  ScaleAndAdd,  // a * c + b
  Copy, HighProduct,
};
// clang-format on

// The earlier accesses that a mem_bar waits for, and the later ones that wait.
enum class MemoryOrder : uint8_t { All, StoresThenLoads, LoadsThenStores, StoresThenStores, WithScalarUnit };

// A predicate is held like a vector, with a byte for each of its bits. So vectors' instructions serve for it too.
struct RegisterInstruction {
  enum class Kind : uint8_t {
    // Without sources
    Fill,      // with the scalar
    Sequence,  // from the scalar, by `step`
    Pattern,   // a predicate of every `step`-th of the first `count` lanes
    // Lane by lane
    Lanes,    // `mode` is a LaneOperation
    Compare,  // `mode` is a Relation
    Carry,    // a + b + c if `mode` is 0, else a - b - (1 - c): with `part` 0 the result, and with 1 its carry
    Select,
    Convert,  // `mode` is a Rounding, and `part` the place of the narrow value in its lane
    // Across lanes
    Zip,          // half `part` of a and b in turn
    Unzip,        // every second of a and then b, from `part`
    Spread,       // lane `count` of a
    Lookup,       // in a, by the indices b
    Squeeze,      // the active lanes, packed low
    CountBefore,  // how many lanes before each are active
    Reduce,       // `mode` is a LaneOperation, over groups of `count` lanes
    Histogram,    // adds to c the counts of bytes from 128 * `part`, which are cumulative if `mode` is 1
    BitsToMask,   // from byte `count` of a: every `step`-th bit, `repeats` times each
    MaskToBits,   // every `step`-th
    // With UB, at the address in `scalar`
    Load,
    Gather,  // b has indices of `mode` bytes, which count `step` bytes
    Store,
    Scatter,
    Append,  // what Squeeze has made of a, behind the bytes that the count register has seen
    ClearCount,
    StoreCount,
    Prime,    // of an alignment register, for loads
    Flush,    // and for stores
    Barrier,  // `mode` is a MemoryOrder
  };

  Kind kind;
  DType type = DType::U8;  // of the result
  DType from = DType::U8;  // of the sources, where that may differ
  uint8_t mode = 0;
  uint8_t part = 0;
  bool merges = false;      // inactive lanes take c, and not zero
  bool has_scalar = false;  // in the place of b
  bool saturates = false;
  bool is_free = false;  // it is the second result or a step of another instruction, which takes the time

  // Lane i of `count` is at byte i * `lane` of the register, and its `size` bytes at i / `repeats` * `step` in UB.
  uint8_t lane = 1;
  uint8_t size = 1;
  uint8_t repeats = 1;
  uint8_t alignment = 1;
  bool is_unaligned = false;  // it goes through an alignment register
  uint16_t count = 0;
  int32_t step = 1;

  ValueId a = 0, b = 0, c = 0, mask = 0;
  int32_t holder = 0;  // tells the variable that is loaded or stored from others
  uint64_t scalar = 0;
  const char* name = "";
  const char* file = "";
  int64_t line = 0;
};

// `holder` is the variable that an access to UB fills, stores or goes through.
ValueId record(RegisterInstruction instruction, const char* name, Site site, const void* holder = nullptr);

// One within another is a part of that, and gives it its line if it comes first.
class VectorScope {
 public:
  explicit VectorScope(Site site = Site::here());
  ~VectorScope() noexcept(false);
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
};

}  // namespace ascsim::isa
