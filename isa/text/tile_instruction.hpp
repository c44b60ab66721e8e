// What the interpreter needs of the operations that become tile instructions: pto.tadd, pto.tload, pto.tmatmul and the
// rest.
#pragma once

#include <functional>
#include <span>

#include "isa/text/attribute.hpp"
#include "isa/text/type.hpp"

namespace ascsim::isa::text {

struct Argument {
  Type type;
  Position position;
  std::string group;  // the name of `name = %x`, `name(%x : T)` or `name %x` within ins or outs; else empty
};

// One use of an operation, as it is written. It lives only during the lookup.
struct Spelling {
  std::string name;  // "pto.tmatmul.acc"
  Position position;
  Architecture architecture = Architecture::A2A3;
  std::vector<Argument> ins;  // also the operands of an operation that is written without ins(..)
  std::vector<Argument> outs;
  Attributes attributes;  // all of them, whether they stand inside ins(..) and outs(..) or after them
};

// An operand while the kernel runs. Its type says which member counts.
struct Value {
  TileOperand tile;      // with its address and its valid shape
  GlobalOperand global;  // a view, padded in front to five dimensions; of a pointer only `data` and `type`
  int64_t integer = 0;   // extended by its type's sign
  double real = 0;       // already rounded to its type
};

// Takes the ins and then the outs. It runs as kernel code, which may be left by longjmp: it must own no heap memory
// while it issues. It may throw TextError for what only the run shows.
using Issuer = std::function<void(std::span<const Value> operands, Site site)>;

// Called once for each use, before the run. Throws TextError if the operands or attributes do not suit the operation.
// Returns an empty function if no operation has that name.
Issuer find_tile_instruction(const Spelling& spelling);

// For the hint after a name that is unknown.
std::vector<std::string> tile_instruction_names();

}  // namespace ascsim::isa::text
