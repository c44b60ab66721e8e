// A DMA's copy: equal bursts at one pitch in the source and another in the destination.
#pragma once

#include "isa/machine/definition.hpp"

namespace ascsim::isa {

struct BurstCopy {
  struct Side {
    int64_t base = 0;
    int64_t pitch = 0;
  };

  Path path = Path::GmToUb;
  Side to;
  Side from;
  int64_t bursts = 0;
  int64_t length = 0;  // bytes, like the pitches
  int64_t instructions = 1;
  Owner receiver = Owner::Issuer;

  Plan plan() const;
  void execute(const CoreMemory& memory) const;
};

}  // namespace ascsim::isa
