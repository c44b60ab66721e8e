// The operations of .pto text. Each has one function that reads what follows its name, checks it, and emits one step.
#pragma once

#include "isa/text/machine.hpp"
#include "isa/text/parser.hpp"

namespace ascsim::isa::text {

using Reader = void (*)(Parser& parser);
using Readers = std::map<std::string_view, Reader>;

void add_arithmetic(Readers& readers);
void add_control_flow(Readers& readers);
void add_views(Readers& readers);
void add_tile_handles(Readers& readers);
void add_synchronisation(Readers& readers);
void add_pipes(Readers& readers);
void add_arrays(Readers& readers);

// Reads any operation of the form `ins(..) outs(..)`, and leaves its meaning to find_tile_instruction.
void read_tile_instruction(Parser& parser);

Reader reader_of(std::string_view operation);

// Notes that the operation runs on that kind of core, and rejects it in code for the other.
void require_core(Parser& parser, CoreKind kind);

// Tells the survey of an access to global memory, and in an undivided kernel has the cores take turns.
void announce_access(Machine& machine, const GlobalOperand& view, CoreKind by, bool writes, Site site);

// The tile of that type, with the valid extents that the type leaves open taken from the slots.
class TileShape {
 public:
  TileShape(Parser& parser, const Type& type, const std::optional<Use>& rows, const std::optional<Use>& cols);
  TileOperand on(const Machine& machine) const;

 private:
  TileOperand tile_;
  std::optional<Slot> rows_;
  std::optional<Slot> cols_;
};

}  // namespace ascsim::isa::text
