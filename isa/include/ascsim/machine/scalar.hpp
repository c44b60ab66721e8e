// What the scalar unit does with memory by itself.
#pragma once

#include "ascsim/definition.hpp"
#include "ascsim/machine/address.hpp"

namespace ascsim::isa {

// One element of a buffer or a result register. It is written if there is a scalar, and else read.
struct ElementAccess {
  Address address;
  int64_t bytes;
  ScalarOperand scalar = {};
};

// One word of global memory, past the data cache.
struct WordAccess {
  GlobalPointer global;
  int64_t bytes;
  ScalarOperand scalar = {};
};

struct CacheFlush {
  GlobalPointer global;
  bool is_of_every_line;
};

struct Fence {};

namespace ops {
extern const DefinitionOf<ElementAccess> get_value, set_value;
extern const DefinitionOf<WordAccess> ld_dev, st_dev, fetch_add;
extern const DefinitionOf<CacheFlush> dcci;
extern const DefinitionOf<Fence> dsb;
}  // namespace ops

}  // namespace ascsim::isa
