// What every plain copy comes down to: bursts of one length in up to three loops, with padding around each.
#pragma once

#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

// All in bytes.
struct Bursts {
  struct Loop {
    int64_t count = 1;
    int64_t dst_step = 0;
    int64_t source_step = 0;
  };

  Address dst;
  Address source;
  int64_t element_bytes = 1;
  int64_t length = 0;
  std::array<Loop, 3> loops = {};  // innermost first

  int64_t left_padding = 0;
  int64_t right_padding = 0;
  bool is_packed = false;        // the innermost loop's bursts touch, and only its last is padded
  bool pads_with_first = false;  // with each burst's first element, and not with `pattern`
  uint32_t pattern = 0;
};

// The name must last.
void add_bursts(Lowering& out, std::string_view name, const Bursts& bursts);

// Repeats the pattern, starting with its lowest byte.
void fill_with_pattern(uint32_t pattern, std::byte* to, int64_t bytes);

// Loops with steps of 0 may stay within the buffers, and still take for ever. Throws if the product is that large.
void require_finite(std::initializer_list<int64_t> factors);

}  // namespace ascsim::isa
