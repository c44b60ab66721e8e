// What an instruction asks of its unit, in the hardware's terms. A unit turns this into cycles.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "ascsim/vocabulary.hpp"
#include "isa/machine/units.hpp"

namespace ascsim::isa {

// Vector operations that have one rate and one depth of pipeline.
enum class VectorClass : uint8_t {
  Binary,
  Unary,
  Exp,
  Divide,
  Convert,
  Reduce,  // the largest or smallest of a repeat
  BlockReduce,
  Broadcast,
  Transpose,
  MultiplyAdd,
  Gather,
  Sort,
  Merge,
  Sum,     // of a repeat
  Copy,    // and fills
  Narrow,  // from float to half
  Pick,    // packs the lanes of a fixed pattern
  PickByBits,
  BlockGather
};
inline constexpr int kVectorClassCount = 19;

inline constexpr std::array<std::string_view, kVectorClassCount> kVectorClassNames = {
    "binary",    "unary",     "exp",          "divide",       "convert",     "reduce", "block_reduce",
    "broadcast", "transpose", "multiply_add", "gather",       "sort",        "merge",  "sum",
    "copy",      "narrow",    "pick",         "pick_by_bits", "block_gather"};

// Where an operand's blocks of 32 bytes lie, counted in blocks.
struct UbStream {
  int32_t first = 0;
  int32_t block_stride = 1;
  int32_t repeat_stride = 8;

  bool operator==(const UbStream&) const = default;
};

// For a result of a few bits a repeat, which is in no read's way.
inline constexpr UbStream kOutsideTheBanks{1 << 20, 0, 0};

using UbStreams = boost::container::static_vector<UbStream, 4>;

// `instructions` like hardware instructions of `repeats` 256-byte repeats each.
struct VectorStep {
  VectorClass operation = VectorClass::Unary;
  bool narrow = false;  // elements of 16 bits or fewer
  int64_t instructions = 0;
  int64_t repeats = 0;
  UbStreams streams = {};  // the result and the sources, where the banks of UB decide the rate
  int64_t barriers = 0;    // those of the work's inner barriers that are known to follow its instructions
};

using VectorSteps = std::vector<VectorStep>;

struct RegisterWork;

struct VectorWork {
  VectorSteps steps;
  int64_t inner_barriers = 0;                          // each drains the pipe between two steps
  bool ends_with_barrier = false;                      // later work starts only when this has drained
  int64_t opening_repeats = 0;                         // up to the first inner barrier
  int64_t closing_repeats = 0;                         // after the last
  std::shared_ptr<const RegisterWork> registers = {};  // in place of the steps, for register-level code
  size_t last_step = 0;                                // that has the last instruction

  int64_t repeats() const {
    int64_t all = 0;
    for (const VectorStep& step : steps) all += step.instructions * step.repeats;
    return all;
  }
};

struct CubeWork {
  DType input = DType::F16;
  int64_t fractal_products = 0;  // each multiplies one fractal of L0A by one of L0B
  int64_t flops = 0;             // of the valid shapes
};

enum class Path : uint8_t {
  GmToUb,
  GmToL1,
  UbToGm,
  L1ToGm,
  L0cToGm,
  L1ToL0a,
  L1ToL0b,
  L0cToL1,
  FillL1,
  L1ToBias,
  L1ToScaling,
  L0cToUb,
  UbToL1,
  L1ToUb,
  L1ToScales
};
inline constexpr int kPathCount = 15;

inline constexpr std::array<std::string_view, kPathCount> kPathNames = {
    "gm_to_ub", "gm_to_l1",   "ub_to_gm",      "l1_to_gm",  "l0c_to_gm", "l1_to_l0a", "l1_to_l0b",      "l0c_to_l1",
    "fill_l1",  "l1_to_bias", "l1_to_scaling", "l0c_to_ub", "ub_to_l1",  "l1_to_ub",  "l1_to_l0_scales"};

constexpr bool crosses_global_memory(Path path) { return path <= Path::L0cToGm; }
constexpr bool reads_global_memory(Path path) { return path <= Path::GmToL1; }

struct MoveWork {
  Path path = Path::GmToUb;
  int64_t instructions = 1;
  Bytes bytes;                  // at the destination
  int64_t elements = 0;         // through FixPipe's converters
  int64_t destinations = 1;     // buffers that FixPipe fills side by side, each at the path's rate
  int64_t passes = 1;           // FixPipe's cycles for what otherwise takes one
  bool makes_fractals = false;  // a load from ND to NZ

  bool operator==(const MoveWork&) const = default;
};

enum class ScalarRoute : uint8_t {
  Direct,  // to UB, or a loop inside an instruction
  Word,    // one word of global memory, past the data cache
  Cache,   // to global memory through the data cache
  FlushLine,
  FlushAll,
  Fence,
};

struct ScalarWork {
  int64_t memory_accesses = 1;
  bool waits_for_l2 = false;  // it goes past the scalar unit's cache and needs the answer
  ScalarRoute route = ScalarRoute::Direct;
  bool may_poll = false;  // a read that expects other cores to change the value
};

using Work = std::variant<ScalarWork, VectorWork, CubeWork, MoveWork>;

}  // namespace ascsim::isa
