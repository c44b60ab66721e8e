// Zeroed host memory that takes no room until it is touched.
#pragma once

#include <cstddef>
#include <memory>

#include "isa/errors.hpp"
#include "models/cycles.hpp"

namespace ascsim::models {

struct Unmapper {
  size_t size = 0;
  void operator()(std::byte* data) const;
};

using Mapping = std::unique_ptr<std::byte, Unmapper>;

class MappingRefused : public RequestError {
 public:
  using RequestError::RequestError;
};

// Both throw MappingRefused if the host has no room. The system may overrule a wanted address.
Mapping map_memory(Bytes size, uintptr_t wanted_address = 0);

// At an address whose low 32 bits are zero, so that a pointer into it, cut to 32 bits, is an offset.
Mapping map_memory_at_4gib_boundary(Bytes size);

}  // namespace ascsim::models
