// The meaning of an instruction: its rules, pipe, footprint and work (the plan), and its values.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <string_view>
#include <vector>

#include "ascsim/instruction.hpp"
#include "isa/region.hpp"
#include "isa/work.hpp"

namespace ascsim::isa {

struct CoreMemory;

struct Plan {
  Pipe pipe = Pipe::Scalar;
  boost::container::static_vector<Region, 8> footprint;
  Work work;
  // Kernels use it to get rid of what a source holds, so never-written bytes there are no fault.
  bool discards_values = false;
  // Appends the runs of bytes that the indices name, for an Indexed region.
  void (*list_indexed)(const Instruction& instruction, const CoreMemory& memory,
                       std::vector<Region::Extent>& runs) = nullptr;
};

// The buffers of the core on which an instruction runs.
struct CoreMemory {
  Architecture architecture = Architecture::A2A3;
  std::array<std::byte*, kSpaceCount> buffers = {};
  std::array<const CoreMemory*, 3> ai_core = {};  // by Owner

  // Global memory has a null base, as its addresses are the host's.
  std::byte* at(Space space, int64_t address) const {
    return reinterpret_cast<std::byte*>(reinterpret_cast<intptr_t>(buffers[static_cast<size_t>(space)]) + address);
  }

  const CoreMemory& of(Owner owner) const {
    return owner == Owner::Issuer ? *this : *ai_core[static_cast<size_t>(owner)];
  }
};

struct Definition {
  // Adds itself to definitions().
  Definition(std::string_view instruction_name, Plan (*planner)(const Instruction&, Architecture),
             void (*executor)(const Instruction&, const CoreMemory&));

  std::string_view name;
  // Throws OperandError where the operands break a rule.
  Plan (*plan)(const Instruction& instruction, Architecture architecture);
  // Touches nothing outside the plan's footprint, which has been checked against the buffers by then.
  // Throws OperandError where the data break a rule.
  void (*execute)(const Instruction& instruction, const CoreMemory& memory);
};

// Every instruction that reaches a pipe. An instruction with several forms may have a definition for each.
const std::vector<const Definition*>& definitions();

}  // namespace ascsim::isa
