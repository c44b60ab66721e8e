// What the simulator knows of a machine instruction: its pipe, its footprint, its work and how to compute its values.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "ascsim/machine/address.hpp"
#include "isa/machine/region.hpp"
#include "isa/machine/work.hpp"

namespace ascsim::isa {

// The buffers of the core on which an instruction runs.
struct CoreMemory {
  Architecture architecture = Architecture::A2A3;
  std::array<std::byte*, kSpaceCount> buffers = {};  // that of global memory is the call's `global`
  std::array<const CoreMemory*, 3> ai_core = {};     // by Owner
  void* result = nullptr;                            // where the kernel awaits a value

  std::byte* at(Space space, int64_t address) const {
    return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(buffers[static_cast<size_t>(space)]) +
                                        static_cast<uintptr_t>(address));
  }
  std::byte* at(const Address& address) const { return of(address.owner).at(address.space, address.offset); }

  const CoreMemory& of(Owner owner) const {
    return owner == Owner::Issuer ? *this : *ai_core[static_cast<size_t>(owner)];
  }

  // As one call sees it.
  CoreMemory for_call(int64_t global, void* awaited) const {
    CoreMemory memory = *this;
    memory.buffers[static_cast<size_t>(Space::Gm)] = at(Space::Gm, global);
    memory.result = awaited;
    return memory;
  }
};

using Footprint = std::vector<Region>;

// Touches nothing outside the footprint, which has been checked against the buffers by then. Throws OperandError where
// the data break a rule. Several threads may call it at once.
using Values = std::function<void(const CoreMemory&)>;

// A matrix that lies in a buffer as strips of columns, one after the other. All sizes but the first two are bytes.
struct StripedMatrix {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t strip_width = 0;
  int64_t row_step = 0;
  int64_t strip_step = 0;

  int64_t offset_of(int64_t row, int64_t byte_of_row) const {
    return byte_of_row / strip_width * strip_step + row * row_step + byte_of_row % strip_width;
  }
};

struct Plan {
  Pipe pipe = Pipe::Scalar;
  Footprint footprint;  // the result comes first
  Work work;
  UnitFlag unit_flag = UnitFlag::Off;
  // Kernels use it to get rid of what a source holds, so never-written bytes there are no fault.
  bool discards_values = false;
  // Appends the runs of bytes that the indices name, for the one Indexed region. It may throw as the values do.
  std::function<void(const CoreMemory&, std::vector<Region::Extent>&)> list_indexed = nullptr;
  std::optional<StripedMatrix> result = {};  // where the instruction itself knows that it writes one
};

// A plain run of bytes, with the alignment that its buffer demands.
Region run_at(const Address& address, Access access, int64_t bytes);

}  // namespace ascsim::isa
