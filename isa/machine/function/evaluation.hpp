// What each register instruction computes, apart from those that reach UB.
#pragma once

#include <cstring>

#include "ascsim/machine/function.hpp"
#include "isa/machine/function/byte_set.hpp"
#include "isa/machine/names.hpp"

namespace ascsim::isa {

struct alignas(64) VectorValue {
  std::array<std::byte, kVectorBytes> bytes;

  std::byte* at(int64_t byte) { return bytes.data() + byte; }
  const std::byte* at(int64_t byte) const { return bytes.data() + byte; }
  bool is_set(int64_t byte) const { return *at(byte) != std::byte{0}; }
  uint64_t unsigned_at(int64_t byte, int64_t size) const {
    uint64_t value = 0;
    std::memcpy(&value, at(byte), static_cast<size_t>(size));
    return value;
  }
  ByteSet set_bytes() const;
};

struct Sources {
  const VectorValue &a, &b, &c;
  const VectorValue* mask;  // null if every lane is active
};

// How a conversion's values lie in the lanes. A cell is one element, or a pair of 4 bits each.
struct ConvertedCells {
  explicit ConvertedCells(const RegisterInstruction& convert);

  int elements;
  int from_bytes, to_bytes, lane;
  int from_first, to_first;
};

// The bytes of a lane that its predicate bit governs, and of those that it needs.
int lane_bytes_of(const RegisterInstruction& instruction);

// For Zip, Unzip and Spread: which element of a, or after those of b, a lane takes.
int source_lane_of(const RegisterInstruction& shuffle, int lane);

// `result` is none of the sources.
void evaluate(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result);

}  // namespace ascsim::isa
