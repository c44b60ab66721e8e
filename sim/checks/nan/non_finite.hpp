// Finds NaNs and infinities among raw bytes.
#pragma once

#include <cstring>

#include "ascsim/float16.hpp"
#include "isa/machine/names.hpp"

namespace ascsim::sim {

enum class Number : uint8_t { Finite, Nan, PlusInfinity, MinusInfinity };

template <typename Stored>
Stored load_as(const std::byte* at) {
  Stored value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// The type is one of the three real ones, here and below.
inline Number number_at(const std::byte* at, isa::DType type) {
  const uint32_t bits = type == isa::DType::F32 ? load_as<uint32_t>(at) : uint32_t{load_as<uint16_t>(at)} << 16;
  const uint32_t magnitude = bits & 0x7fffffff, infinity = type == isa::DType::F16 ? 0x7c000000 : 0x7f800000;
  if (magnitude != infinity) return magnitude < infinity ? Number::Finite : Number::Nan;
  return bits == magnitude ? Number::PlusInfinity : Number::MinusInfinity;
}

inline float value_at(const std::byte* at, isa::DType type) {
  if (type == isa::DType::F16) return load_as<isa::Half>(at);
  return type == isa::DType::BF16 ? static_cast<float>(load_as<isa::BFloat16>(at)) : load_as<float>(at);
}

// In every real type, an element full of one of these is an ordinary number.
inline constexpr int kPositiveByte = 0x3c, kNegativeByte = 0xbc;

}  // namespace ascsim::sim
