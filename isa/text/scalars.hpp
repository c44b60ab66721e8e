// The numbers of .pto text: how each type wraps, rounds, is written and lies in memory.
#pragma once

#include <optional>

#include "isa/text/tile_instruction.hpp"

namespace ascsim::isa::text {

// What arithmetic needs of a scalar's type.
struct NumberFormat {
  DType element = DType::I64;
  int bits = 64;

  static NumberFormat of(DType element);
  static NumberFormat of(const Type& type);

  bool is_real() const { return element >= DType::F16; }
  // Keeps the low bits, and extends them as the type does.
  int64_t wrap(uint64_t value) const;
  int64_t as_signed(int64_t value) const;
  uint64_t as_unsigned(int64_t value) const;
  double round(double value) const;

  uint64_t to_bits(const Value& value) const;
  Value from_bits(uint64_t stored) const;
};

// Nothing unless the whole text is a number that fits the type. A real in hexadecimal gives its bits.
std::optional<Value> parse_scalar(std::string_view text, NumberFormat format);

}  // namespace ascsim::isa::text
