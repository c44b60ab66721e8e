// The unified buffer.
#pragma once

#include "models/buffers/buffer.hpp"
#include "models/buffers/ub_banks.hpp"

namespace ascsim::models {

class UbIf : public virtual sc_core::sc_interface {
 public:
  virtual double slowdown(const isa::UbStreams& streams, int64_t repeats) = 0;
};

class Ub final : public Buffer, public UbIf {
 public:
  Ub(const sc_core::sc_module_name& name, const ChipSpec& chip) : Buffer(name, chip, isa::Space::Ub) {}

  double slowdown(const isa::UbStreams& streams, int64_t repeats) override {
    return bank_slowdown(streams, repeats, chip_.vector.write_delay);
  }
};

}  // namespace ascsim::models
