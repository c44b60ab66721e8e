// The bytes that an instruction touches, as a strided descriptor.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/vocabulary.hpp"
#include "isa/units.hpp"

namespace ascsim::isa {

enum class Access : uint8_t { Read, Write, Update };

struct Repetition {
  int64_t count = 1;
  int64_t stride = 0;  // bytes
};

// Bursts of `burst` bytes at base + i0 * stride0 + i1 * stride1 + ...
struct Region {
  Space space = Space::Gm;
  Access access = Access::Read;
  int64_t alignment = 1;  // what the hardware demands of `base`
  int64_t base = 0;       // an offset in the buffer, or a host address in global memory
  int64_t burst = 0;
  std::array<Repetition, 4> repetitions = {};  // innermost first
  Owner owner = Owner::Issuer;

  struct Extent {
    int64_t first;
    int64_t end;
  };

  bool empty() const;
  Bytes bytes() const;
  // From the lowest byte to one past the highest. Absurd addresses and strides saturate and so stay out of bounds.
  Extent extent() const;

  template <typename Visit>
  void for_each_burst(Visit&& visit) const {
    if (empty()) return;  // its addresses were never checked
    const auto& [r0, r1, r2, r3] = repetitions;
    for (int64_t i3 = 0; i3 < r3.count; ++i3) {
      for (int64_t i2 = 0; i2 < r2.count; ++i2) {
        for (int64_t i1 = 0; i1 < r1.count; ++i1) {
          const int64_t start = base + i3 * r3.stride + i2 * r2.stride + i1 * r1.stride;
          for (int64_t i0 = 0; i0 < r0.count; ++i0) visit(start + i0 * r0.stride);
        }
      }
    }
  }
};

}  // namespace ascsim::isa
