// The scalar type names that the vendor's compiler predefines.
#pragma once

#include "ascsim/float16.hpp"
#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

// A byte of a format on which the scalar unit has no arithmetic.
template <DType Format>
struct Packed {
  static constexpr DType kFormat = Format;
  uint8_t storage;
};

}  // namespace ascsim::isa

using half = ascsim::isa::Half;
using bfloat16_t = ascsim::isa::BFloat16;
using float16_t = half;
using float32_t = float;
// NOLINTBEGIN(bugprone-reserved-identifier): the name is the vendor's.
#if !defined(__clang__) && !defined(__ARM_FP16_FORMAT_IEEE)
using __fp16 = half;
#elif defined(__CCE_AICORE__)
#define __fp16 half  // a keyword to this compiler, whose type is not our half
#endif
// NOLINTEND(bugprone-reserved-identifier)
using float8_e4m3_t = ascsim::isa::Packed<ascsim::isa::DType::F8E4M3>;
using float8_e5m2_t = ascsim::isa::Packed<ascsim::isa::DType::F8E5M2>;
using hifloat8_t = ascsim::isa::Packed<ascsim::isa::DType::HiF8>;
using float8_e8m0_t = ascsim::isa::Packed<ascsim::isa::DType::F8E8M0>;
using float4_e2m1x2_t = ascsim::isa::Packed<ascsim::isa::DType::F4E2M1>;
using float4_e1m2x2_t = ascsim::isa::Packed<ascsim::isa::DType::F4E1M2>;
