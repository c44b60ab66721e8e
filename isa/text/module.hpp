// Checked .pto text, ready to run: each operation has become a step that works on numbered slots.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "isa/text/tile_instruction.hpp"

namespace ascsim::isa::text {

class Machine;

// No function calls itself, so each value of the module has one slot.
using Slot = size_t;

// It runs as kernel code, and so may hold no heap memory of its own while it issues.
using Action = std::function<void(Machine&)>;

struct Step {
  Action action;
  Position position;
  int operations = 0;           // of the scalar unit
  std::vector<Slot> last_uses;  // tiles that nothing after this step can name
};

struct Block {
  std::vector<Slot> arguments;
  std::vector<Step> steps;
};

struct Parameter {
  std::string name;  // without the %
  Type type;
  Position position;
};

struct Function;

struct Call {
  std::string name;
  Position position;
  std::vector<Type> arguments;
  std::vector<Type> results;
  const Function* callee = nullptr;
};

// Bytes that placed tiles must keep out of.
struct Reservation {
  std::string name;  // empty for a tile with an address
  Space space = Space::Ub;
  std::optional<uint32_t> first;  // chosen when the whole module is read, unless the text gives it
  uint32_t bytes = 0;
  Position position;
};

struct Import {
  std::string function;
  std::string name;
  Position position;
  const Reservation* reservation = nullptr;
};

// What decides how a kernel is launched. That of a kernel is the union over the functions that it reaches.
struct Traits {
  bool uses_cube = false;
  bool uses_vector = false;
  bool names_cores = false;  // by a section or a kernel kind
  bool has_flags = false;
  bool has_pipe = false;
  bool has_unsplit_pipe = false;
  bool places_tiles = false;
  std::optional<Position> needs_named_core;  // an operation that makes no sense unless the text says where it runs

  void use(CoreKind kind) { (kind == CoreKind::Cube ? uses_cube : uses_vector) = true; }
  // Work for both kinds of core, written as if for one.
  bool is_undivided() const { return uses_cube && uses_vector && !names_cores; }
};

struct Function {
  std::string name;
  Position position;
  bool is_entry = false;
  bool has_body = false;
  std::optional<CoreKind> kind;
  std::vector<Parameter> parameters;
  std::vector<Type> result_types;
  std::vector<Slot> results;
  Block body;
  Traits traits;
  // Steps point into these.
  std::deque<Call> calls;
  std::deque<Reservation> reservations;
  std::deque<Import> imports;
};

struct Module {
  std::string file;  // sites point at it
  Architecture architecture = Architecture::A2A3;
  std::deque<Function> functions;
  std::deque<Block> blocks;
  size_t slots = 0;
  // The operand that each scale tile goes with. As in the assembler, that holds before the line that says so, too.
  std::map<Slot, Slot> scaled_operands;
  std::map<Slot, Slot> likely_operands;  // by its first product, for one that has no address
};

}  // namespace ascsim::isa::text
