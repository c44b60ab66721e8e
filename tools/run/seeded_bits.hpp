#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "isa/machine/simd/simd.hpp"
#include "isa/machine/values/small_formats.hpp"

namespace ascsim::runner {

// A hash of a tensor's name and each position, so that the data is the same with every compiler and library.
class SeededBits {
 public:
  explicit SeededBits(std::string_view name, int64_t first_position = 0) {
    for (const char letter : name) counter_ = (counter_ + static_cast<uint32_t>(letter)) * 0x9e3779b9U;
    counter_ += static_cast<uint32_t>(first_position);
  }

  uint32_t next() {
    uint32_t bits = ++counter_;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
  }

  // Uniform in [-1, 1].
  float next_real() { return static_cast<float>(static_cast<int32_t>(next())) * 0x1p-31F; }

 private:
  uint32_t counter_ = 0;
};

// Stores seeded reals in any real type. MX scales have no sign, so they take the values as exponents.
inline void write_seeded(isa::DType type, std::span<float> values, std::byte* to) {
  if (!is_small_format(type)) return isa::simd::narrow(type, values, to);
  for (float& value : values) value = type == isa::DType::F8E8M0 ? std::exp2(std::round(2 * value)) : value;
  isa::encode_small({isa::DType::F32, type}, values, to);
}

}  // namespace ascsim::runner
