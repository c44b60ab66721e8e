// The formats of 8 and 4 bits. They have so few values that each is a table.
#pragma once

#include <span>

#include "isa/machine/names.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {

constexpr bool is_small_format(DType type) { return type > DType::F32; }

void decode_small(DType type, const std::byte* from, std::span<float> to);

// After an odd count of 4-bit elements, the rest of the last byte is left as it was. Values for I4 are whole
// numbers within int32, whose low bits are kept.
void encode_small(const Conversion& conversion, std::span<const float> from, std::byte* to);

}  // namespace ascsim::isa
