// Conversion of elements between any two types, under each rounding mode.
#pragma once

#include <cstddef>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

struct Conversion {
  DType from;
  DType to;
  Rounding rounding = Rounding::Default;
  bool saturate = true;      // integers clamp; otherwise they keep their low bits
  bool keep_finite = false;  // a real that overflows becomes the largest finite one
};

// Between equal real types, this rounds to a whole number. The 4-bit types hold their even elements in the low halves.
void convert_elements(const Conversion& conversion, const std::byte* from, std::byte* to, int64_t count);

}  // namespace ascsim::isa
