// Machine instructions of one call that follow each other on one pipe. They are simulated as one, with the footprint,
// the work and the queue slots of them all.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "ascsim/tile_operand.hpp"
#include "isa/machine/plan.hpp"

namespace ascsim::isa {

inline constexpr std::string_view kVectorFunction = "vector function";

struct MachineInstruction {
  std::string_view name;  // as its intrinsic's; empty for a barrier of the vector pipe
  Plan plan;
  Values values;

  bool is_barrier() const { return name.empty(); }
};

struct Part : Plan {
  struct Count {
    std::string_view name;
    int64_t instructions;

    bool operator==(const Count&) const = default;
  };

  uint64_t serial = 0;  // no two parts of a process have the same
  int64_t slots = 1;    // its instructions and barriers
  std::vector<Count> listing;
  std::vector<TileOperand> tiles;  // of the call
  std::vector<Values> values;
  bool reaches_global_memory = false;
  bool has_result = false;

  void compute(const CoreMemory& memory) const {
    for (const Values& compute_one : values) compute_one(memory);
  }
};

using SharedPart = std::shared_ptr<const Part>;

// Whether the region is written for the caller's sake, and not as scratch.
bool is_result(const Region& region, std::span<const TileOperand> tiles);

// "4 vmax, 4 pipe_barrier, vcmax"
std::string spell(std::span<const Part::Count> listing);

// A text that lasts as long as the process, for a name that is put together.
std::string_view lasting(const std::string& name);

// The fewest parts that the instructions, all of one pipe, can be simulated as. Their values are moved out.
std::vector<SharedPart> join_into_parts(std::span<MachineInstruction> instructions, std::span<const TileOperand> tiles);

}  // namespace ascsim::isa
