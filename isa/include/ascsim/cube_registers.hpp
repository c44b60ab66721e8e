// Configuration that a kernel leaves in a cube core for its later instructions.
#pragma once

#include "ascsim/instruction.hpp"

namespace ascsim::isa {

struct FeatureMap {
  uint16_t height = 0, width = 0;
  uint8_t padding[4] = {};  // left, right, top, bottom
};

struct Img2colRepeat {
  uint8_t count = 1, mode = 0;
  uint16_t stride = 0;
  uint16_t target_stride = 0, target_row = 0;  // A5: where the result lies in L0A, in fractals and in rows
};

struct Img2colRegisters {
  FeatureMap map;
  Img2colRepeat repeat;
  uint32_t pad_bits = 0;
};

struct CubeRegisters {
  Img2colRegisters img2col[2];        // sets A and B
  Rounding hf32 = Rounding::Default;  // how float inputs are shortened; Default leaves them whole
  uint64_t quant_scalar = 0;  // for a TPUSH that quantises: its parameter, or the address of one for each column
  uint64_t quant_table = 0;
};

}  // namespace ascsim::isa
