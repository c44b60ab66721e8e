// What FixPipe does to one row of sums on its way out.
#pragma once

#include "ascsim/machine/fixpipe.hpp"
#include "isa/machine/plan.hpp"

namespace ascsim::isa {

inline constexpr int64_t kScaleBytes = 8;
inline constexpr int kFixPipeColumnBits = 12;

struct SumConversion {
  DType from;
  DType to;
  FixPipeRelu relu;
  float slope;  // of a leaky ReLU
  Scaling scaling;
  uint64_t scale;
  Address table;  // of the scales for each column

  bool changes_nothing() const { return from == to && relu == FixPipeRelu::None && scaling == Scaling::None; }

  // `sums` is a run of `count` elements, which may be overwritten.
  void convert(const CoreMemory& memory, std::byte* sums, int64_t count, std::byte* result) const;
};

}  // namespace ascsim::isa
