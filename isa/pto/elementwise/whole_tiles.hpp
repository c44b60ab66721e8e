// Elementwise results that are computed for whole tiles: by one of A5's vector functions, or by the scalar unit.
#pragma once

#include "isa/machine/values/arithmetic.hpp"
#include "isa/pto/elementwise/passes.hpp"
#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa {

// The operands of any of the family's records. Where b is absent, the scalar takes its place.
struct Terms : Composite {
  Terms(const Composite& call) : Composite(call) {}
  Terms(const Elementwise& call) : Composite{call.dst, call.a, {}, call.b, {}, call.is_precise} {}
  // Throws unless the tiles are row-major, or lie as if they were.
  Terms(const TileAndScalar& call);

  bool is_scalar_first = false;
};

// So many instructions of a class in the body of a vector function's loop.
struct InLoop {
  VectorClass rate;
  int64_t count = 1;
};
using LoopBody = std::vector<InLoop>;

// The start of a row-major tile's rows, even where `part` leaves the tile.
Region region_of_rows(const TileOperand& tile, Access access, const Rectangle& part);

void emit_function(Lowering& out, const Terms& terms, Arithmetic arithmetic, const LoopBody& body);

// The scalar unit waits for the vector pipe, and then loads each source element and stores each result.
void emit_scalar_loop(Lowering& out, const Terms& terms, Arithmetic arithmetic);

// Reports a source that does not hold the result's valid part.
void require_sources(Lowering& out, const Terms& terms);

// On A2/A3 some forms with a scalar do nothing at all unless the two valid shapes are equal. That is reported.
bool is_skipped(Lowering& out, const Terms& terms);

ScalarOperand scalar_of_value(DType type, float value);

enum class Shapes : uint8_t { Covering, Equal };

// An instruction that is one vector function on A5. On A2/A3 it becomes what `lower` emits.
template <typename Record, typename Lower>
DefinitionOf<Record> define_elementwise(const Signature& signature, Arithmetic arithmetic, const LoopBody& on_a5,
                                        Lower lower, Shapes needs = Shapes::Covering) {
  return define<Record>(signature, [=](Lowering& out, const Record& call) {
    const Terms terms(call);
    if (needs == Shapes::Equal && !out.on_a5() && is_skipped(out, terms)) return;
    require_sources(out, terms);
    out.on_a5() ? emit_function(out, terms, arithmetic, on_a5) : lower(out, terms);
  });
}

}  // namespace ascsim::isa
