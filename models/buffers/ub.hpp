// The unified buffer. On A2/A3 it has 16 bank groups, chosen by address bits 8:5, each of banks chosen by the bits from
// 16 up.
#pragma once

#include "isa/machine/work.hpp"
#include "models/buffers/buffer.hpp"

namespace ascsim::models {

class UbIf : public virtual sc_core::sc_interface {
 public:
  // How much longer than a cycle a repeat takes, as a factor. The first stream is written, and the others are read.
  virtual double slowdown(const isa::UbStreams& streams, int64_t repeats) = 0;
};

class Ub final : public Buffer, public UbIf {
 public:
  Ub(const sc_core::sc_module_name& name, const ChipSpec& chip) : Buffer(name, chip, isa::Space::Ub) {}

  double slowdown(const isa::UbStreams& streams, int64_t repeats) override;
};

}  // namespace ascsim::models
