// The registers through which a kernel configures its core, and those in which the vector unit leaves results.
#pragma once

#include "ascsim/definition.hpp"
#include "ascsim/machine/address.hpp"

namespace ascsim::isa {

// Each has 64 bits, laid out as on the chips. An instruction sees them as they were when it was issued.
// clang-format off
enum class Register : uint8_t {
  MaskLow, MaskHigh, Control, DequantScale, StoreAtomics, ConditionFlag, LoopCount,
  // FixPipe
  QuantScalar, FixPipeTables, NdParameters, ChannelParameters, LeakyReluSlope,
  // Loads into L0, in sets A and B
  FeatureMap, FeatureMapB, Padding, PaddingB, ImageRepeat, ImageRepeatB, ImageSize, FillValue,
  // Copies
  PadToUb, PadToL1, NzParameters, SourceParameters,
  LoopsToUb, Loop1ToUb, Loop2ToUb, LoopsToL1, Loop1ToL1, Loop2ToL1, LoopsFromUb, Loop1FromUb, Loop2FromUb,
  TensorPadding, TensorPadValue, TensorStrides, LastTensorStrides = TensorStrides + 4,
  // VA0 to VA7, each of two words with four block numbers
  VectorAddresses, LastVectorAddresses = VectorAddresses + 15,
};
// clang-format on

struct BitField {
  int first;
  int width = 1;

  constexpr uint64_t mask() const { return ~uint64_t{0} >> (64 - width) << first; }
  constexpr uint64_t of(uint64_t word) const { return (word & mask()) >> first; }
  constexpr uint64_t holding(uint64_t value) const { return value << first & mask(); }
};

namespace control {
inline constexpr BitField kAtomicType{6, 3};       // 0 is off; then float, half, int16, int32, int8, bfloat16
inline constexpr BitField kAtomicOperation{9, 2};  // add, max, min
inline constexpr BitField kHf32{46}, kHf32RoundsAway{47}, kColumnsFirst{51};
inline constexpr BitField kKeepsInfinities{48};  // the runtime sets it; without it, 16-bit reals saturate
inline constexpr BitField kMaskCounts{56}, kWrapsIntegers{59};
// The 950 starts with it set. Bits 48 and 59 then say whether a cast saturates, and not its own argument.
inline constexpr BitField kOverridesSaturation{60};
}  // namespace control

// The vector unit writes these in its own time, so they form a buffer: a read that comes too early is a race.
namespace results {
inline constexpr Address kCompareMask{0, Space::Results};  // 16 bytes
inline constexpr Address kSum{16, Space::Results}, kExtreme{24, Space::Results};
inline constexpr Address kKeptCount{32, Space::Results}, kMergedCounts{40, Space::Results};
}  // namespace results

struct RegisterWrite {
  Register which;
  uint64_t value;
  uint64_t bits = ~uint64_t{0};  // the others keep their values
};

struct MaskWrite {
  uint64_t high;
  uint64_t low;
};

namespace ops {
extern const DefinitionOf<RegisterWrite> write_register;
extern const DefinitionOf<MaskWrite> write_mask;
}  // namespace ops

inline void write_register(Register which, uint64_t value, Site site) {
  issue(ops::write_register, {which, value}, site);
}

inline void write_control(BitField field, uint64_t value, Site site) {
  issue(ops::write_register, {Register::Control, field.holding(value), field.mask()}, site);
}

uint64_t read_register(Register which);

}  // namespace ascsim::isa
