// The ways to transpose one matrix in UB.
#pragma once

#include "isa/pto/reorder/shuffle.hpp"

namespace ascsim::isa {

struct Transposition {
  DType type;
  Address dst;
  Address source;
  int64_t rows;  // of the source
  int64_t cols;
  int64_t dst_pitch = rows;  // in elements
  int64_t source_pitch = cols;

  // A2/A3 transposes a band of so many rows at a time, a block wide in each repeat.
  int64_t band_height() const { return size_of(type) == 1 ? kBlockBytes : kFractalLines; }
  int64_t block_width() const { return kBlockBytes / size_of(type); }

  // `count` such matrices that follow each other without a gap, element by element.
  Shuffle by_elements(int64_t count = 1) const;
  // The repeats that go over the bands.
  VectorStep step(int64_t count = 1) const;
};

enum class Repeats : uint8_t { GoDown, GoAlong };

// Transposes whole bands and blocks into `tmp` on A2/A3, and copies the result's rows from there.
void transpose_through(Lowering& out, const Transposition& matrix, const Address& tmp, Repeats repeats);

}  // namespace ascsim::isa
