// The order in which FixPipe reads L0C and writes its result.
#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/machine/cube/fixpipe_values.hpp"
#include "isa/machine/memory/atomic.hpp"

namespace ascsim::isa {

// Columns that go to one place, as strips of equal width. ND is one strip, and DN has strips of one element.
struct FixPipePiece {
  Address to;
  int64_t row = 0;  // where it starts in the source
  int64_t col = 0;
  int64_t rows = 0;
  int64_t strips = 0;
  int64_t width = 0;
  int64_t row_pitch = 0;  // all pitches count bytes
  int64_t strip_pitch = 0;
};

struct FixPipeWalk {
  SumConversion conversion;
  AtomicMode atomic;
  Address from;
  int64_t from_row_pitch;
  int64_t from_strip_pitch;
  int64_t matrices = 1;
  int64_t from_matrix_pitch = 0;
  int64_t to_matrix_pitch = 0;
  boost::container::static_vector<FixPipePiece, 2> pieces = {};

  Region written(const FixPipePiece& piece) const;
  Region read(int64_t rows, int64_t cols) const;
  void run(const CoreMemory& memory) const;
};

}  // namespace ascsim::isa
